//! Where files come from: the disk, or a git revision.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::limits;

pub trait Files: Sync {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    fn is_file(&self, path: &Path) -> bool;

    /// What messages call the file.
    fn name(&self, path: &Path) -> String {
        path.display().to_string()
    }
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        read_limited(file, length)
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }
}

/// Reads to the end, and refuses more than the limit. `expected` is the length, or 0 where that is not known.
pub fn read_limited(reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let within_limit = |length| match length <= limits::FILE_BYTES {
        true => Ok(()),
        false => Err(io::Error::new(io::ErrorKind::FileTooLarge, "larger than the limit of 16 MiB a file")),
    };
    within_limit(expected)?;
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    reader.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    within_limit(bytes.len() as u64)?;
    Ok(bytes)
}

/// Leaves either the old content or all of the new, also when the disk fills up.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            // A device or a pipe cannot be swapped for a file.
            return std::fs::write(path, content);
        }
        let target = if existing.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
        let folder = target.parent().unwrap_or(&target);
        let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        if let Some(metadata) = existing {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.write_all(content)?;
        draft.persist(&target)?;
        Ok(())
    };
    write().map_err(|error| Error::about(format!("cannot write {}", path.display()), error))
}

/// Drops `.` and folds `..` without looking at the disk, so that one file has one name.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            _ => result.push(part),
        }
    }
    result
}

pub fn absolute(path: &Path) -> PathBuf {
    normalized(&std::env::current_dir().unwrap_or_default().join(path))
}

/// The shortest path from the working directory.
pub fn relative(path: &Path) -> PathBuf {
    let path = normalized(path);
    if path.is_relative() && !path.starts_with("..") {
        return path;
    }
    let (here, path) = (absolute(Path::new("")), absolute(&path));
    let mut ways = here
        .ancestors()
        .enumerate()
        .filter_map(|(levels, folder)| Some(Path::new(&"../".repeat(levels)).join(path.strip_prefix(folder).ok()?)));
    ways.next().unwrap_or_else(|| path.clone())
}
