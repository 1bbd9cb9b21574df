//! Writes a file whole or not at all, and never opens it to more readers than it had.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::cli::console::print;
use crate::words::{Error, ErrorKind, Result};

/// A file that exists keeps its owner and its mode.
pub fn write(path: &Path, text: &str) -> Result<()> {
    if is_standard_output(path) {
        return print(text);
    }
    let written = match path.metadata() {
        Ok(_) if is_stream(path) => append(path, text),
        Ok(existing) => replace(path, text, &existing),
        Err(_) => create(path, text),
    };
    written.map_err(|cause| cannot_write(path, cause))
}

/// Writes a new file that holds what `original` does, so no more people may read it.
pub fn write_copy(path: &Path, text: &str, original: &Path) -> Result<()> {
    create_like(path, text, original).map_err(|cause| cannot_write(path, cause))
}

fn cannot_write(path: &Path, cause: io::Error) -> Error {
    Error::about(
        ErrorKind::Io,
        format!("cannot write {}", path.display()),
        cause,
    )
}

/// A device, a pipe or an open descriptor, none of which can be swapped for a file.
pub(super) fn is_stream(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    !path.is_file()
        || descriptors
            .iter()
            .any(|descriptor| path.starts_with(descriptor))
}

fn is_standard_output(path: &Path) -> bool {
    path == "/dev/stdout" || path.is_file() && is_redirected_to(path).unwrap_or(false)
}

fn is_redirected_to(path: &Path) -> io::Result<bool> {
    Ok(Handle::from_path(path)? == Handle::stdout()?)
}

fn append(path: &Path, text: &str) -> io::Result<()> {
    File::options()
        .append(true)
        .open(path)?
        .write_all(text.as_bytes())
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    // Made as any new file is, with the mode that the umask gives.
    let draft = tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path))?;
    finish(draft, path, text)
}

fn create_like(path: &Path, text: &str, original: &Path) -> io::Result<()> {
    let draft = NamedTempFile::new_in(folder_of(path))?;
    // Under another group the same mode would let others in, so then the draft stays private.
    _ = take_access(draft.as_file(), &original.metadata()?);
    finish(draft, path, text)
}

fn replace(path: &Path, text: &str, existing: &Metadata) -> io::Result<()> {
    let path = path.canonicalize()?;
    let draft = NamedTempFile::new_in(folder_of(&path))?;
    match take_access(draft.as_file(), existing) {
        Ok(()) => finish(draft, &path, text),
        // Only root can give a file away, so another user's file is written in place.
        Err(_) => fs::write(&path, text),
    }
}

fn take_access(draft: &File, model: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(draft, Some(model.uid()), Some(model.gid()))?;
    }
    draft.set_permissions(model.permissions())
}

fn finish(mut draft: NamedTempFile, path: &Path, text: &str) -> io::Result<()> {
    draft.write_all(text.as_bytes())?;
    draft.persist(path)?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
