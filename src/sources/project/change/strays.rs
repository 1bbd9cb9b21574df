//! The changed files that bear on some stack, and that no stack was found to use.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::ProjectChange;
use crate::change::{Doubt, Evaluated, Reason, Sides};
use crate::config;
use crate::document::{Files, Place, relative};
use crate::pipeline::Job;
use crate::sources::project::tools::sam;
use crate::sources::project::tools::serverless::package_of;
use crate::sources::project::tree::Tree;
use crate::sources::project::{git, scan};
use crate::template::Environment;
use crate::template::is_serverless_config;
use crate::value::Value;
use crate::words::Result;

impl ProjectChange<'_> {
    /// One job for each, so that none passes in silence.
    pub(super) fn strays(&self, used: &HashSet<PathBuf>) -> Vec<Result<Job>> {
        let mut jobs = Vec::new();
        for path in &self.versions.new.paths {
            let own = relative(path);
            if self.versions.is_changed(path) && !used.contains(&own) && self.is_in_scope(&own) {
                jobs.extend(self.why_stray(path).map(|reason| self.stray(path, reason)));
            }
        }
        for stack in &self.new.config.stacks {
            if let Some(path) = &stack.template
                && !self.new.files.is_file(path)
                && !self
                    .old
                    .config
                    .stacks
                    .iter()
                    .any(|old| old.is_written_like(stack))
            {
                let stack = stack.name.clone();
                jobs.push(self.stray(path, Reason::MissingTemplate { stack }));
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
        if sam::is_samconfig(path) && self.are_templates_excluded(path) {
            return None;
        }
        if is_serverless_config(path) {
            let package = package_of(path);
            let is_stale = files.is_file(&package) && !self.versions.is_changed(&package);
            return is_stale.then_some(Reason::StalePackage);
        }
        let is_stray = scan::is_parameter_file(files, path)
            && self.is_edited(path)
            && !sam::is_for_local_runs(files, path, &self.versions.new.paths);
        is_stray.then_some(Reason::StrayParameterFile)
    }

    fn are_templates_excluded(&self, samconfig: &Path) -> bool {
        let exclusions = self.settings.exclusions();
        let by_template = sam::deployments(self.new.files, [&samconfig.to_owned()]);
        !by_template.is_empty()
            && by_template
                .keys()
                .all(|template| exclusions.cover(template))
    }

    /// As against one that is added, or only moved.
    fn is_edited(&self, path: &Path) -> bool {
        let before = self.old.files.glance(&self.versions.path_before(path));
        before.is_ok_and(|before| self.new.files.glance(path).is_ok_and(|now| now != before))
    }

    fn stray(&self, path: &Path, reason: Reason) -> Result<Job> {
        let content = match &reason {
            Reason::ChangedSubmodule => {
                git(&["-C", &path.to_string_lossy(), "rev-parse", "HEAD"]).ok()
            }
            _ => self
                .new
                .files
                .glance(path)
                .ok()
                .map(|bytes| String::from_utf8_lossy(&bytes).into()),
        };
        job_for(&self.versions.new.name_of(path), reason, content)
    }
}

/// An acknowledgement is for this `content`, and not for every later edit.
pub(super) fn job_for(name: &str, reason: Reason, content: Option<String>) -> Result<Job> {
    let doubt = Doubt::of_part(&name.into(), &Place::default(), reason);
    let evaluated = Evaluated {
        doubts: vec![doubt.with_evidence(content.map(Value::text))],
        ..Sides::without_templates(name, Environment::default()).into()
    };
    Ok(evaluated.predict()?.into())
}

fn holds_template(files: &dyn Files, folder: &Path) -> bool {
    let mut paths = Tree::of_folder(folder)
        .into_iter()
        .flat_map(|tree| tree.paths);
    paths.any(|path| scan::is_template_file(files, &path))
}
