//! What a value was made from.

use std::fmt;

use smol_str::SmolStr;

use crate::words::LogicalId;

/// An input of a template. Sorted from last to first, the ones that a user sets come first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Condition(LogicalId),
    MappingEntry {
        mapping: LogicalId,
        /// Both keys, joined by a dot.
        keys: SmolStr,
    },
    Parameter(LogicalId),
}

impl Origin {
    /// The ID of the condition, the mapping or the parameter.
    pub fn id(&self) -> &LogicalId {
        match self {
            Self::Condition(id) | Self::Parameter(id) => id,
            Self::MappingEntry { mapping, .. } => mapping,
        }
    }

    pub fn as_parameter(&self) -> Option<&LogicalId> {
        match self {
            Self::Parameter(id) => Some(id),
            _ => None,
        }
    }

    pub fn is_condition(&self) -> bool {
        matches!(self, Self::Condition(_))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Condition(id) => write!(out, "condition {id}"),
            Self::MappingEntry { mapping, keys } => write!(out, "mapping {mapping}.{keys}"),
            Self::Parameter(id) => write!(out, "parameter {id}"),
        }
    }
}
