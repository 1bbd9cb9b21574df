//! The flags that several commands share.

mod context;
mod posting;
mod report;

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

pub use context::{ContextFlags, SideFlags, config_in};
pub use posting::PostingFlags;
pub use report::{Threshold, write_job_summary};

use super::Status;
use super::console::tell;
use super::disk::{self, INPUTS};
use super::invocation::accept_command;
use crate::config::Settings;
use crate::document::Document;
use crate::pipeline::{Bystander, Job, Run};
use crate::report::{Report, Verdict};
use crate::sources::project::Member;
use crate::sources::{Fetched, saved};
use crate::words::Result;
use crate::words::parallel::in_parallel;
use report::ReportFlags;

// Those of `review`, `plan`, `diff` and `audit`. A doc comment would become their help text.
#[derive(clap::Args)]
pub struct CommonFlags {
    #[command(flatten)]
    pub context: ContextFlags,
    /// Other stacks that may use this one: NAME.yaml, with NAME.params.json
    #[arg(long, value_name = "DIR", help_heading = "Context")]
    consumers: Option<PathBuf>,
    /// Saved list-stack-resources output, for physical IDs
    #[arg(long, value_name = "FILE", help_heading = "Context")]
    resources: Option<PathBuf>,
    #[command(flatten)]
    pub report: ReportFlags,
}

impl CommonFlags {
    pub(super) fn finish(&self, run: Run, settings: Settings) -> Result<Status> {
        // Like the run, it is not worth freeing.
        let report = ManuallyDrop::new(self.examine(run, settings)?);
        self.report.emit(&report)
    }

    /// The same for stacks that came from AWS, which can be saved.
    pub(super) fn finish_fetched(
        &self,
        results: Vec<Result<Fetched>>,
        bystanders: Vec<Bystander>,
        settings: Settings,
        save: Option<&Path>,
    ) -> Result<Status> {
        let jobs: Vec<_> = results.iter().map(job_of).collect();
        let fetched: Vec<_> = results.into_iter().flatten().collect();
        let status = Run::of(jobs).and_then(|mut run| {
            run.bystanders = Some(bystanders).filter(|all| !all.is_empty());
            let report = self.examine(run, settings)?;
            if let Some(path) = save {
                write_saved(path, &fetched, &report)?;
            }
            self.report.emit(&report)
        });
        // A set that was kept is told of, whatever else went wrong.
        for command in fetched.iter().flat_map(|fetched| &fetched.execute_command) {
            tell(&format!(
                "The change set was kept. To execute it:\n{command}"
            ));
        }
        status
    }

    fn examine(&self, mut run: Run, mut settings: Settings) -> Result<Report> {
        if let Some(path) = &self.resources {
            let document = Document::read(&INPUTS, path)?;
            for job in &mut run.jobs {
                job.surroundings.read_physical_ids(&document)?;
            }
        }
        if let Some(folder) = &self.consumers {
            let others = in_parallel(self.context.consumers(folder)?, Member::bystander);
            let others: Vec<_> = others.into_iter().collect::<Result<_>>()?;
            run.bystanders.get_or_insert_default().extend(others);
        }
        settings.show_values = self.report.show_values;
        let mut report = run.report(&settings);
        if report.verdict > Verdict::Pass {
            report.accept_command = accept_command(settings.config.path.as_deref());
        }
        // The process is about to end, and freeing a large run would be a good part of its time.
        std::mem::forget(run);
        Ok(report)
    }
}

fn job_of(result: &Result<Fetched>) -> Result<Job> {
    result.as_ref().map_err(Clone::clone)?.job()
}

fn write_saved(path: &Path, fetched: &[Fetched], report: &Report) -> Result<()> {
    disk::check_may_replace("--save", path)?;
    INPUTS.add(path);
    disk::write(path, &saved::save(fetched, report)?)
}
