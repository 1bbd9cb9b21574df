//! `AWS::Include` of local files. A remote one stays in the tree as the macro call that it is.

use super::evaluate::Evaluator;
use crate::document::{Document, Node};
use crate::error::Result;

impl Evaluator<'_, '_> {
    pub(super) fn with_includes(&mut self, node: &Node) -> Result<Node> {
        let node = node.map_children(|child| self.with_includes(child))?;
        let Some(call) = node.entry("Fn::Transform") else { return Ok(node) };
        let Some(snippet) = self.snippet(&call.value)? else { return Ok(node) };
        if node.entries().len() == 1 {
            return Ok(snippet);
        }
        let siblings = node.entries().iter().filter(|entry| entry.key != call.key);
        Ok(Node::map(siblings.chain(snippet.entries()).cloned(), node.span))
    }

    fn snippet(&mut self, call: &Node) -> Result<Option<Node>> {
        let files = self.run.context.files;
        let location = call.get("Parameters").and_then(|parameters| parameters.text_of("Location"));
        let path = location
            .filter(|_| call.text_of("Name") == Some("AWS::Include"))
            .and_then(|path| self.template.neighbor(path));
        let Some(path) = path.filter(|path| files.is_file(path)) else { return Ok(None) };
        let snippet = Document::read(files, &path)?.root;
        // Any text file is a YAML scalar, and a template must not be able to quote one into a report.
        if snippet.text().is_some() {
            return Err(self.error(call, "the included file must hold a map or a list"));
        }
        self.spend(snippet.size, call)?;
        Ok(Some(snippet.placed(call.span, |_| true)))
    }
}
