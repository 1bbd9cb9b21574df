//! Uses more cores where the work pays for starting threads.

use rayon::prelude::*;

/// Maps in order. Starting threads costs more than a few items do.
pub fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    match items.len() < 4 {
        true => items.into_iter().map(work).collect(),
        false => items.into_par_iter().map(work).collect(),
    }
}

/// Does the same work for the old and the new side of templates of about `bytes`.
pub fn both_sides<T: Send, R: Send>([old, new]: [T; 2], bytes: usize, work: impl Fn(T) -> R + Sync) -> [R; 2] {
    // Past the size that AWS takes, two at once would double the memory that a runaway file needs before it is refused.
    if !(64 << 10..=1 << 20).contains(&bytes) || rayon::current_thread_index().is_some() {
        return [work(old), work(new)];
    }
    std::thread::scope(|scope| {
        let old = scope.spawn(|| work(old));
        let new = work(new);
        [old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), new]
    })
}
