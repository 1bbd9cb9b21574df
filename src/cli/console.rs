//! Standard output and standard error.

use std::io::{self, Write};

use super::Status;
use crate::words::text::{printable, without_command};
use crate::words::{Error, ErrorKind, Result};

/// A reader that has seen enough and left is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::about(
            ErrorKind::Io,
            "cannot write the report",
            cause,
        )),
        _ => Ok(()),
    }
}

/// Writes to standard error, with no line that a CI runner would take for a command.
pub fn tell(text: &str) {
    for line in text.lines().map(printable) {
        _ = writeln!(io::stderr(), "{}", without_command(&line));
    }
}

/// A panic's message can quote a template, so only its place in the source is told.
pub fn keep_panics_discreet() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic
            .location()
            .map(ToString::to_string)
            .unwrap_or_default();
        tell(&format!(
            "error: a bug in cfnrisk at {place}; the update was not analyzed"
        ));
        std::process::exit(Status::NotAnalyzed as i32);
    }));
}

#[cfg(test)]
mod tests {
    const CHILD: &str = "CFNRISK_TEST_PANIC";

    /// The hook ends the process, so the test runs itself again for the panic.
    #[test]
    fn a_panic_tells_its_place_and_not_its_message() {
        if let Ok(secret) = std::env::var(CHILD) {
            super::keep_panics_discreet();
            panic!("cannot slice {secret}");
        }
        let child = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["a_panic_tells_its_place", "--nocapture"])
            .env(CHILD, "plum-lantern-42")
            .output()
            .unwrap();

        let told = String::from_utf8_lossy(&child.stderr);
        assert_eq!(child.status.code(), Some(2));
        assert!(told.contains("a bug in cfnrisk at src"), "{told}");
        assert!(!told.contains("plum-lantern"), "{told}");
    }
}
