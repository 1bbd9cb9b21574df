//! The flags that say what surrounds a template: its parameters, its place and the configuration.

use std::path::{Path, PathBuf};

use crate::change::Comparison;
use crate::cli::disk::INPUTS;
use crate::config::{self, Config, Settings};
use crate::document::Files;
use crate::pipeline::Bystander;
use crate::sources::aws::Connection;
use crate::sources::project::{Member, Pair, ProjectReader, ValuesFrom, paired};
use crate::template::{Environment, Parameters};
use crate::words::parallel::{Load, in_parallel};
use crate::words::{Result, bail};

#[derive(clap::Args)]
#[command(next_help_heading = "Context")]
pub struct ContextFlags {
    /// Parameter values, where one set serves
    #[arg(long, value_name = "FILE")]
    pub params: Option<PathBuf>,
    /// One parameter value; it outranks the files
    #[arg(long, value_name = "KEY=VALUE")]
    param: Vec<String>,
    /// AWS::StackName, for offline work; in a cdk.out, the stacks to report on, such as 'Prod/*'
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

#[derive(clap::Args)]
#[command(next_help_heading = "Context")]
pub struct SideFlags {
    /// The deployed parameter values
    #[arg(long, value_name = "FILE")]
    pub old_params: Option<PathBuf>,
    /// The proposed parameter values
    #[arg(long, value_name = "FILE")]
    pub new_params: Option<PathBuf>,
}

impl ContextFlags {
    pub fn environment(&self) -> Environment {
        Environment {
            stack_name: self.stack_name.clone(),
            region: self.region.clone(),
            account: self.account.clone(),
            site: None,
        }
    }

    /// A region that the stack itself is known to be in comes first.
    pub fn connection(&self, region: Option<&str>) -> Connection {
        let region = region.or(self.region.as_deref()).map(str::to_owned);
        Connection {
            profile: self.profile.clone(),
            region,
        }
    }

    /// One side's values. The shared file comes from `files`, so git's old side has the old one.
    pub fn parameters(&self, files: &dyn Files, own: Option<&Path>) -> Result<Parameters> {
        let mut parameters = match &self.params {
            Some(path) if files.is_file(path) => Parameters::read(files, path)?,
            Some(path) => Parameters::read(&INPUTS, path)?,
            None => Parameters::default(),
        };
        if let Some(path) = own {
            parameters = parameters.merged(&Parameters::read(&INPUTS, path)?);
        }
        for assignment in &self.param {
            // The text is not repeated, since it may be a secret.
            let Some((name, value)) = assignment.split_once('=') else {
                bail!(Usage, "--param takes KEY=VALUE");
            };
            parameters.set(name, value);
        }
        Ok(parameters)
    }

    /// That of the one folder that is asked for comes before the working directory's.
    pub fn config_path(&self, files: &dyn Files, asked_for: &[PathBuf]) -> Option<PathBuf> {
        let own = match asked_for {
            [folder] => Some(folder.join(config::FILE_NAME)).filter(|path| files.is_file(path)),
            _ => None,
        };
        self.config
            .clone()
            .or(own)
            .or_else(|| Config::locate(files))
    }

    pub fn settings(&self, asked_for: &[PathBuf]) -> Result<Settings> {
        let config = match self.config_path(&INPUTS, asked_for) {
            Some(path) => Config::read(&INPUTS, &path)?,
            None => Config::default(),
        };
        Ok(Settings {
            config,
            ..Settings::default()
        })
    }

    /// The stacks at a path, with the command line's values.
    pub fn members<'a>(
        &self,
        path: &Path,
        files: &'a dyn Files,
        config: &Config,
        params: Option<&Path>,
    ) -> Result<Vec<Member<'a>>> {
        let parameters = &self.parameters(&INPUTS, params)?;
        ProjectReader {
            files,
            config,
            environment: &self.environment(),
            parameters,
        }
        .read(path)
    }

    /// A consumer's file is named after its stack.
    pub fn consumers(&self, folder: &Path) -> Result<Vec<Member<'static>>> {
        let reader = ProjectReader {
            files: &INPUTS,
            config: &Config::default(),
            environment: &Environment {
                stack_name: None,
                ..self.environment()
            },
            parameters: &Parameters::default(),
        };
        let mut members = reader.read(folder)?;
        for Member {
            environment, name, ..
        } in &mut members
        {
            environment.stack_name.get_or_insert_with(|| name.clone());
        }
        Ok(members)
    }

    /// The stacks of two files or two folders, paired.
    pub fn comparisons<'a>(
        &self,
        [old, new]: [&Path; 2],
        [old_files, new_files]: [&'a dyn Files; 2],
        sides: &SideFlags,
        config: &Config,
    ) -> Result<Vec<Result<Comparison<'a>>>> {
        if old.exists() && new.exists() && old.is_dir() != new.is_dir() {
            bail!(Usage, "OLD and NEW must both be files or both be folders");
        }
        let old_config = config_in(old)?.unwrap_or_else(|| config.moved(new, old));
        let sides = [
            (old, old_files, &old_config, &sides.old_params),
            (new, new_files, config, &sides.new_params),
        ];
        let bytes = new.metadata().map_or(0, |about| about.len() as usize);
        let [olds, news] = Load::of_bytes(bytes).both(sides, |(path, files, config, params)| {
            self.members(path, files, config, params.as_deref())
        });
        let mut olds = olds?;
        let news = news?;

        // Two files are one stack, whatever they are called.
        if let ([old_member], [new_member]) = (&mut olds[..], &news[..])
            && !old.is_dir()
        {
            old_member.name.clone_from(&new_member.name);
        }
        Ok(paired(olds, news)
            .into_iter()
            .map(Pair::comparison)
            .collect())
    }

    /// The stacks at a path, each of which must have the name of a deployed one.
    pub fn deployed_members(
        &self,
        path: &Path,
        stack: Option<&str>,
        config: &Config,
        params: Option<&Path>,
    ) -> Result<Vec<Member<'static>>> {
        let environment = &Environment::named(stack).or(&self.environment());
        let parameters = &self.parameters(&INPUTS, params)?;
        let members = ProjectReader {
            files: &INPUTS,
            config,
            environment,
            parameters,
        }
        .read_to_deploy(path)?;

        let path = path.display();
        if members
            .iter()
            .any(|member| member.environment.stack_name.is_none())
        {
            bail!(
                Usage,
                "it is not known which stack {path} is for; pass --stack"
            );
        }
        let is_app = members
            .iter()
            .all(|member| member.values_from == ValuesFrom::CdkManifest);
        if stack.is_some() && !is_app && members.iter().any(|member| member.path != members[0].path)
        {
            bail!(
                Usage,
                "{path} holds several templates; name the one for --stack"
            );
        }
        for (name, _) in self
            .param
            .iter()
            .filter_map(|assignment| assignment.split_once('='))
        {
            if !members.iter().any(|member| may_declare(member, name)) {
                bail!(Usage, "{path} has no parameter {name}; check --param");
            }
        }
        Ok(members)
    }

    /// The stacks of a CDK app that were not chosen. They may read what the chosen ones publish.
    pub fn rest_of_app(
        &self,
        path: &Path,
        chosen: &[Member<'_>],
        config: &Config,
    ) -> Vec<Bystander> {
        if chosen.iter().all(|member| member.synthesis().is_none()) {
            return Vec::new();
        }
        let reader = ProjectReader {
            files: &INPUTS,
            config,
            environment: &Environment::default(),
            parameters: &Parameters::default(),
        };
        let mut others = reader.read(path).unwrap_or_default();
        others.retain(|other| chosen.iter().all(|own| own.path != other.path));
        in_parallel(others, Member::bystander)
            .into_iter()
            .flatten()
            .collect()
    }
}

pub fn config_in(folder: &Path) -> Result<Option<Config>> {
    let path = folder.join(config::FILE_NAME);
    path.is_file()
        .then(|| Config::read(&INPUTS, &path))
        .transpose()
}

fn may_declare(member: &Member<'_>, parameter: &str) -> bool {
    member
        .side
        .iter()
        .all(|side| side.template.declares_parameter(parameter))
}
