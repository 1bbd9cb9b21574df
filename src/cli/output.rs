//! Prints a report, and turns it into an exit status.

use std::cell::Cell;
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::Status;
use super::comment::Posting;
use crate::document::write_atomically;
use crate::error::{Error, Result};
use crate::report::{Dialect, Layout, Report, Verdict};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Table,
    Markdown,
    Json,
    Sarif,
    Html,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Threshold {
    Stop,
    Review,
    Never,
}

#[derive(Args)]
#[command(next_help_heading = "Report")]
pub struct Output {
    /// The report's format
    #[arg(long, default_value = "table")]
    format: Format,
    /// Write the report to a file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The verdict that gives exit status 1
    #[arg(long, default_value = "stop", value_name = "VERDICT")]
    fail_on: Threshold,
    /// Also list routine changes, properties and notes in full
    #[arg(long)]
    all: bool,
    /// Give before and after for every property, environment variables and user data included
    #[arg(long)]
    pub show_values: bool,
    /// Also post the report on the pull request
    #[arg(long)]
    comment: bool,
    #[command(flatten)]
    posting: Posting,
    #[arg(skip)]
    has_reported: Cell<bool>,
}

impl Threshold {
    pub(super) fn status(self, report: &Report) -> Status {
        match (self, report.verdict) {
            _ if !report.errors.is_empty() => Status::NotAnalyzed,
            (Self::Stop | Self::Review, Verdict::Stop) | (Self::Review, Verdict::Review) => Status::Risk,
            _ => Status::Fine,
        }
    }
}

impl Output {
    /// Without this, an earlier pass would stay on the pull request.
    pub(super) fn post_failure(&self, error: &Error) {
        if self.comment && !self.has_reported.get() {
            _ = self.posting.post(&Report::new(Vec::new(), vec![error.first_line().to_owned()]), || false);
        }
    }

    pub(super) fn emit(&self, report: &Report) -> Result<Status> {
        self.has_reported.set(true);
        let text = match self.format {
            Format::Table => report.to_text(self.layout()),
            Format::Markdown => report.to_markdown(&Dialect::default()),
            Format::Json => report.to_json(),
            Format::Sarif => report.to_sarif(),
            Format::Html => report.to_html(),
        };
        match &self.output {
            Some(path) => write_atomically(path, text.as_bytes())?,
            None if self.comment && self.posting.dry_run => {}
            None => print(&text)?,
        }
        report.errors.iter().for_each(|error| tell(&format!("error: {error}")));
        if std::env::var_os("GITHUB_ACTIONS").is_some() {
            _ = std::io::stderr().write_all(report.to_annotations().as_bytes());
        }
        let has_summary = write_job_summary(report);
        if self.comment {
            self.posting.post(report, || has_summary)?;
        }
        Ok(self.fail_on.status(report))
    }

    fn layout(&self) -> Layout {
        let stdout = std::io::stdout();
        let is_shown = self.output.is_none();
        let columns = (is_shown && stdout.is_terminal()).then(|| comfy_table::Table::new().width()).flatten();
        Layout {
            width: columns.map_or(80, |columns| usize::from(columns).clamp(60, 120)),
            color: is_shown && anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never,
            all: self.all || self.show_values,
        }
    }
}

/// Appends the report to GitHub's job summary. False where there is none.
pub fn write_job_summary(report: &Report) -> bool {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") else { return false };
    let text = report.to_markdown(&Dialect { limit: 500_000, ..Dialect::default() });
    let written =
        std::fs::File::options().append(true).create(true).open(path).and_then(|mut file| writeln!(file, "{text}"));
    written.inspect_err(|error| tell(&format!("warning: cannot write the job summary: {error}"))).is_ok()
}

/// Writes to standard output. A reader that has seen enough and left is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::about("cannot write the report", error)),
        _ => Ok(()),
    }
}

/// Writes progress or an error to standard error, with no line that a CI runner would take for a command.
pub fn tell(text: &str) {
    for line in text.lines().map(crate::text::printable) {
        _ = writeln!(std::io::stderr(), "{}", crate::text::without_command(&line));
    }
}
