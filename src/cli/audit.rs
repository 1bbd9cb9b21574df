//! `cfnrisk audit`.

use std::path::PathBuf;

use super::Status;
use super::common::Common;

use crate::aws::{Aws, Connection, block_on};
use crate::change::Update;
use crate::config::Settings;
use crate::document::Disk;
use crate::error::{Result, bail};
use crate::parallel::in_parallel;
use crate::pipeline::{Job, Run};
use crate::project::Member;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("subject").required(true).args(["paths", "stack", "all_stacks"])))]
pub struct Args {
    /// Templates, folders or cdk.out assemblies
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Audit this deployed stack, and list its pending change sets
    #[arg(long)]
    stack: Option<String>,
    /// Audit every stack of the region
    #[arg(long)]
    all_stacks: bool,
    /// The regions for --all-stacks
    #[arg(long, value_name = "LIST", value_delimiter = ',', num_args = 1.., requires = "all_stacks")]
    regions: Vec<String>,
    /// Show the report for changing RESOURCE.PROPERTY, or for removing RESOURCE
    #[arg(long, value_name = "RESOURCE[.PROPERTY]", conflicts_with = "all_stacks")]
    what_if: Option<String>,
    #[command(flatten)]
    pub(super) common: Common,
}

impl Args {
    pub(super) fn run(&self) -> Result<Status> {
        let settings = self.common.context.settings()?;
        let run = match &self.stack {
            Some(stack) => block_on(async {
                Aws::connect(&self.common.context.connection())
                    .await?
                    .audit(stack, self.what_if.as_deref(), &settings)
                    .await
            })?
            .into(),
            None if self.all_stacks => Run::of(block_on(self.every_stack())?)?,
            None => self.files(&settings)?,
        };
        self.common.finish(run, settings)
    }

    async fn every_stack(&self) -> Result<Vec<Result<Job>>> {
        let (own, mut results) = (self.common.context.connection(), Vec::new());
        let regions = if self.regions.is_empty() {
            vec![own.region.clone()]
        } else {
            self.regions.iter().cloned().map(Some).collect()
        };
        for region in regions {
            let mut jobs = Aws::connect(&Connection { region: region.clone(), ..own.clone() }).await?.audit_all().await;
            if self.regions.len() > 1 {
                jobs.iter_mut().flatten().for_each(|job| {
                    job.update.remarks.push(format!("this stack is in {}", region.as_deref().unwrap_or_default()))
                });
            }
            results.append(&mut jobs);
        }
        if results.is_empty() {
            bail!("there is no stack to audit; check the region and the account");
        }
        Ok(results)
    }

    fn files(&self, settings: &Settings) -> Result<Run> {
        let mut members = Vec::new();
        for path in &self.paths {
            match self.common.context.members(path, &Disk, &settings.config, None) {
                Ok(found) => members.extend(found.into_iter().map(Ok)),
                Err(error) => members.push(Err(error)),
            }
        }
        let mut run = Run::of(in_parallel(members, |member| Ok(audited(member?)?.into())))?;
        if let Some(subject) = &self.what_if {
            let id = subject.split('.').next().unwrap_or_default();
            let nowhere = run.jobs.iter().all(|job| !job.update.new.resources.contains_key(id));
            for Job { update, .. } in std::mem::take(&mut run.jobs) {
                match nowhere || update.new.resources.contains_key(id) {
                    true => run.jobs.push(update.what_if(subject)?.into()),
                    false => run.bystanders.get_or_insert_default().push(crate::pipeline::Bystander {
                        name: update.name,
                        environment: update.environment,
                        stack: update.old,
                    }),
                }
            }
        }
        Ok(run)
    }
}

pub fn audited(member: Member<'_>) -> Result<Update> {
    let stack = member.side?.evaluate(&member.environment)?;
    Ok(Update::audit(member.name, member.environment, stack))
}
