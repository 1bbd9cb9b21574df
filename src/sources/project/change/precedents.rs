//! A new stack is often made of templates that the project has, whose rights are not news.

use std::io;
use std::path::{Path, PathBuf};

use super::ProjectChange;
use crate::document::Files;
use crate::sources::project::ProjectVersions;
use crate::sources::project::pairing::Pair;
use crate::sources::project::scan::{EVERY_TEMPLATE, TemplateFile};
use crate::template::{Side, Stack};

impl ProjectChange<'_> {
    /// A new stack, made of the old versions of its templates or of those most like them.
    pub(super) fn precedent_of(&self, pair: &Pair<'_>) -> Option<Stack> {
        let Pair::Creation(new) = pair else {
            return None;
        };
        let side = new.side.as_ref().ok()?;
        let originals = Originals {
            versions: &self.versions,
            old_files: self.old.files,
        };
        let original = TemplateFile::at(&originals, &new.path, EVERY_TEMPLATE);
        let original = original.and_then(|file| file.template.ok());
        let is_root_new = original.is_none();
        let template = original.unwrap_or_else(|| side.template.clone());
        let earlier = Side {
            files: &originals,
            ..Side::new(template, side.parameters.clone())
        };
        let mut stack = earlier.evaluate(&new.environment).ok()?;
        if is_root_new {
            stack.resources.retain(|id, _| id.is_nested());
        }
        Some(stack)
    }
}

/// The old version's files, under the paths of those that they have become.
struct Originals<'a> {
    versions: &'a ProjectVersions<'a>,
    old_files: &'a dyn Files,
}

impl Originals<'_> {
    fn path_of(&self, new: &Path) -> Option<PathBuf> {
        self.versions.original_of(new, self.old_files)
    }
}

impl Files for Originals<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let original = self.path_of(path).ok_or(io::ErrorKind::NotFound)?;
        self.old_files.read(&original)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.path_of(path).is_some()
    }
}
