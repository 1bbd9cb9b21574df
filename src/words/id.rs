//! Logical IDs, which know the nested stack that they are in.

use std::borrow::Borrow;
use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, format_smolstr};

const SEPARATOR: char = '/';

/// The name of a resource, an output or a parameter. In a nested stack it reads `Stack/Name`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LogicalId(SmolStr);

impl LogicalId {
    /// The ID of `name` inside a nested stack, or in the root stack for `None`.
    pub fn inside(stack: Option<&Self>, name: &str) -> Self {
        match stack {
            Some(stack) => Self(format_smolstr!("{stack}{SEPARATOR}{name}")),
            None => Self(name.into()),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The ID as its own template writes it.
    pub fn local(&self) -> &str {
        self.0.rsplit(SEPARATOR).next().unwrap_or_default()
    }

    pub fn is_nested(&self) -> bool {
        self.0.contains(SEPARATOR)
    }

    /// The nested stack that holds it.
    pub fn parent(&self) -> Option<Self> {
        self.ancestors().next_back()
    }

    /// The nested stacks around it, outermost first.
    pub fn ancestors(&self) -> impl DoubleEndedIterator<Item = Self> {
        let ends = self.0.match_indices(SEPARATOR);
        ends.map(|(end, _)| Self::from(&self.0[..end]))
    }

    /// The resource of the root template that it is, or is in.
    pub fn outermost(&self) -> Self {
        self.ancestors().next().unwrap_or_else(|| self.clone())
    }

    /// Whether it is `other`, or lies inside it at any depth.
    pub fn is_within(&self, other: &Self) -> bool {
        let rest = self.0.strip_prefix(other.as_str());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATOR))
    }
}

impl From<&str> for LogicalId {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}

impl Borrow<str> for LogicalId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for LogicalId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
