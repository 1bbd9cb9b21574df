//! The one error type: a kind and a place for programs, and a message for a person.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::text::printable;

/// Why an update could not be analyzed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    location: Option<Location>,
    /// The first line says what is wrong. Later ones hold an excerpt or the next step.
    message: String,
}

/// What sort of trouble an [`Error`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// A file is not what it should be.
    Input,
    /// The input is past one of the documented limits.
    Limit,
    /// A later release wrote the file.
    Version,
    /// The arguments do not fit each other, or what they name.
    Usage,
    /// Git failed.
    Git,
    /// AWS refused a call, could not be reached, or could not make the change set.
    Aws,
    /// The forge refused a call or could not be reached.
    Forge,
    /// A signal came.
    Interrupted,
}

/// A place in a template.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Location {
    /// The file as it was named, or a description of a template that is no file.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
}

/// The result of anything that reads input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What sort of trouble it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file and the line, where the trouble has one.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            location: None,
            message: message.into(),
        }
    }

    /// Says what was being done when `cause` came.
    pub(crate) fn about(
        kind: ErrorKind,
        subject: impl fmt::Display,
        cause: impl fmt::Display,
    ) -> Self {
        Self::new(kind, format!("{subject}: {cause}"))
    }

    pub(crate) fn at(self, location: Location) -> Self {
        Self {
            location: Some(location),
            ..self
        }
    }

    /// The same kind and place in other words.
    pub(crate) fn reworded(self, reword: impl FnOnce(&str) -> String) -> Self {
        Self {
            message: reword(&self.message),
            ..self
        }
    }

    /// Puts what the error is about in front of it.
    pub(crate) fn within(self, subject: impl fmt::Display) -> Self {
        self.reworded(|message| format!("{subject}: {message}"))
    }

    /// The message without its excerpt or its next step.
    pub(crate) fn first_line(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.message.lines().map(printable).collect();
        out.write_str(&lines.join("\n  "))
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

/// Returns an error: `bail!(Usage, "no such stack: {name}")`.
macro_rules! bail {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::words::Error::new(
            $crate::words::ErrorKind::$kind,
            format!($($message)*),
        ))
    };
}
pub(crate) use bail;
