//! The changed files that bear on some stack, and that no stack was found to use.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::{ProjectChange, scan};
use crate::change::{Doubt, Evaluated, Reason, Sides};
use crate::config;
use crate::document::{Files, Place};
use crate::pipeline::Job;
use crate::template::Environment;
use crate::value::Value;
use crate::words::Result;

impl ProjectChange<'_> {
    /// One job for each, so that none passes in silence.
    pub(super) fn strays(&self, used: &HashSet<PathBuf>) -> Vec<Result<Job>> {
        let mut jobs = Vec::new();
        for path in self
            .base
            .present
            .iter()
            .filter(|path| !used.contains(*path))
        {
            if self.base.is_changed(path) && self.is_in_scope(path) {
                jobs.extend(self.why_stray(path).map(|reason| self.job(path, reason)));
            }
        }
        for stack in &self.new.config.stacks {
            if let Some(path) = &stack.template
                && !self.new.files.is_file(path)
                && !self.old.config.stacks.contains(stack)
            {
                jobs.push(self.job(
                    path,
                    Reason::MissingTemplate {
                        stack: stack.name.clone(),
                    },
                ));
            }
        }
        jobs
    }

    fn why_stray(&self, path: &Path) -> Option<Reason> {
        let files = self.new.files;
        if path.is_dir() {
            let is_submodule = !path.is_symlink();
            return (is_submodule && holds_template(files, path))
                .then_some(Reason::ChangedSubmodule);
        }
        if path.ends_with(config::FILE_NAME) {
            return Some(Reason::StrayConfig);
        }
        let is_edited = self.old.files.is_file(path) || self.base.is_edited_while_moved(path);
        (is_edited && scan::is_parameter_file(files, path)).then_some(Reason::StrayParameterFile)
    }

    fn job(&self, path: &Path, reason: Reason) -> Result<Job> {
        let name = path.display().to_string();
        // An acknowledgement is for this content, and not for every later edit.
        let content = match &reason {
            Reason::ChangedSubmodule => super::git(&["-C", &name, "rev-parse", "HEAD"]).ok(),
            Reason::StrayConfig | Reason::StrayParameterFile => self
                .new
                .files
                .glance(path)
                .ok()
                .map(|bytes| String::from_utf8_lossy(&bytes).into()),
            _ => None,
        };
        let doubt = Doubt::of_part(&name.as_str().into(), &Place::default(), reason);
        let doubts = vec![doubt.with_evidence(content.map(Value::text))];
        let sides = Sides::without_templates(&name, Environment::default());
        Ok(Evaluated {
            doubts,
            ..sides.into()
        }
        .predict()?
        .into())
    }
}

fn holds_template(files: &dyn Files, folder: &Path) -> bool {
    let paths = scan::files_below(folder).unwrap_or_default();
    paths.iter().any(|path| scan::is_template_file(files, path))
}
