//! The flags that say what surrounds a template: parameters, place, configuration and other stacks.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::aws::Connection;
use crate::config::{Config, Settings};
use crate::document::{Disk, Document, Files};
use crate::error::{Error, Result};
use crate::parallel::in_parallel;
use crate::pipeline::Run;
use crate::project::{Member, Reader};
use crate::template::{Environment, Parameters};

#[derive(Args)]
#[command(next_help_heading = "Context")]
pub struct Context {
    /// Parameter values, where one set serves
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// One parameter value; it outranks the files
    #[arg(long, value_name = "KEY=VALUE")]
    param: Vec<String>,
    /// AWS::StackName, for offline work
    #[arg(long, value_name = "NAME")]
    stack_name: Option<String>,
    /// The AWS region
    #[arg(long)]
    region: Option<String>,
    /// AWS::AccountId, for offline work
    #[arg(long, value_name = "ID")]
    account: Option<String>,
    /// The AWS profile
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// The configuration [default: the nearest cfnrisk.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Context")]
pub struct Sides {
    /// The deployed parameter values
    #[arg(long, value_name = "FILE")]
    pub old_params: Option<PathBuf>,
    /// The proposed parameter values
    #[arg(long, value_name = "FILE")]
    pub new_params: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Context")]
pub struct Outside {
    /// Other stacks that may use this one: NAME.yaml, with NAME.params.json
    #[arg(long, value_name = "DIR")]
    consumers: Option<PathBuf>,
    /// Saved list-stack-resources output, for physical IDs
    #[arg(long, value_name = "FILE")]
    resources: Option<PathBuf>,
}

impl Context {
    pub fn environment(&self) -> Environment {
        Environment { stack_name: self.stack_name.clone(), region: self.region.clone(), account: self.account.clone() }
    }

    pub fn connection(&self) -> Connection {
        Connection { profile: self.profile.clone(), region: self.region.clone() }
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.param.iter().filter_map(|assignment| Some(assignment.split_once('=')?.0))
    }

    pub fn shared_file(&self) -> Option<&PathBuf> {
        self.params.as_ref()
    }

    /// One side's values. The shared file is read from `files`, so that git's old side has the old one.
    pub fn parameters(&self, files: &dyn Files, own: Option<&PathBuf>) -> Result<Parameters> {
        let shared =
            self.params.as_deref().map(|path| Parameters::read(if files.is_file(path) { files } else { &Disk }, path));
        let mut parameters = shared
            .transpose()?
            .unwrap_or_default()
            .merged(&own.map(Parameters::from_file).transpose()?.unwrap_or_default());
        for assignment in &self.param {
            // The text is not repeated, since it may be a secret.
            let (name, value) = assignment.split_once('=').ok_or_else(|| Error::new("--param takes KEY=VALUE"))?;
            parameters.set(name, value);
        }
        Ok(parameters)
    }

    pub fn config_path(&self, files: &dyn Files) -> Option<PathBuf> {
        self.config.clone().or_else(|| Config::locate(files))
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            config: self.config_path(&Disk).map(Config::from_file).transpose()?.unwrap_or_default(),
            ..Settings::default()
        })
    }

    /// The stacks at a path, with the command line's values.
    pub fn members<'a>(
        &self,
        path: &Path,
        files: &'a dyn Files,
        config: &Config,
        own: Option<&PathBuf>,
    ) -> Result<Vec<Member<'a>>> {
        Reader { files, config, environment: &self.environment(), parameters: &self.parameters(&Disk, own)? }.read(path)
    }
}

impl Outside {
    pub fn add_to(&self, run: &mut Run, context: &Context) -> Result<()> {
        if let Some(path) = &self.resources {
            let document = Document::read(&Disk, path)?;
            run.jobs.iter_mut().try_for_each(|job| job.surroundings.read_physical_ids(&document))?;
        }
        if let Some(folder) = &self.consumers {
            let environment = Environment { stack_name: None, ..context.environment() };
            let reader = Reader {
                files: &Disk,
                config: &Config::default(),
                environment: &environment,
                parameters: &Parameters::default(),
            };
            let named = |mut member: Member<'_>| {
                member.environment.stack_name.get_or_insert_with(|| member.name.clone());
                member.bystander()
            };
            let others = in_parallel(reader.read(folder)?, named).into_iter().collect::<Result<Vec<_>>>()?;
            run.bystanders.get_or_insert_default().extend(others);
        }
        Ok(())
    }
}
