//! The fetcher. It reads, and makes and deletes change sets of its own. It has no call that changes a stack.

mod audit;
mod change_sets;
mod client;
mod plan;
mod review;
mod search;
mod signals;
mod stacks;

pub use client::{Aws, Connection};
pub use plan::PlanOptions;
pub use signals::Signals;

use std::time::Duration;

use indicatif::ProgressBar;

use crate::error::{Error, Result};

/// Runs network work to its end. Offline commands never start a runtime.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| Error::about("cannot start", error))?;
    runtime.block_on(work)
}

/// Drawn on standard error, and only if that is a terminal.
fn spinner(message: String) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message).with_finish(indicatif::ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// Does `work` for each item, a few at a time and in order, with a progress bar.
async fn for_each<T, R, F: Future<Output = R>>(message: &'static str, items: Vec<T>, work: impl Fn(T) -> F) -> Vec<R> {
    use futures_util::StreamExt;
    // More would mostly be throttled, and would use up the account's quota for other tools.
    const AT_ONCE: usize = 8;
    let style = indicatif::ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}")
        .unwrap_or_else(|_| indicatif::ProgressStyle::default_bar());
    let bar = ProgressBar::new(items.len() as u64)
        .with_style(style)
        .with_message(message)
        .with_finish(indicatif::ProgressFinish::AndClear);
    futures_util::stream::iter(items).map(work).buffered(AT_ONCE).inspect(|_| bar.inc(1)).collect().await
}
