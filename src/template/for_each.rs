//! `Fn::ForEach` of `AWS::LanguageExtensions`.

use super::evaluate::Evaluator;
use super::{Form, Secrecy, Value};
use crate::document::{Entry, Kind, Node};
use crate::error::Result;
use crate::limits::Size;
use crate::text::alphanumeric;

impl Evaluator<'_, '_> {
    pub(super) fn with_loops_unrolled(&mut self, node: &Node) -> Result<Node> {
        if !node.is_map() {
            return node.map_children(|child| self.with_loops_unrolled(child));
        }
        let mut entries = Vec::new();
        for entry in node.entries() {
            match entry.key.starts_with("Fn::ForEach::") {
                true => entries.extend(self.unroll(entry)?),
                false => entries.push(entry.with(self.with_loops_unrolled(&entry.value)?)),
            }
        }
        Ok(Node::map(entries, node.span))
    }

    fn unroll(&mut self, entry: &Entry) -> Result<Vec<Entry>> {
        let [name, collection, body] = entry.value.items() else {
            return Err(self.error(&entry.value, "Fn::ForEach takes a name, a list and a map"));
        };
        let collection = self.value(collection)?;
        let is_usable = |item: &Value| item.known().is_some() && item.secrecy == Secrecy::Open;
        if !matches!(collection.form, Form::List(_)) || !collection.items().iter().all(is_usable) {
            let content = Value::list([collection, Value::of_data(body, &Value::text)]);
            self.blind_spot(
                &entry.key,
                format!("{}, whose list is not known", entry.key),
                content,
                entry.key_span.start,
            );
            return Ok(Vec::new());
        }
        let mut entries = Vec::new();
        for item in collection.items().iter().filter_map(Value::known) {
            let copy = self.bound(body, name.text().unwrap_or_default(), item, false)?;
            entries.extend_from_slice(self.with_loops_unrolled(&copy)?.entries());
        }
        Ok(entries)
    }

    /// A copy of the loop's body with one item in place of the loop's variable.
    fn bound(&mut self, node: &Node, name: &str, item: &str, in_sub: bool) -> Result<Node> {
        self.spend(Size::of_text(""), node)?;
        Ok(match (&node.kind, node.call()) {
            (_, Some(("Ref", target))) if target.text() == Some(name) => Node::quoted(item, node.span),
            (Kind::Quoted(text) | Kind::Bare(text), _) if in_sub => {
                Node::quoted(self.filled(text, name, item, node)?, node.span)
            }
            (Kind::Map(entries), _) => {
                let mut copies = Vec::new();
                for entry in entries.iter() {
                    let takes_variables =
                        matches!(&*entry.key, "Fn::Sub" | "Ref" | "Fn::GetAtt" | "DependsOn" | "Condition");
                    let value = self.bound(&entry.value, name, item, takes_variables)?;
                    copies.push(Entry { key: self.filled(&entry.key, name, item, node)?.into(), ..entry.with(value) });
                }
                Node::map(copies, node.span)
            }
            _ => node.map_children(|child| self.bound(child, name, item, in_sub))?,
        })
    }

    fn filled(&mut self, text: &str, name: &str, item: &str, node: &Node) -> Result<String> {
        let bytes = text.len() + text.matches('{').count() * item.len();
        self.spend(Size { bytes: u32::try_from(bytes).unwrap_or(u32::MAX), ..Size::default() }, node)?;
        if !text.contains('{') {
            return Ok(text.to_owned());
        }
        Ok(text.replace(&format!("${{{name}}}"), item).replace(&format!("&{{{name}}}"), &alphanumeric(item)))
    }
}
