//! Limits on input. They lie well above AWS's own, and bound the time and memory that any file can take.

pub const FILE_BYTES: u64 = 16 << 20;
pub const DEPTH: u32 = 128;
pub const NODES: u32 = 1_000_000;
pub const TEXT_BYTES: u32 = 64 << 20;
pub const NESTED_STACKS: usize = 16;

/// How much room a tree takes once everything shared in it is written out.
#[derive(Debug, Clone, Copy, Default)]
pub struct Size {
    pub nodes: u32,
    pub bytes: u32,
    pub depth: u32,
}

impl Size {
    pub const TOO_DEEP: &str = "nested deeper than the limit of 128 levels";

    pub fn of_text(text: &str) -> Self {
        Self { nodes: 1, bytes: u32::try_from(text.len()).unwrap_or(u32::MAX), depth: 0 }
    }

    pub fn of_nodes(count: usize) -> Self {
        Self { nodes: u32::try_from(count).unwrap_or(u32::MAX), ..Self::default() }
    }

    /// The size of a list or map with these children.
    pub fn around(children: impl Iterator<Item = Self>) -> Self {
        let inside = children.fold(Self::of_text(""), Self::plus);
        Self { depth: inside.depth + 1, ..inside }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(other.nodes),
            bytes: self.bytes.saturating_add(other.bytes),
            depth: self.depth.max(other.depth),
        }
    }

    /// The error names the limit that is passed.
    pub fn check(self) -> Result<(), &'static str> {
        match self {
            Self { depth, .. } if depth > DEPTH => Err(Self::TOO_DEEP),
            Self { nodes, .. } if nodes > NODES => Err("expands past the limit of 1,000,000 nodes"),
            Self { bytes, .. } if bytes > TEXT_BYTES => Err("expands past the limit of 64 MiB of text"),
            _ => Ok(()),
        }
    }
}
