//! `cfnrisk diff`.

use std::path::{Path, PathBuf};

use super::Status;
use super::common::Common;
use super::inputs::{Context, Sides};
use super::plan::{connection_to, deployed_members};
use crate::aws::{Aws, block_on};
use crate::change::Comparison;
use crate::config::{self, Config, Settings};
use crate::document::{Disk, Files};
use crate::error::{Result, bail};
use crate::parallel::{both_sides, in_parallel};
use crate::pipeline::Run;
use crate::project::{Reader, Revision, changes_since, paired};

#[derive(clap::Args)]
pub struct Args {
    /// OLD and NEW. With --git-base: where to look. With --stack: NEW. With --if-deleted: OLD
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the work tree with its merge base with this revision
    #[arg(long, value_name = "REV", conflicts_with_all = ["stack", "if_deleted"])]
    git_base: Option<String>,
    /// Take the old side from this deployed stack, with read-only calls
    #[arg(long, conflicts_with = "old_params")]
    stack: Option<String>,
    /// With OLD and NEW: the base revision's cfnrisk.toml, of which the stricter settings apply
    #[arg(long, value_name = "FILE", conflicts_with = "git_base")]
    base_config: Option<PathBuf>,
    /// Review deleting the whole stack
    #[arg(long)]
    if_deleted: bool,
    /// Write what was fetched from AWS, with secrets masked, for a review offline
    #[arg(long, value_name = "FILE", requires = "stack")]
    save: Option<PathBuf>,
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    pub(super) common: Common,
}

impl Args {
    pub(super) fn run(&self) -> Result<Status> {
        let mut settings = self.common.context.settings()?;
        // The base revision may have had none.
        let read_base = |path: &PathBuf| if path.exists() { Config::from_file(path) } else { Ok(Config::default()) };
        settings.base_config = self.base_config.as_ref().map(read_base).transpose()?;
        let predict = |comparisons: Vec<Result<Comparison<'_>>>| {
            Run::of(in_parallel(comparisons, |comparison| Ok(comparison?.predict()?.into())))
        };
        let run = match (&self.paths[..], &self.git_base, &self.stack, self.if_deleted) {
            (_, Some(revision), ..) => self.since(revision, &mut settings)?,
            ([], _, Some(stack), true) => return self.with_deployed(stack, None, settings),
            ([new], _, Some(stack), false) => return self.with_deployed(stack, Some(new), settings),
            ([old], _, None, true) => predict(paired(
                self.common.context.members(old, &Disk, &settings.config, self.sides.old_params.as_ref())?,
                Vec::new(),
            ))?,
            ([old, new], _, None, false) => {
                predict(comparisons([old, new], &Disk, &self.common.context, &self.sides, &settings.config)?)?
            }
            _ => bail!("diff takes OLD NEW, or --git-base REV [PATH...], or --stack NAME NEW, or OLD --if-deleted"),
        };
        self.common.finish(run, settings)
    }

    fn since(&self, revision: &str, settings: &mut Settings) -> Result<Run> {
        let (base, context) = (Revision::merge_base_with(revision)?, &self.common.context);
        let base_config = context
            .config_path(&base)
            .filter(|path| base.is_file(path))
            .map(|path| Config::read(&base, &path))
            .transpose()?;
        // A file that is named and lies outside the repository is not the pull request's to edit.
        let is_outside = context.config_path(&Disk).is_some_and(|path| !base.holds(&path));
        let base_config = settings.base_config.insert(
            base_config.unwrap_or_else(|| if is_outside { settings.config.clone() } else { Config::default() }),
        );
        let (old_values, new_values) = (
            context.parameters(&base, self.sides.old_params.as_ref())?,
            context.parameters(&Disk, self.sides.new_params.as_ref())?,
        );
        let environment = context.environment();
        let old = Reader { files: &base, config: base_config, environment: &environment, parameters: &old_values };
        let new = Reader { files: &Disk, config: &settings.config, environment: &environment, parameters: &new_values };
        let given: Vec<_> = [context.shared_file(), self.sides.old_params.as_ref(), self.sides.new_params.as_ref()]
            .into_iter()
            .flatten()
            .collect();
        changes_since(&base, old, new, &self.paths, &given)
    }

    fn with_deployed(&self, stack: &str, new: Option<&Path>, settings: Settings) -> Result<Status> {
        let members = new
            .map(|path| {
                deployed_members(
                    &self.common.context,
                    path,
                    Some(stack),
                    &settings.config,
                    self.sides.new_params.as_ref(),
                )
            })
            .transpose()?;
        let member = members.and_then(|members| members.into_iter().next());
        let connection = member
            .as_ref()
            .map_or_else(|| self.common.context.connection(), |member| connection_to(member, &self.common.context));
        let fetched = block_on(async {
            Aws::connect(&connection).await?.diff(stack, member.map(|member| member.side).transpose()?).await
        });
        self.common.finish_fetched(vec![fetched], settings, self.save.as_ref())
    }
}

/// The stacks of two files or two folders, paired.
pub fn comparisons<'a>(
    [old, new]: [&Path; 2],
    files: &'a dyn Files,
    context: &Context,
    sides: &Sides,
    config: &Config,
) -> Result<Vec<Result<Comparison<'a>>>> {
    if old.exists() && new.exists() && old.is_dir() != new.is_dir() {
        bail!("OLD and NEW must both be files or both be folders");
    }
    let own = |folder: &Path| {
        Some(folder.join(config::FILE_NAME)).filter(|path| path.is_file()).map(Config::from_file).transpose()
    };
    let new_config = own(new)?.unwrap_or_else(|| config.clone());
    let old_config = own(old)?.unwrap_or_else(|| new_config.moved(new, old));
    let bytes = std::fs::metadata(new).map_or(0, |about| about.len() as usize);
    let read = |(path, config, values): (&Path, &Config, &Option<PathBuf>)| {
        context.members(path, files, config, values.as_ref())
    };
    let [olds, news] =
        both_sides([(old, &old_config, &sides.old_params), (new, &new_config, &sides.new_params)], bytes, read);
    let (mut olds, news) = (olds?, news?);
    // Two files are one stack, whatever they are called.
    if let ([old], [new], false) = (&mut olds[..], &news[..], old.is_dir()) {
        old.name.clone_from(&new.name);
    }
    Ok(paired(olds, news))
}
