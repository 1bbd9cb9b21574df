//! `AWS::Include` of local files. A remote one stays in the tree as the macro call that it is.

use std::path::PathBuf;

use super::Evaluator;
use crate::document::{Document, Node};
use crate::template::INCLUDE;
use crate::words::Result;

impl Evaluator<'_, '_> {
    pub(super) fn with_includes(&mut self, node: &Node) -> Result<Node> {
        let node = node.map_children(|child| self.with_includes(child))?;
        let Some(call) = node.entry("Fn::Transform") else {
            return Ok(node);
        };
        let Some(path) = self.included_file(&call.value) else {
            return Ok(node);
        };
        let snippet = Document::read(self.shared.side.files, &path)?.root;
        // Any text file is a YAML scalar, and a template must not be able to quote one in a report.
        if snippet.text().is_some() {
            return Err(self.error(&call.value, "the included file must hold a map or a list"));
        }
        self.spend(snippet.size, &call.value)?;

        let snippet = snippet.placed(&|_| call.value.span);
        if node.entries().len() == 1 {
            return Ok(snippet);
        }
        let siblings = node.entries().iter().filter(|entry| entry.key != call.key);
        Ok(Node::map(
            siblings.chain(snippet.entries()).cloned(),
            node.span,
        ))
    }

    fn included_file(&self, call: &Node) -> Option<PathBuf> {
        if call.text_of("Name") != Some(INCLUDE) {
            return None;
        }
        let path = self
            .template
            .neighbor(call.get("Parameters")?.text_of("Location")?)?;
        self.shared.side.files.is_file(&path).then_some(path)
    }
}
