//! JSON and YAML files as one tree that keeps source positions and each scalar's text.

mod deserialize;
mod files;
mod json;
mod node;
mod source;
mod yaml;

use std::path::Path;
use std::sync::Arc;

pub use files::{Disk, Files, absolute, normalized, read_limited, relative, write_atomically};
pub(crate) use node::object;
pub use node::{Entry, IntoNode, Kind, Node, Span};
pub use source::Source;

use crate::error::Result;

/// A parsed file.
#[derive(Debug, Clone)]
pub struct Document {
    pub source: Arc<Source>,
    pub root: Node,
    /// Keys written twice. CloudFormation takes the last one, and so does the tree.
    pub warnings: Vec<String>,
}

impl Document {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        Self::parse(Source::read(files, path)?)
    }

    pub fn parse(source: Source) -> Result<Self> {
        let mut shadowed = Vec::new();
        let root = match source.is_json() {
            true => json::parse(&source, &mut shadowed)?,
            false => yaml::parse(&source, &mut shadowed)?,
        };
        let warn = |entry: &Entry| {
            let line = source.line(entry.key_span.start);
            format!("{}:{line}: this key is written again further down, and only the last one counts", source.name)
        };
        let warnings = shadowed.iter().take(20).map(warn).collect();
        Ok(Self { source: Arc::new(source), root, warnings })
    }

    pub fn from_text(name: impl Into<String>, text: impl Into<String>) -> Result<Self> {
        Self::parse(Source::new(name, text))
    }

    /// Reads the tree as `T`. `expected` names what the file should have been.
    pub fn deserialize<T: serde::de::DeserializeOwned>(&self, expected: &str) -> Result<T> {
        T::deserialize(&self.root).map_err(|fault| {
            self.source.error(fault.at.unwrap_or(self.root.span.start), format!("not {expected}: {fault}"))
        })
    }
}
