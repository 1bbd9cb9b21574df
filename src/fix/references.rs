//! Moves a wrong reference to the right property or attribute.

use super::{Fixer, Repair, State, TextEdit, check_unshared, declaration, is_generated};
use crate::document::{Node, Span};
use crate::rules::{self, Mistake};
use crate::template::{Resource, Step};

impl Fixer<'_> {
    pub(super) fn correct_references(&mut self, state: &State) -> Vec<Repair> {
        let flagged = state
            .report
            .findings
            .iter()
            .filter(|finding| finding.rule == "wrong-reference" && finding.acknowledged.is_none());
        let ids: indexmap::IndexSet<_> = flagged.map(|finding| finding.resource.as_str()).collect();
        let mut repairs = Vec::new();
        for resource in ids.into_iter().filter_map(|id| state.update.new.resources.get(id)) {
            let edits = rules::mistakes(resource, &state.update.new)
                .iter()
                .map(|mistake| state.correction(resource, mistake))
                .collect();
            let description = format!("correct the references of {}", resource.id);
            match edits {
                Ok(edits) => repairs.push(Repair {
                    description,
                    edits,
                    removes: vec![("wrong-reference", resource.id.to_string())],
                }),
                Err(reason) => self.left.push(format!("{description} by hand, as the report says: {reason}")),
            }
        }
        repairs
    }
}

impl State {
    fn correction(&self, resource: &Resource, mistake: &Mistake<'_>) -> Result<TextEdit, String> {
        const INDIRECT: &str = "the value is not written out in that place";
        let (path, template) = self.template_of(resource)?;
        if is_generated(resource, &template) {
            return Err("the CDK generates this file".into());
        }
        let mut node = declaration(&template, resource)?.value.get("Properties").ok_or(INDIRECT)?;
        let mut key_span = Span::default();
        for step in &mistake.path.0 {
            (node, key_span) = match step {
                Step::Key(key) => node.entry(key).map(|entry| (&entry.value, entry.key_span)),
                Step::Index(index) => node.items().get(*index).map(|item| (item, key_span)),
            }
            .ok_or(INDIRECT)?;
        }
        let argument = node.call().map_or(node, |(_, argument)| argument);
        check_unshared(&template, argument.one_or_many().first().ok_or(INDIRECT)?)?;
        let text = &template.0.source.text;
        let (span, text) = match mistake.repair {
            Some(rules::Repair::MoveTo(property)) => {
                (key_span, text[key_span.range()].replace(mistake.path.property(), property))
            }
            Some(rules::Repair::UseAttribute(attribute)) => rewritten_call(text, node, attribute).ok_or(INDIRECT)?,
            None => return Err("only you know which resource was meant".into()),
        };
        Ok(TextEdit { path, span, text })
    }
}

/// The span of a `Ref` or `GetAtt`, and the same call for another attribute in the same style.
fn rewritten_call(text: &str, call: &Node, attribute: Option<&str>) -> Option<(Span, String)> {
    let [entry] = call.entries() else { return None };
    let parts = entry.value.one_or_many();
    let target = parts.first()?.text()?.split('.').next().filter(|_| matches!(&*entry.key, "Ref" | "Fn::GetAtt"))?;
    let last = parts.last()?.span.end as usize;
    let is_flow_list = text[entry.value.span.start as usize..].starts_with('[');
    let end = if is_flow_list { last + text[last..].find(']')? + 1 } else { last };
    let is_tag = entry.key_span == entry.value.span;
    let start = if is_tag { text[..entry.key_span.start as usize].rfind('!')? } else { entry.key_span.start as usize };
    let quote = if text[start..].starts_with('"') { "\"" } else { "" };
    let written = match attribute {
        Some(attribute) if is_tag => format!("!GetAtt {target}.{attribute}"),
        None if is_tag => format!("!Ref {target}"),
        Some(attribute) => format!("{quote}Fn::GetAtt{quote}: [{quote}{target}{quote}, {quote}{attribute}{quote}]"),
        None => format!("{quote}Ref{quote}: {quote}{target}{quote}"),
    };
    // A comment inside the call would be lost.
    (!text[start..end].contains('#')).then_some((Span::of(start..end), written))
}
