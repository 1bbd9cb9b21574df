//! Uses more cores where the work pays for starting threads.

use rayon::prelude::*;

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
        if is_heavy { Self::Heavy } else { Self::Light }
    }

    /// Runs work that shares out its parts. That is quickest from one of the pool's own threads.
    pub fn host<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        match self {
            Self::Light => work(),
            Self::Heavy => rayon::scope(|_| work()),
        }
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
