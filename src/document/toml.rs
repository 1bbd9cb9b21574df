//! TOML, as a typed value or as the tree.

use serde::de::DeserializeOwned;

use super::{Document, Entry, Node, SourceText, Span};
use crate::words::Result;

impl SourceText {
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let at = error.span().unwrap_or_default().start as u32;
            self.error(at, without_quoted_value(error.message()))
        })
    }
}

/// serde quotes a value of the wrong type, which may be a secret.
fn without_quoted_value(message: &str) -> String {
    let about_type = message.strip_prefix("invalid type");
    match about_type.and_then(|rest| rest.rsplit_once(", expected")) {
        Some((_, wanted)) => format!("expected{wanted}"),
        None => message.to_owned(),
    }
}

impl Document {
    /// The tree has no positions, since the TOML library gives none for untyped values.
    pub fn from_toml(source: SourceText) -> Result<Self> {
        let table = toml::Value::Table(source.toml()?);
        Ok(Self {
            root: node_of(&table),
            source: source.into(),
            warnings: Vec::new(),
        })
    }
}

fn node_of(value: &toml::Value) -> Node {
    let span = Span::default();
    match value {
        toml::Value::Table(table) => {
            let entries = table
                .iter()
                .map(|(key, value)| Entry::new(key, node_of(value)));
            Node::map(entries, span)
        }
        toml::Value::Array(items) => Node::list(items.iter().map(node_of), span),
        toml::Value::String(text) => Node::quoted(text, span),
        other => Node::quoted(other.to_string(), span),
    }
}
