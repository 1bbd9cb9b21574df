//! Tells templates from other files.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::document::{Document, Files, Source, normalized};
use crate::error::{Error, Result};
use crate::template::Template;

pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name.starts_with("asset.") || name == "node_modules")
    };
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_own) {
        let entry = entry.map_err(|error| Error::about(format!("cannot read {}", folder.display()), error))?;
        if entry.file_type().is_file() || entry.path_is_symlink() && entry.path().is_file() {
            paths.push(normalized(entry.path()));
        }
    }
    Ok(paths)
}

/// `None` for a file that is no template. One that is named and shaped like a template but cannot be read is an error.
pub fn template_at(
    files: &dyn Files,
    path: &Path,
    is_wanted: &dyn Fn(&Path, &str) -> bool,
) -> Option<Result<Template>> {
    const ENDINGS: [&str; 6] = ["yaml", "yml", "json", "template", "cfn", "cform"];
    let is_named_like_one =
        path.extension().is_some_and(|own| ENDINGS.iter().any(|ending| own.eq_ignore_ascii_case(ending)));
    let bytes = match files.read(path) {
        Ok(bytes) => bytes,
        // A file of that size is data: AWS takes no template over 1 MB.
        Err(error)
            if matches!(error.kind(), ErrorKind::FileTooLarge | ErrorKind::NotFound | ErrorKind::IsADirectory) =>
        {
            return None;
        }
        Err(error) => {
            return is_named_like_one.then(|| Err(Error::about(format!("cannot read {}", files.name(path)), error)));
        }
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if !text.contains("Resources") || !is_wanted(path, &text) {
        return None;
    }
    match Source::decode(files.name(path), &bytes).and_then(|source| Document::parse(source.at(path))) {
        Ok(document) => is_template(&document).then(|| Template::new(document)),
        Err(error) => (is_named_like_one && is_shaped_like_one(&text)).then_some(Err(error)),
    }
}

fn is_template(document: &Document) -> bool {
    let is_resource = |entry: &crate::document::Entry| {
        entry.key.starts_with("Fn::") || entry.value.text_of("Type").is_some_and(|kind| kind.contains("::"))
    };
    let root = &document.root;
    // An AppSpec file lists its Resources, where a template maps them.
    root.get("AWSTemplateFormatVersion").is_some()
        || root.entries_of("Resources").iter().any(is_resource)
        || root.get("Resources").is_some_and(|all| all.is_map() && all.entries().is_empty())
}

fn is_shaped_like_one(text: &str) -> bool {
    let has_section = text.lines().any(|line| line.starts_with("Resources"));
    has_section || text.contains("AWSTemplateFormatVersion") || text.contains("\"Resources\"") && text.contains("::")
}
