//! What a rename rests on.

use std::fmt;

use crate::words::Confidence;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Evidence {
    IdenticalWithDependents,
    Identical,
    SameKey,
    SameConstructPath,
    SameDependents,
    SameIdInOtherStack,
    /// Equal while each unpaired target of a reference stood only for its type.
    SameButForReferences,
    /// The percentage of values that agree.
    Similar(usize),
    /// Nothing tells the two apart from other look-alikes.
    IdenticalToOthers,
    NoProperties,
    /// For resources whose properties cannot be seen.
    SimilarId,
}

impl Evidence {
    pub fn confidence(self) -> Confidence {
        match self {
            Self::IdenticalWithDependents
            | Self::Identical
            | Self::SameKey
            | Self::SameConstructPath => Confidence::Certain,
            Self::SameDependents
            | Self::SameIdInOtherStack
            | Self::SameButForReferences
            | Self::Similar(80..) => Confidence::Likely,
            Self::Similar(_) | Self::IdenticalToOthers | Self::NoProperties | Self::SimilarId => {
                Confidence::Possible
            }
        }
    }

    /// Whether nothing but the ID changes.
    pub fn is_unedited(self) -> bool {
        matches!(
            self,
            Self::IdenticalWithDependents
                | Self::Identical
                | Self::IdenticalToOthers
                | Self::NoProperties
        )
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::IdenticalWithDependents => "identical properties and the same dependents",
            Self::Identical => "identical properties",
            Self::SameKey => "the same name or key",
            Self::SameConstructPath => "the same construct path",
            Self::SameDependents => "the same dependents",
            Self::SameIdInOtherStack => "the same logical ID in another stack",
            Self::SameButForReferences => "the same properties, but for references",
            Self::Similar(percent) => return write!(out, "{percent}% of their values agree"),
            Self::IdenticalToOthers => "identical properties, which others share",
            Self::NoProperties => "the same type, and no properties",
            Self::SimilarId => "the same type and a similar ID; the reply shows no properties",
        })
    }
}
