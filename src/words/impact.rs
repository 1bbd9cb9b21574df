//! What an update does to a resource. The comments become part of the report's JSON Schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What an update does to one resource, mildest first.
#[derive(
    Debug,
    Default,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Impact {
    /// It is created.
    Add,
    /// An existing resource joins the stack.
    Import,
    /// It changes in place, with no downtime.
    #[default]
    Update,
    /// It changes in place, with downtime.
    Interruption,
    /// Neither AWS's reply nor the database describes the change.
    Unknown,
    /// Whether it is replaced cannot be decided before the update runs.
    MayReplace,
    /// A new resource is created, and the old one goes.
    Replace,
    /// It leaves the stack.
    Remove,
}

impl Impact {
    /// The name that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Import => "import",
            Self::Update => "update",
            Self::Interruption => "interruption",
            Self::Unknown => "unknown",
            Self::MayReplace => "may-replace",
            Self::Replace => "replace",
            Self::Remove => "remove",
        }
    }

    pub(crate) fn replaces(self) -> bool {
        matches!(self, Self::MayReplace | Self::Replace)
    }

    /// Whether the old resource goes, or may.
    pub(crate) fn loses_old(self) -> bool {
        self >= Self::MayReplace
    }

    pub(crate) fn surely_loses_old(self) -> bool {
        self >= Self::Replace
    }
}

/// What becomes of an old resource, least protective first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fate {
    /// It is deleted.
    Deleted,
    /// The policy cannot be seen.
    Unknown,
    /// It is deleted after a final snapshot.
    Snapshotted,
    /// It stays, outside the stack.
    Retained,
}

impl Fate {
    /// Whether the data is known to outlive the update.
    pub(crate) fn keeps_data(self) -> bool {
        matches!(self, Self::Snapshotted | Self::Retained)
    }
}

/// How sure a rename is.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Confidence {
    /// The two resemble each other.
    Possible,
    /// The same dependents, or nearly the same values.
    Likely,
    /// The same properties, name or construct path.
    Certain,
}

impl Confidence {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Possible => "possible",
            Self::Likely => "likely",
            Self::Certain => "certain",
        }
    }
}
