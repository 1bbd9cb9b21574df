//! Uses more cores where the work pays for starting threads.

use std::cell::Cell;
use std::thread::available_parallelism;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

thread_local! {
    static WANTS_TO_JOIN: Cell<bool> = const { Cell::new(false) };
}

/// Has this thread work in the pool once there is one, which is quicker than waiting for it.
/// That lasts as long as the process, so only a program's main thread may ask for it.
#[cfg(feature = "cli")]
pub fn join_the_pool() {
    WANTS_TO_JOIN.set(true);
}

fn start_pool_with_this_thread() {
    // Another thread's work must not depend on this one being free.
    let threads = available_parallelism().map_or(2, |cores| cores.get().max(2));
    let pool = ThreadPoolBuilder::new().num_threads(threads);
    // A pool that is there already serves too.
    _ = pool.use_current_thread().build_global();
}

/// Maps in order, where each item is much work, such as a stack.
pub fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    Load::heavy_if(items.len() >= 4).map(items, work)
}

/// Whether the work on one stack is worth sharing out.
#[derive(Clone, Copy)]
pub enum Load {
    Light,
    Heavy,
}

impl Load {
    /// For a template. Far past the size that AWS takes, two at once would double the memory that a
    /// runaway file needs before it is refused.
    pub fn of_bytes(count: usize) -> Self {
        Self::heavy_if((64 << 10..=4 << 20).contains(&count))
    }

    pub fn of_changes(count: usize) -> Self {
        Self::heavy_if(count >= 50)
    }

    fn heavy_if(is_heavy: bool) -> Self {
        if is_heavy && WANTS_TO_JOIN.take() {
            start_pool_with_this_thread();
        }
        if is_heavy { Self::Heavy } else { Self::Light }
    }

    pub fn join<A: Send, B: Send>(
        self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match self {
            Self::Light => (first(), second()),
            Self::Heavy => rayon::join(first, second),
        }
    }

    /// Does the same for the old side and the new.
    pub fn both<T: Send, R: Send>(
        self,
        [old, new]: [T; 2],
        work: impl Fn(T) -> R + Sync,
    ) -> [R; 2] {
        self.join(|| work(old), || work(new)).into()
    }

    /// Keeps the order.
    pub fn map<T: Send, R: Send>(
        self,
        items: Vec<T>,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        match self {
            Self::Light => items.into_iter().map(work).collect(),
            Self::Heavy => items.into_par_iter().map(work).collect(),
        }
    }

    /// Drops a large value without waiting for that.
    pub fn discard(self, value: impl Send + 'static) {
        if let Self::Heavy = self {
            rayon::spawn(|| drop(value));
        }
    }
}
