//! What `review`, `plan`, `diff` and `audit` share: their flags, and their way from stacks to an exit status.

use std::path::PathBuf;

use super::Status;
use super::inputs::{Context, Outside};
use super::output::{Output, tell};
use crate::config::Settings;
use crate::document::write_atomically;
use crate::error::{Error, Result};
use crate::pipeline::Run;
use crate::report::Report;
use crate::saved::Fetched;

#[derive(clap::Args)]
pub struct Common {
    #[command(flatten)]
    pub context: Context,
    #[command(flatten)]
    outside: Outside,
    #[command(flatten)]
    pub output: Output,
}

impl Common {
    pub(super) fn finish(&self, run: Run, settings: Settings) -> Result<Status> {
        self.output.emit(&self.report(run, settings)?)
    }

    /// The same for stacks that came from AWS, which can be saved.
    pub(super) fn finish_fetched(
        &self,
        results: Vec<Result<Fetched>>,
        settings: Settings,
        save: Option<&PathBuf>,
    ) -> Result<Status> {
        let run =
            Run::of(results.iter().map(|result| result.as_ref().map(Fetched::job).map_err(Error::clone)).collect())?;
        let fetched: Vec<_> = results.into_iter().flatten().collect();
        let status = self.report(run, settings).and_then(|report| {
            save.map(|path| write_atomically(path, Fetched::save(&fetched, &report).as_bytes())).transpose()?;
            self.output.emit(&report)
        });
        for command in fetched.iter().filter_map(|fetched| fetched.execute_command.as_ref()) {
            tell(&format!("The change set was kept. To execute it:\n{command}"));
        }
        status
    }

    fn report(&self, mut run: Run, settings: Settings) -> Result<Report> {
        self.outside.add_to(&mut run, &self.context)?;
        let report = run.report(&Settings { show_values: self.output.show_values, ..settings });
        // The process is about to end, and freeing a large run piece by piece would be a good part of its time.
        std::mem::forget(run);
        Ok(report)
    }
}
