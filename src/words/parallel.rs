//! Uses more cores where the work pays for starting threads.

use std::ops::RangeInclusive;
use std::thread::ScopedJoinHandle;

use rayon::prelude::*;

/// Maps in order. Starting threads costs more than a few items do.
pub fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    if items.len() < 4 {
        items.into_iter().map(work).collect()
    } else {
        items.into_par_iter().map(work).collect()
    }
}

/// Does the same work for the old and the new side of templates of about `bytes`.
pub fn both_sides<T: Send, R: Send>(
    [old, new]: [T; 2],
    bytes: usize,
    work: impl Fn(T) -> R + Sync,
) -> [R; 2] {
    // Past the size that AWS takes, two at once would double the memory that a runaway file
    // needs before it is refused.
    const WORTH_A_THREAD: RangeInclusive<usize> = 64 << 10..=1 << 20;

    if !WORTH_A_THREAD.contains(&bytes) {
        return [work(old), work(new)];
    }
    at_once(|| work(old), || work(new)).into()
}

/// Does each on a thread of its own, unless the cores are busy. A new thread often starts on its
/// parent's core, and would wait there if the parent went on with the other half.
pub fn at_once<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if rayon::current_thread_index().is_some() {
        return (first(), second());
    }
    std::thread::scope(|scope| {
        let threads = (scope.spawn(first), scope.spawn(second));
        (joined(threads.0), joined(threads.1))
    })
}

fn joined<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
