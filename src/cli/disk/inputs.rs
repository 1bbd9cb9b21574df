//! Remembers which files were read, so that no output takes the place of one.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::is_same_file;

use crate::document::{Disk, Files, SourceText, read_limited};
use crate::sources::project::{is_settings_file, is_template_file};
use crate::words::{Result, bail};

/// The disk, for every file that the command takes as input.
pub static INPUTS: Inputs = Inputs(Mutex::new(BTreeSet::new()));

pub struct Inputs(Mutex<BTreeSet<PathBuf>>);

impl Inputs {
    fn paths(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps later outputs off a file.
    pub fn add(&self, path: &Path) {
        self.paths().insert(path.to_owned());
    }

    fn has(&self, path: &Path) -> bool {
        // Opening a pipe to compare it could block.
        self.paths()
            .iter()
            .any(|input| input.is_file() && is_same_file(input, path).unwrap_or(false))
    }
}

impl Files for Inputs {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.add(path);
        Disk.read(path)
    }

    fn glance(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        Disk.is_file(path)
    }
}

/// `-` is standard input.
pub fn read_file_or_stdin(path: &Path) -> Result<SourceText> {
    const NAME: &str = "<standard input>";

    if path != "-" {
        return SourceText::read(&INPUTS, path);
    }
    INPUTS.add(Path::new("/dev/stdin"));
    let bytes =
        read_limited(io::stdin(), 0).map_err(|cause| SourceText::unreadable(NAME, &cause))?;
    SourceText::decode(NAME, &bytes)
}

/// `flag` is the one that names the output.
pub fn check_may_replace(flag: &str, path: &Path) -> Result<()> {
    if !path.is_file() || super::write::is_stream(path) {
        return Ok(());
    }
    let what = if is_template_file(&Disk, path) {
        "a template"
    } else if INPUTS.has(path) {
        "a file that this command uses"
    } else if is_settings_file(&Disk, path) {
        "a file of parameters or settings"
    } else {
        return Ok(());
    };
    bail!(
        Usage,
        "{flag} would overwrite {}, which is {what}; name another file",
        path.display()
    )
}
