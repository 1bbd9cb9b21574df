//! `cfnrisk plan`.

use std::path::{Path, PathBuf};

use super::Status;
use super::common::Common;
use super::inputs::Context;
use super::output::tell;
use crate::aws::{Aws, Connection, PlanOptions, Signals, block_on};
use crate::config::Config;
use crate::document::Disk;
use crate::error::{Error, Result, bail};
use crate::project::{Member, Reader};
use crate::template::Environment;

#[derive(clap::Args)]
pub struct Args {
    /// The proposed template, or a cdk.out folder
    template: PathBuf,
    /// The stack to update; a cdk.out and cfnrisk.toml name their own
    #[arg(long)]
    stack: Option<String>,
    /// Keep the change set, and print the command that executes it
    #[arg(long)]
    keep: bool,
    /// Compare with the live resources too, and show what would revert a manual edit
    #[arg(long)]
    drift: bool,
    /// Where to upload a template of over 51,200 bytes
    #[arg(long, value_name = "BUCKET")]
    s3_bucket: Option<String>,
    /// The role for CloudFormation to use [default: the stack's own]
    #[arg(long, value_name = "ARN")]
    role_arn: Option<String>,
    /// The capabilities to acknowledge
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "CAPABILITY_IAM,CAPABILITY_NAMED_IAM,CAPABILITY_AUTO_EXPAND"
    )]
    capabilities: Vec<String>,
    /// Write what was fetched from AWS, with secrets masked, for a review offline
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The same as --params
    #[arg(long, value_name = "FILE", help_heading = "Context")]
    new_params: Option<PathBuf>,
    #[command(flatten)]
    pub(super) common: Common,
}

impl Args {
    pub(super) fn run(&self) -> Result<Status> {
        let settings = self.common.context.settings()?;
        let members = deployed_members(
            &self.common.context,
            &self.template,
            self.stack.as_deref(),
            &settings.config,
            self.new_params.as_ref(),
        )?;
        let options = PlanOptions {
            tell,
            keep: self.keep,
            drift: self.drift,
            s3_bucket: self.s3_bucket.clone(),
            role_arn: self.role_arn.clone(),
            capabilities: self.capabilities.clone(),
        };
        let results = block_on(async {
            let (mut signals, mut results) = (Signals::catch()?, Vec::new());
            for member in members {
                let plan = async {
                    let aws =
                        signals.unless_interrupted(Aws::connect(&connection_to(&member, &self.common.context))).await?;
                    aws.plan(&member.name, member.side?, &options, &mut signals).await
                };
                let result = plan.await;
                if signals.has_come {
                    return Err(result.err().unwrap_or_else(|| Error::new("interrupted")));
                }
                results.push(result);
            }
            Ok(results)
        })?;
        let is_predicted = results.iter().flatten().any(|fetched| fetched.change_set.is_none());
        let status = self.common.finish_fetched(results, settings, self.save.as_ref())?;
        if self.keep && is_predicted {
            tell("error: no change set could be made, so there is none to keep; the report's remarks say why");
            return Ok(Status::NotAnalyzed);
        }
        Ok(status)
    }
}

/// The stacks at a path, each of which must have the name of a deployed one.
pub fn deployed_members(
    context: &Context,
    path: &Path,
    stack: Option<&str>,
    config: &Config,
    params: Option<&PathBuf>,
) -> Result<Vec<Member<'static>>> {
    let environment =
        Environment { stack_name: stack.map(str::to_owned), ..Environment::default() }.or(&context.environment());
    let members =
        Reader { files: &Disk, config, environment: &environment, parameters: &context.parameters(&Disk, params)? }
            .read(path)?;
    if members.iter().any(|member| member.environment.stack_name.is_none()) {
        bail!("it is not known which stack {} is for; pass --stack", path.display());
    }
    if stack.is_some() && members.iter().any(|member| member.path != members[0].path) {
        bail!("{} holds several templates; name the one for --stack", path.display());
    }
    let is_declared = |name: &&str| {
        members.iter().any(|member| member.side.as_ref().map_or(true, |side| side.template.declares_parameter(name)))
    };
    if let Some(name) = context.parameter_names().find(|name| !is_declared(name)) {
        bail!("{} has no parameter {name}; check --param", path.display());
    }
    Ok(members)
}

pub fn connection_to(member: &Member<'_>, context: &Context) -> Connection {
    Connection { region: member.environment.region.clone(), ..context.connection() }
}
