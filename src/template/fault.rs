//! What CloudFormation will refuse in a template.

use std::fmt;

use smol_str::SmolStr;

use crate::document::Place;
use crate::value::Value;
use crate::words::LogicalId;

#[derive(Debug, Clone)]
pub struct Fault {
    /// The resource or output that has it.
    pub id: LogicalId,
    pub flaw: Flaw,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Flaw {
    UndefinedCondition(SmolStr),
    /// The mapping's name and both keys.
    MissingMappingEntry(Box<[Value; 3]>),
    DanglingReference(LogicalId),
    /// The first resource stands again at the end.
    Cycle(Vec<LogicalId>),
    /// From a saved review, which holds only the words.
    Recorded {
        message: String,
        aws_error: String,
    },
}

impl Flaw {
    pub fn aws_error(&self) -> &str {
        match self {
            Self::UndefinedCondition(_) => "Unresolved dependencies",
            Self::MissingMappingEntry(_) => "Template error: Unable to get mapping",
            Self::DanglingReference(_) => "Template format error: Unresolved resource dependencies",
            Self::Cycle(_) => "Circular dependency between resources",
            Self::Recorded { aws_error, .. } => aws_error,
        }
    }
}

/// These words go into stored fingerprints, so they cannot change.
impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UndefinedCondition(name) => write!(out, "the condition {name} is not defined"),
            Self::MissingMappingEntry(keys) => {
                let [mapping, first, second] = &**keys;
                write!(out, "the mapping {mapping} has no entry {first}.{second}")
            }
            Self::DanglingReference(id) => {
                write!(out, "it refers to {id}, which the stack does not have")
            }
            Self::Cycle(ids) => {
                let ids: Vec<_> = ids.iter().map(LogicalId::as_str).collect();
                write!(out, "these resources form a cycle: {}", ids.join(" -> "))
            }
            Self::Recorded { message, .. } => out.write_str(message),
        }
    }
}
