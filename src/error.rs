//! The one error type: a message for a person, with the next step where there is one.

use std::fmt;

use crate::text::printable;

/// Why an update could not be analyzed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

/// The result of anything that reads input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(crate) fn text(&self) -> &str {
        &self.0
    }

    /// The message without its excerpt or its next step.
    pub(crate) fn first_line(&self) -> &str {
        self.0.lines().next().unwrap_or_default()
    }

    /// Says what was being read when the error came.
    pub(crate) fn about(subject: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self(format!("{subject}: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.lines().map(printable).collect::<Vec<_>>().join("\n  "))
    }
}

impl std::error::Error for Error {}

macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::error::Error::new(format!($($message)*))) };
}
pub(crate) use bail;
