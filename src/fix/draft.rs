//! The files as they would be after the edits so far.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::TextEdit;
use crate::document::{Disk, Files};
use crate::template::Template;

const BOM: &str = "\u{feff}";

#[derive(Clone, Default)]
pub struct Draft {
    /// The new content of each edited file.
    pub files: BTreeMap<PathBuf, String>,
}

impl Files for Draft {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(path).map_or_else(|| Disk.read(path), |text| Ok(text.clone().into_bytes()))
    }

    fn is_file(&self, path: &Path) -> bool {
        Disk.is_file(path)
    }
}

impl Draft {
    fn text(&self, path: &Path) -> Result<String, String> {
        let bytes = self.read(path).map_err(|error| error.to_string())?;
        String::from_utf8(bytes).map_err(|_| format!("{} is not UTF-8", path.display()))
    }

    pub(super) fn template(&self, path: &Path) -> Result<Template, String> {
        self.text(path)?;
        Template::read(self, path).map_err(|error| error.first_line().to_owned())
    }

    /// A copy with the edits made. Every byte outside them stays.
    pub(super) fn with<'e>(&self, edits: impl Iterator<Item = &'e TextEdit>) -> Result<Self, String> {
        let (mut draft, mut edits) = (self.clone(), Vec::from_iter(edits));
        edits.sort_by_key(|edit| (&edit.path, edit.span.start));
        edits.dedup();
        for of_one_file in edits.chunk_by(|a, b| a.path == b.path) {
            let path = &of_one_file[0].path;
            let whole = self.text(path)?;
            // Offsets count from after a byte order mark.
            let text = whole.strip_prefix(BOM).unwrap_or(&whole);
            let (mut result, mut end) = (whole[..whole.len() - text.len()].to_owned(), 0);
            for edit in of_one_file {
                result += text.get(end..edit.span.start as usize).ok_or("two edits overlap")?;
                result += &edit.text;
                end = edit.span.end as usize;
            }
            draft.files.insert(path.clone(), result + text.get(end..).ok_or("the file has changed")?);
        }
        Ok(draft)
    }
}
