//! Limits on input. They lie well above AWS's own, and bound the time and memory of any run.

use std::fmt;

pub const FILE_BYTES: u64 = 16 << 20;
pub const DEPTH: u32 = 128;
pub const NODES: u32 = 1_000_000;
pub const TEXT_BYTES: u32 = 64 << 20;
pub const NESTED_STACKS: usize = 16;
/// Of one stack with its nested ones. AWS takes 500 in a template, and 2,500 in one operation.
pub const RESOURCES: usize = 10_000;

/// A limit that some input passes.
#[derive(Debug, Clone, Copy)]
pub enum Limit {
    Depth,
    Nodes,
    Text,
    NestedStacks,
    Resources,
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Depth => "nested deeper than the limit of 128 levels",
            Self::Nodes => "expands past the limit of 1,000,000 nodes",
            Self::Text => "expands past the limit of 64 MiB of text",
            Self::NestedStacks => "nested stacks go deeper than the limit of 16",
            Self::Resources => "the stack is past the limit of 10,000 resources",
        })
    }
}

/// How much room a tree takes once everything shared in it is written out.
#[derive(Debug, Clone, Copy, Default)]
pub struct Size {
    pub nodes: u32,
    pub bytes: u32,
    pub depth: u32,
}

impl Size {
    pub fn of_text(text: &str) -> Self {
        Self {
            nodes: 1,
            ..Self::of_bytes(text.len())
        }
    }

    pub fn of_bytes(count: usize) -> Self {
        Self {
            bytes: saturated(count),
            ..Self::default()
        }
    }

    pub fn of_nodes(count: usize) -> Self {
        Self {
            nodes: saturated(count),
            ..Self::default()
        }
    }

    pub fn of_depth(depth: u32) -> Self {
        Self {
            depth,
            ..Self::default()
        }
    }

    /// The size of a list or map with these children.
    pub fn around(children: impl Iterator<Item = Self>) -> Self {
        let inside = children.fold(Self::of_nodes(1), Self::plus);
        Self {
            depth: inside.depth + 1,
            ..inside
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(other.nodes),
            bytes: self.bytes.saturating_add(other.bytes),
            depth: self.depth.max(other.depth),
        }
    }

    pub fn check(self) -> Result<(), Limit> {
        if self.depth > DEPTH {
            Err(Limit::Depth)
        } else if self.nodes > NODES {
            Err(Limit::Nodes)
        } else if self.bytes > TEXT_BYTES {
            Err(Limit::Text)
        } else {
            Ok(())
        }
    }
}

fn saturated(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}
