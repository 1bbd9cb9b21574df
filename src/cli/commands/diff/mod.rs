//! `cfnrisk diff`.

mod deployed;
mod synthesized;

use std::path::{Path, PathBuf};

use crate::change::Comparison;
use crate::cli::Status;
use crate::cli::disk::INPUTS;
use crate::cli::flags::{CommonFlags, SideFlags, config_in};
use crate::config::{self, Config, Settings};
use crate::document::Files;
use crate::forge::CiJob;
use crate::pipeline::Run;
use crate::sources::project::git;
use crate::sources::project::{ProjectChange, ProjectReader, ProjectVersions, Revision, deletion};
use crate::words::parallel::in_parallel;
use crate::words::{Result, bail};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("from_aws").args(["stack", "deployed"]).multiple(true))]
pub struct DiffArgs {
    /// OLD and NEW. With --git-base: where to look. With --stack or --deployed: NEW. With --if-deleted: OLD
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the work tree with its merge base with this revision
    #[arg(long, value_name = "REV", conflicts_with_all = ["from_aws", "if_deleted"])]
    git_base: Option<String>,
    /// Run this command on both revisions, and compare what it writes into PATH [default: cdk.out or .serverless]
    #[arg(long, value_name = "COMMAND", requires = "git_base")]
    synth: Option<String>,
    /// Take the old side of each stack in NEW from AWS, with read-only calls
    #[arg(long, conflicts_with_all = ["old_params", "if_deleted"])]
    deployed: bool,
    /// The same for this stack, or those of a cdk.out that match a pattern such as 'Prod/*'
    #[arg(long, conflicts_with = "old_params")]
    stack: Option<String>,
    /// With OLD and NEW: the base revision's cfnrisk.toml, of which the stricter settings apply
    #[arg(long, value_name = "FILE", conflicts_with = "git_base")]
    base_config: Option<PathBuf>,
    /// Review deleting the whole stack
    #[arg(long)]
    if_deleted: bool,
    /// Write what was fetched from AWS, with secrets masked, for a review offline
    #[arg(long, value_name = "FILE", requires = "from_aws")]
    save: Option<PathBuf>,
    #[command(flatten)]
    sides: SideFlags,
    #[command(flatten)]
    pub common: CommonFlags,
}

/// What the arguments ask to compare.
enum Comparing<'a> {
    Files([&'a Path; 2]),
    Folders([&'a Path; 2]),
    DeletedFile(&'a Path),
    Revision(&'a str),
    Deployed(&'a Path),
    DeletedStack(&'a str),
}

impl DiffArgs {
    pub(in crate::cli) fn run(&self) -> Result<Status> {
        let context = &self.common.context;
        let mut settings = context.settings(self.proposed_paths())?;
        settings.base_config = self
            .base_config
            .as_deref()
            .map(config_or_default)
            .transpose()?;
        let config = &settings.config;
        let run = match self.comparing()? {
            Comparing::Files(paths) => {
                predicted(context.comparisons(paths, [&INPUTS; 2], &self.sides, config)?)?
            }
            Comparing::DeletedFile(old) => {
                let olds =
                    context.members(old, &INPUTS, config, self.sides.old_params.as_deref())?;
                predicted(olds.into_iter().map(deletion).collect())?
            }
            Comparing::Revision(name) => {
                check_that_the_change_is_here()?;
                let base = Revision::merge_base_with(name)?;
                let old_config = self.config_of(&base, config)?;
                settings.base_config = Some(old_config.clone());
                match &self.synth {
                    Some(command) => self.synthesized(&base, command, &settings)?,
                    None => self.project(
                        ProjectVersions::since(&base),
                        &self.paths,
                        &base,
                        &old_config,
                        &settings,
                    )?,
                }
            }
            Comparing::Folders(folders @ [old, new]) => {
                let own = own_config_of(folders)?;
                let old_config = own.clone().unwrap_or_else(|| config.moved(new, old));
                settings.base_config = settings.base_config.or(own);
                self.project(
                    ProjectVersions::of_folders(folders)?,
                    &self.paths,
                    &INPUTS,
                    &old_config,
                    &settings,
                )?
            }
            Comparing::Deployed(new) => return self.against_deployed(new, settings),
            Comparing::DeletedStack(name) => return self.deletion_of_deployed(name, settings),
        };
        self.common.finish(run, settings)
    }

    fn proposed_paths(&self) -> &[PathBuf] {
        match (&self.git_base, &self.paths[..]) {
            (None, [_, new]) => std::slice::from_ref(new),
            _ => &self.paths,
        }
    }

    fn comparing(&self) -> Result<Comparing<'_>> {
        if let Some(name) = &self.git_base {
            return Ok(Comparing::Revision(name));
        }
        Ok(match (&self.paths[..], &self.stack) {
            ([], Some(stack)) if self.if_deleted => Comparing::DeletedStack(stack),
            ([old], None) if self.if_deleted => Comparing::DeletedFile(old),
            ([new], stack) if !self.if_deleted && (self.deployed || stack.is_some()) => {
                Comparing::Deployed(new)
            }
            _ if self.deployed => bail!(Usage, "--deployed takes one PATH, such as cdk.out"),
            ([old, new], None) if !self.if_deleted && old.is_dir() && new.is_dir() => {
                Comparing::Folders([old, new])
            }
            ([old, new], None) if !self.if_deleted => Comparing::Files([old, new]),
            _ => bail!(
                Usage,
                "diff takes OLD NEW, or --git-base REV [PATH...], or --deployed NEW, or --stack NAME \
                 NEW, or OLD --if-deleted"
            ),
        })
    }

    fn config_of(&self, base: &Revision, current: &Config) -> Result<Config> {
        let context = &self.common.context;
        if let Some(path) = context
            .config_path(base, &self.paths)
            .filter(|path| base.is_file(path))
        {
            return Config::read(base, &path);
        }
        // A file that is named and lies outside the repository is not the pull request's to edit.
        let is_outside = context
            .config_path(&INPUTS, &self.paths)
            .is_some_and(|path| !base.holds(&path));
        Ok(if is_outside {
            current.clone()
        } else {
            Config::default()
        })
    }

    fn project(
        &self,
        versions: ProjectVersions<'_>,
        roots: &[PathBuf],
        old_files: &dyn Files,
        old_config: &Config,
        settings: &Settings,
    ) -> Result<Run> {
        let context = &self.common.context;
        let SideFlags {
            old_params,
            new_params,
        } = &self.sides;
        let environment = &context.environment();
        let old = ProjectReader {
            files: old_files,
            config: old_config,
            environment,
            parameters: &context.parameters(old_files, old_params.as_deref())?,
        };
        let new = ProjectReader {
            files: &INPUTS,
            config: &settings.config,
            environment,
            parameters: &context.parameters(&INPUTS, new_params.as_deref())?,
        };
        let config_path = context.config_path(&INPUTS, self.proposed_paths());
        let given_files = [&config_path, &context.params, old_params, new_params]
            .into_iter()
            .filter_map(Option::as_deref);
        ProjectChange {
            versions,
            old,
            new,
            settings,
            roots,
            given_files: given_files.collect(),
        }
        .run()
    }
}

/// The base branch compared with itself would pass.
fn check_that_the_change_is_here() -> Result<()> {
    let is_missing = |head: &String| {
        git(&[
            "merge-base",
            "--is-ancestor",
            "--end-of-options",
            head,
            "HEAD",
        ])
        .is_err()
    };
    if CiJob::head_to_check_out().filter(is_missing).is_some() {
        bail!(
            Git,
            "on pull_request_target the checkout is the base branch, so the change is not here\n\
             Check out `ref: ${{{{ github.event.pull_request.head.sha }}}}` and run none of its code, or use pull_request."
        );
    }
    Ok(())
}

/// That of the old folder, where the two hold their own, as revisions do.
fn own_config_of([old, new]: [&Path; 2]) -> Result<Option<Config>> {
    let is_added = new.join(config::FILE_NAME).is_file();
    Ok(config_in(old)?.or(is_added.then(Config::default)))
}

/// The base revision may have had none.
fn config_or_default(path: &Path) -> Result<Config> {
    if path.exists() {
        Config::read(&INPUTS, path)
    } else {
        Ok(Config::default())
    }
}

fn predicted(comparisons: Vec<Result<Comparison<'_>>>) -> Result<Run> {
    Run::of(in_parallel(comparisons, |comparison| {
        Ok(comparison?.into_update()?.into())
    }))
}
