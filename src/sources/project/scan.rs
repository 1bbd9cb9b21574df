//! Tells templates from other files.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::reader::{EVERY_TEMPLATE, Filter, PARAMETER_ENDINGS};
use crate::config;
use crate::document::{Document, Entry, Files, SourceText, normalized};
use crate::template::{Parameters, Template};
use crate::words::{Error, ErrorKind, Result};

/// Folders that tools fill with copies of templates, or with other projects' ones.
const FOREIGN: [&str; 12] = [
    "node_modules",
    ".git",
    ".aws-sam",
    ".serverless",
    ".terraform",
    ".venv",
    ".tox",
    ".cache",
    ".cdk.staging",
    ".yarn",
    ".pnpm-store",
    ".build",
];

/// Links are followed, but for one that leads nowhere or in a circle.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut paths = Vec::new();
    for entry in walk.into_iter().filter_entry(is_own) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => paths.push(normalized(entry.path())),
            Err(cause) if !cause.path().is_some_and(Path::is_symlink) => {
                let subject = format!("cannot read {}", folder.display());
                return Err(Error::about(ErrorKind::Io, subject, cause));
            }
            _ => {}
        }
    }
    Ok(paths)
}

fn is_own(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(FOREIGN.contains(&&*name) || name.starts_with("asset."))
}

/// That includes one that is broken.
pub fn is_template_file(files: &dyn Files, path: &Path) -> bool {
    template_at(files, path, EVERY_TEMPLATE).is_some()
}

/// By its content, which a flat map of values does not show.
pub fn is_parameter_file(files: &dyn Files, path: &Path) -> bool {
    const SIGNS: [&str; 3] = ["ParameterKey", "template-file-path", "parameter_overrides"];

    if !has_ending(path, &["json", "yaml", "yml", "toml"]) {
        return false;
    }
    let bytes = files.glance(path).unwrap_or_default();
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let is_wrapped = text.contains("\"Parameters\"") && !text.contains("\"Type\"");
    let looks_like_one = is_wrapped || SIGNS.iter().any(|sign| text.contains(sign));
    looks_like_one && Parameters::read(files, path).is_ok()
}

/// Whether some command would take it as a project's configuration or parameters.
pub fn is_settings_file(files: &dyn Files, path: &Path) -> bool {
    path.ends_with(config::FILE_NAME)
        || has_parameter_ending(path)
        || is_parameter_file(files, path)
}

pub fn has_parameter_ending(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    PARAMETER_ENDINGS
        .iter()
        .any(|ending| name.ends_with(&format!(".{ending}")))
}

/// `None` for a file that is no template. An error for one that looks like one and is unreadable.
pub fn template_at(
    files: &dyn Files,
    path: &Path,
    is_wanted: Filter<'_>,
) -> Option<Result<Template>> {
    let is_named_like_one = has_ending(path, &["yaml", "yml", "json", "template", "cfn", "cform"]);
    let bytes = match files.glance(path) {
        Ok(bytes) => bytes,
        Err(cause) if rules_out_a_template(&cause) || !is_named_like_one => return None,
        Err(cause) => return Some(Err(SourceText::unreadable(&files.name(path), &cause))),
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if !text.contains("Resources") || !is_wanted(path, &text) {
        return None;
    }
    let source = SourceText::decode(files.name(path), &bytes);
    match source.and_then(|source| Document::parse(source.at(path))) {
        Ok(document) => is_template(&document).then(|| Template::new(document)),
        Err(error) if is_named_like_one => is_shaped_like_a_template(&text).then_some(Err(error)),
        // Under any other name it has to be a template but for its encoding.
        Err(error) => Document::from_text("", text)
            .is_ok_and(|document| is_template(&document))
            .then_some(Err(error)),
    }
}

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    endings
        .iter()
        .any(|ending| own.eq_ignore_ascii_case(ending))
}

/// A file past the limit is data: AWS takes no template over 1 MB.
fn rules_out_a_template(cause: &io::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, IsADirectory, NotFound};

    matches!(cause.kind(), FileTooLarge | NotFound | IsADirectory)
}

fn is_template(Document { root, .. }: &Document) -> bool {
    // An AppSpec file lists its Resources, where a template maps them.
    let is_empty_map = root
        .get("Resources")
        .is_some_and(|all| all.is_map() && all.entries().is_empty());
    root.get("AWSTemplateFormatVersion").is_some()
        || root.entries_of("Resources").iter().any(is_resource)
        || is_empty_map
}

fn is_resource(entry: &Entry) -> bool {
    entry.key.starts_with("Fn::")
        || entry
            .value
            .text_of("Type")
            .is_some_and(|kind| kind.contains("::"))
}

pub fn is_shaped_like_a_template(text: &str) -> bool {
    let as_yaml = text.lines().any(|line| line.starts_with("Resources"));
    let as_json = text.contains("\"Resources\"") && text.contains("::");
    as_yaml || as_json || text.contains("AWSTemplateFormatVersion")
}
