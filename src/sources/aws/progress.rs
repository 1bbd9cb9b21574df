//! Progress, which is drawn on standard error if that is a terminal.

use std::time::Duration;

use futures_util::StreamExt;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn spinner(message: String) -> ProgressBar {
    let spinner = ProgressBar::new_spinner()
        .with_message(message)
        .with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// Runs the calls a few at a time, and gives their results in order.
pub async fn a_few_at_a_time<Calls>(
    message: &'static str,
    calls: Calls,
) -> Vec<<Calls::Item as Future>::Output>
where
    Calls: ExactSizeIterator<Item: Future>,
{
    // More would mostly be throttled, and would use up the account's quota for other tools.
    const AT_ONCE: usize = 8;

    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}").expect("it is valid");
    let bar = ProgressBar::new(calls.len() as u64)
        .with_style(style)
        .with_message(message)
        .with_finish(ProgressFinish::AndClear);
    let results = futures_util::stream::iter(calls).buffered(AT_ONCE);
    results.inspect(|_| bar.inc(1)).collect().await
}
