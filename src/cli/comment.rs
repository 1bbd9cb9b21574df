//! `cfnrisk comment`, and `--comment` on the other commands.

use std::path::PathBuf;

use super::Status;
use super::output::{Threshold, print, tell, write_job_summary};
use crate::error::Result;
use crate::forge::{Forge, Posted, Target, TargetArgs};
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// Reports that --format json wrote (- is standard input)
    #[arg(value_name = "REPORT.json", required = true)]
    reports: Vec<PathBuf>,
    /// The verdict that gives exit status 1
    #[arg(long, default_value = "stop", value_name = "VERDICT")]
    fail_on: Threshold,
    #[command(flatten)]
    posting: Posting,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Comment")]
pub struct Posting {
    /// Keeps this comment apart from those of other environments
    #[arg(long, default_value = "default", value_parser = key)]
    key: String,
    /// Print the comment, and post nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Also set a label for the verdict, such as cfnrisk:stop
    #[arg(long)]
    label: bool,
    #[command(flatten)]
    target: TargetArgs,
}

fn key(text: &str) -> std::result::Result<String, &'static str> {
    let is_plain = (1..=40).contains(&text.len())
        && !text.contains("--")
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    is_plain
        .then(|| text.to_owned())
        .ok_or("use up to 40 letters, digits, dots, slashes, underscores and single hyphens")
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let (mut stacks, mut errors) = (Vec::new(), Vec::new());
        for path in &self.reports {
            let source = super::review::read(path)?;
            let mut report = Report::from_json(&source.name, &source.text)?;
            stacks.append(&mut report.stacks);
            errors.append(&mut report.errors);
        }
        let report = Report::new(stacks, errors);
        self.posting.post(&report, || write_job_summary(&report))?;
        Ok(self.fail_on.status(&report))
    }
}

impl Posting {
    /// `fall_back` puts the report in the job summary, and says whether there is one.
    pub(super) fn post(&self, report: &Report, fall_back: impl FnOnce() -> bool) -> Result<()> {
        if self.dry_run {
            let forge = self.target.forge().unwrap_or(Forge::Github);
            let dialect = self.target.target().map_or_else(|_| forge.dialect(), |target| target.dialect());
            return print(&Target::body(forge, &self.key, report, &dialect));
        }
        tell(&match self.target.target()?.post(&self.key, report, self.label)? {
            Posted::Created(None) => "Posted the comment.".into(),
            Posted::Created(Some(author)) => format!(
                "warning: posted the comment, but the token may not ask who it is\nPass --author '{author}', or each run will post another."
            ),
            Posted::WithoutLabel => "warning: the comment is up to date, but the token may not set labels".into(),
            Posted::Edited => "Updated the comment.".into(),
            Posted::Unchanged => "The comment is up to date.".into(),
            Posted::NotNeeded => "No infrastructure changes, so no comment.".into(),
            Posted::NotAllowed(reason) => format!(
                "warning: cannot write to the pull request: {reason}{}",
                if fall_back() { "\nThe report is in the job summary." } else { "" }
            ),
        });
        Ok(())
    }
}
