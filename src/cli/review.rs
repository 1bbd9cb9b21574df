//! `cfnrisk review`.

use std::path::{Path, PathBuf};

use super::Status;
use super::common::Common;
use super::inputs::Sides;
use crate::aws::{Aws, Connection, block_on};
use crate::change::{ChangeSet, Comparison, Side};
use crate::document::{Disk, Document, Source, read_limited};
use crate::error::{Error, Result, bail};
use crate::pipeline::{Job, Run};
use crate::saved::Fetched;
use crate::template::{Environment, Template};

#[derive(clap::Args)]
pub struct Args {
    /// Saved describe-change-set output (- is standard input), a file from --save, or a change set's ARN
    #[arg(value_name = "FILE|ARN", required_unless_present = "stack", conflicts_with = "stack")]
    inputs: Vec<PathBuf>,
    /// The stack whose change set to read from AWS
    #[arg(long)]
    stack: Option<String>,
    /// The change set's name [default: the only one that is available]
    #[arg(long, value_name = "NAME", requires = "stack")]
    change_set: Option<String>,
    /// The deployed template, for a saved change set
    #[arg(long, value_name = "TEMPLATE", requires = "new", conflicts_with = "stack")]
    old: Option<PathBuf>,
    /// The proposed template, for a saved change set
    #[arg(long, value_name = "TEMPLATE", requires = "old")]
    new: Option<PathBuf>,
    /// Write what was fetched from AWS, with secrets masked, for a review offline
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    pub(super) common: Common,
}

impl Args {
    pub(super) fn run(&self) -> Result<Status> {
        let settings = self.common.context.settings()?;
        let arn = self.inputs.first().and_then(|input| input.to_str()).filter(|input| input.starts_with("arn:"));
        if self.stack.is_some() || arn.is_some() {
            let connection = self.common.context.connection();
            let connection = Connection {
                region: arn.and_then(|arn| Environment::of_stack_arn(arn).region).or(connection.region),
                ..connection
            };
            let fetched = block_on(async {
                Aws::connect(&connection).await?.review(self.stack.as_deref(), arn.or(self.change_set.as_deref())).await
            });
            return self.common.finish_fetched(vec![fetched], settings, self.save.as_ref());
        }
        if self.save.is_some() {
            bail!("--save writes what is fetched from AWS, so it needs --stack or an ARN");
        }
        let (saved, replies): (Vec<_>, Vec<_>) = self
            .inputs
            .iter()
            .map(|path| read(path))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .partition(Fetched::is_saved);
        let sets = ChangeSet::assemble(&replies.into_iter().map(Document::parse).collect::<Result<Vec<_>>>()?)?;
        if self.old.is_some() && sets.len() != 1 {
            bail!("--old and --new are the templates of one change set, and {} were given", sets.len());
        }
        let mut run = Run::of(sets.iter().map(|set| self.job(set)).collect())?;
        for source in &saved {
            run.jobs.extend(Fetched::load(source)?.iter().map(Fetched::job));
        }
        self.common.finish(run, settings)
    }

    fn job(&self, set: &ChangeSet) -> Result<Job> {
        let side = |template: &Option<PathBuf>, own: &Option<PathBuf>| -> Result<_> {
            template
                .as_ref()
                .map(|path| {
                    Ok(Side::new(Template::from_file(path)?, self.common.context.parameters(&Disk, own.as_ref())?))
                })
                .transpose()
        };
        let (old, new, environment) = (
            side(&self.old, &self.sides.old_params)?,
            side(&self.new, &self.sides.new_params)?,
            self.common.context.environment(),
        );
        Ok(Comparison::new(environment.stack_name.clone().unwrap_or(set.name().into()), environment, old, new)
            .reviewed(set)?
            .into())
    }
}

pub fn read(path: &Path) -> Result<Source> {
    const NAME: &str = "<standard input>";
    match path == Path::new("-") {
        true => Source::decode(NAME, &read_limited(std::io::stdin(), 0).map_err(|error| Error::about(NAME, error))?),
        false => Source::read(&Disk, path),
    }
}
