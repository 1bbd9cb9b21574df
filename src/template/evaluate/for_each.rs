//! `Fn::ForEach` of `AWS::LanguageExtensions`.

use super::Evaluator;
use crate::document::{Entry, Kind, Node};
use crate::value::Value;
use crate::words::Result;
use crate::words::limits::Size;
use crate::words::text::alphanumeric;

pub const LOOP_PREFIX: &str = "Fn::ForEach::";

/// The keys below which text may hold the loop's variable. Any key may.
const TAKE_VARIABLES: [&str; 5] = ["Fn::Sub", "Ref", "Fn::GetAtt", "DependsOn", "Condition"];

/// One turn of a loop.
#[derive(Clone, Copy)]
struct Turn<'a> {
    variable: &'a str,
    item: &'a str,
}

impl Evaluator<'_, '_> {
    pub(super) fn with_loops_unrolled(&mut self, node: &Node) -> Result<Node> {
        if !node.is_map() {
            return node.map_children(|child| self.with_loops_unrolled(child));
        }
        let mut entries = Vec::new();
        for entry in node.entries() {
            if entry.key.starts_with(LOOP_PREFIX) {
                entries.extend(self.unroll(entry)?);
            } else {
                entries.push(entry.with(self.with_loops_unrolled(&entry.value)?));
            }
        }
        Ok(Node::map(entries, node.span))
    }

    fn unroll(&mut self, entry: &Entry) -> Result<Vec<Entry>> {
        let [variable, collection, body] = entry.value.items() else {
            return Err(self.error(&entry.value, "Fn::ForEach takes a name, a list and a map"));
        };
        let collection = self.value(collection)?;
        let Some(items) = usable_items(&collection) else {
            self.unexpanded_loop(entry, collection, body)?;
            return Ok(Vec::new());
        };
        let variable = variable.text().unwrap_or_default();
        let mut entries = Vec::new();
        for item in items {
            let copy = self.bound(body, Turn { variable, item }, "")?;
            entries.extend_from_slice(self.with_loops_unrolled(&copy)?.entries());
        }
        Ok(entries)
    }

    /// A copy of the node, which stands below `key`, with the item in place of the variable.
    fn bound(&mut self, node: &Node, turn: Turn<'_>, key: &str) -> Result<Node> {
        self.spend(Size::of_nodes(1), node)?;
        match (&node.kind, node.call()) {
            (_, Some(("Ref", target))) if target.text() == Some(turn.variable) => {
                Ok(Node::quoted(turn.item, node.span))
            }
            (Kind::Quoted(text) | Kind::Bare(text), _) if TAKE_VARIABLES.contains(&key) => {
                Ok(Node::quoted(self.filled(text, turn, node)?, node.span))
            }
            (Kind::Map(entries), _) => {
                let mut copies = Vec::new();
                for entry in entries.iter() {
                    let value = self.bound(&entry.value, turn, &entry.key)?;
                    let key = self.filled(&entry.key, turn, node)?.into();
                    copies.push(Entry {
                        key,
                        ..entry.with(value)
                    });
                }
                Ok(Node::map(copies, node.span))
            }
            _ => node.map_children(|child| self.bound(child, turn, key)),
        }
    }

    fn filled(
        &mut self,
        text: &str,
        Turn { variable, item }: Turn<'_>,
        node: &Node,
    ) -> Result<String> {
        let places = text.matches('{').count();
        self.spend(Size::of_bytes(text.len() + places * item.len()), node)?;
        if places == 0 {
            return Ok(text.to_owned());
        }
        let text = text.replace(&format!("${{{variable}}}"), item);
        Ok(text.replace(&format!("&{{{variable}}}"), &alphanumeric(item)))
    }
}

/// Items end up in logical IDs, so secret ones are of no more use than unknown ones.
fn usable_items(collection: &Value) -> Option<Vec<&str>> {
    if !collection.is_list() {
        return None;
    }
    let items = collection.items().iter();
    items
        .map(|item| item.known().filter(|_| item.is_open()))
        .collect()
}
