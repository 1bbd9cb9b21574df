//! `cfnrisk fix`.

use std::path::{Path, PathBuf};

use super::Status;
use super::inputs::{Context, Sides};
use super::output::{print, tell};
use crate::change::Update;
use crate::config::Settings;
use crate::document::{Files, write_atomically};
use crate::error::{Result, bail};
use crate::fix::{Draft, Fixer, refactor_files, stack_policy, unified};

#[derive(clap::Args)]
pub struct Args {
    /// OLD and NEW for an update, or one template for an audit's findings
    #[arg(value_name = "TEMPLATE", required = true, num_args = 1..=2)]
    paths: Vec<PathBuf>,
    /// Apply the edits
    #[arg(long)]
    write: bool,
    /// Also undo this rename, which is only possible
    #[arg(long, value_name = "ID")]
    rename: Vec<String>,
    /// Keep the renames, and give the mapping files for a stack refactor and for cdk refactor
    #[arg(long, conflicts_with = "rename")]
    keep_renames: bool,
    /// Print a stack policy that denies replacing and deleting the resources that hold data
    #[arg(long, conflicts_with_all = ["write", "keep_renames", "rename"])]
    stack_policy: bool,
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    context: Context,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let settings = self.context.settings()?;
        let paths = if self.stack_policy { &self.paths[..1] } else { &self.paths[..] };
        let load = |files: &dyn Files| self.update(paths, files, &settings);
        let mut fixer =
            Fixer { load: &load, settings: &settings, draft: Draft::default(), done: Vec::new(), left: Vec::new() };
        let before = fixer.state()?;
        if self.stack_policy {
            return print(&stack_policy(&before)).map(|()| Status::Fine);
        }
        let mut files = Vec::new();
        if self.keep_renames {
            if before.report.renames.is_empty() {
                bail!("there is no rename to keep; `cfnrisk diff` lists them");
            }
            let (mappings, remarks) = refactor_files(&before);
            files.extend(mappings.map(|(name, text)| (None, PathBuf::from(name), text)));
            fixer.left.extend(remarks.into_iter().map(|remark| format!("refactoring: {remark}")));
        } else {
            fixer.run(&before, &self.rename)?;
        }
        let is_deployed = |path: &Path| {
            paths.len() == 2 && before.update.old.resources.values().any(|old| old.place.path() == Some(path))
        };
        for (path, text) in &fixer.draft.files {
            // The old template is a record of what is deployed, so its edits go to a new file.
            let target = if is_deployed(path) { first_step_path(path) } else { path.clone() };
            if target != *path {
                fixer.left.push(format!(
                    "deploy {} first, which is {} with these policies, and the new template only after that",
                    target.display(),
                    path.display()
                ));
            }
            files.push((Some(path), target, text.clone()));
        }
        files.retain(|(_, target, text)| !std::fs::read(target).is_ok_and(|bytes| bytes == text.as_bytes()));
        if let Some((_, target, _)) =
            files.iter().find(|(origin, target, _)| self.write && *origin != Some(target) && target.exists())
        {
            bail!("{} exists with other content, and nothing was written; move it away first", target.display());
        }
        for (origin, target, text) in &files {
            let original = origin.and_then(|path| std::fs::read_to_string(path).ok()).unwrap_or_default();
            let names =
                [origin.map_or("/dev/null".into(), |_| target.display().to_string()), target.display().to_string()];
            let (diff, is_blanked) = unified([&names[0], &names[1]], [&original, text], &before.update);
            print(&diff)?;
            if self.write {
                write_atomically(target, text.as_bytes())?;
            } else if origin.is_some_and(|origin| origin != target) {
                tell(&format!(
                    "{} starts as a copy, so apply this diff with --write and not with patch.",
                    target.display()
                ));
            } else if is_blanked {
                tell("Secrets in this diff are blanked, so apply it with --write and not with patch.");
            }
        }
        fixer
            .done
            .iter()
            .filter(|_| !files.is_empty())
            .for_each(|done| tell(&format!("{}: {done}", if self.write { "done" } else { "would" })));
        fixer.left.iter().for_each(|left| tell(&format!("left to you: {left}")));
        if !self.keep_renames {
            let remaining = fixer.state()?.report;
            let start = if files.is_empty() { "Nothing to edit. The" } else { "With these edits the" };
            tell(&format!("{start} verdict is {}: {}.", remaining.verdict.name(), remaining.summary));
        }
        Ok(Status::Fine)
    }

    fn update(&self, paths: &[PathBuf], files: &dyn Files, settings: &Settings) -> Result<Update> {
        let several = |count: usize| {
            if count == 1 {
                Ok(())
            } else {
                bail!("fix works on one stack, and these paths hold {count}; name a template, or pass --stack-name")
            }
        };
        if let [old, new] = paths {
            let mut comparisons =
                super::diff::comparisons([old, new], files, &self.context, &self.sides, &settings.config)?;
            several(comparisons.len())?;
            return comparisons.remove(0)?.predict();
        }
        let mut members = self.context.members(&paths[0], files, &settings.config, None)?;
        several(members.len())?;
        super::audit::audited(members.remove(0))
    }
}

/// `app.yaml` gives `app.first-step.yaml`.
fn first_step_path(path: &Path) -> PathBuf {
    path.with_extension(format!("first-step.{}", path.extension().unwrap_or("template".as_ref()).display()))
}
