//! Moves a wrong reference to the right property or attribute.

use super::edited::TextEdit;
use super::state::WrittenFile;
use super::{Hindrance, Patch, Proposal, State};
use crate::analysis::{Mistake, Repair, mistakes};
use crate::document::{Entry, Node, Span};
use crate::template::Resource;
use crate::value::{PathStep, PropertyPath};
use crate::words::{LogicalId, RuleId, distinct};

const INDIRECT: &str = "the value is not written out in that place";

pub(super) fn correct(state: &State) -> Proposal {
    let rule = RuleId::WrongReference;
    let findings = state.report.findings.iter();
    let flagged = findings.filter(|finding| finding.is_of(rule) && finding.acknowledged.is_none());
    let ids = distinct(flagged.map(|finding| LogicalId::from(finding.resource.as_str())));

    let mut proposal = Proposal::default();
    for resource in ids.iter().filter_map(|id| state.new_stack().resource(id)) {
        let description = format!("correct the references of {}", resource.id);
        match corrections(state, resource) {
            Ok(edits) => proposal.patches.push(Patch {
                description,
                edits,
                rule,
                resources: vec![resource.id.to_string()],
            }),
            Err(reason) => proposal.left.push(format!(
                "{description} by hand, as the report says: {reason}"
            )),
        }
    }
    proposal
}

fn corrections(state: &State, resource: &Resource) -> Result<Vec<TextEdit>, Hindrance> {
    let file = state.file_of(resource)?;
    if file.is_generated(resource) {
        return Err("the CDK generates this file".into());
    }
    let properties = file
        .declaration(resource)?
        .get("Properties")
        .ok_or(INDIRECT)?;
    let mistakes = mistakes(resource, state.new_stack());
    mistakes
        .iter()
        .map(|mistake| file.correction(properties, mistake))
        .collect()
}

impl WrittenFile {
    fn correction(&self, properties: &Node, mistake: &Mistake<'_>) -> Result<TextEdit, Hindrance> {
        let (key_span, node) = written_at(properties, &mistake.path).ok_or(INDIRECT)?;
        let argument = node.call().map_or(node, |(_, argument)| argument);
        self.check_unshared(argument.one_or_many().first().ok_or(INDIRECT)?)?;

        let attribute = match mistake
            .repair
            .ok_or("only you know which resource was meant")?
        {
            Repair::MoveTo(property) => {
                let key = self.text()[key_span.range()].replace(mistake.path.property(), property);
                return Ok(self.edit(key_span, key));
            }
            Repair::UseRef => None,
            Repair::UseAttribute(attribute) => Some(attribute),
        };
        let call = WrittenCall::of(node, self.text()).ok_or(INDIRECT)?;
        Ok(self.edit(call.span, call.asking_for(attribute)))
    }
}

/// The node at a path, with the span of the last key on the way.
fn written_at<'n>(properties: &'n Node, path: &PropertyPath) -> Option<(Span, &'n Node)> {
    let mut key_span = Span::default();
    let mut node = properties;
    for step in &path.0 {
        match step {
            PathStep::Key(key) => {
                let entry = node.entry(key)?;
                key_span = entry.key_span;
                node = &entry.value;
            }
            PathStep::Index(index) => node = node.items().get(*index)?,
        }
    }
    Some((key_span, node))
}

/// A `Ref` or a `GetAtt` in a file.
struct WrittenCall<'a> {
    span: Span,
    target: &'a str,
    style: CallStyle,
}

enum CallStyle {
    Tag,
    Key { quote: &'static str },
}

impl<'a> WrittenCall<'a> {
    fn of(node: &'a Node, text: &str) -> Option<Self> {
        let ("Ref" | "Fn::GetAtt", argument) = node.call()? else {
            return None;
        };
        let target = argument.one_or_many().first()?.text()?.split('.').next()?;
        let entry = &node.entries()[0];
        let key = entry.key_span.start as usize;
        // A tag has no key of its own in the file.
        let (start, style) = if entry.key_span == argument.span {
            (text[..key].rfind('!')?, CallStyle::Tag)
        } else {
            let quote = if text[key..].starts_with('"') {
                "\""
            } else {
                ""
            };
            (key, CallStyle::Key { quote })
        };
        let span = Span::of(start..end_of(entry, text)?);
        // A comment inside the call would be lost.
        (!text[span.range()].contains('#')).then_some(Self {
            span,
            target,
            style,
        })
    }

    /// The same call in the same style, for an attribute or for what `Ref` gives.
    fn asking_for(&self, attribute: Option<&str>) -> String {
        let target = self.target;
        match (&self.style, attribute) {
            (CallStyle::Tag, Some(attribute)) => format!("!GetAtt {target}.{attribute}"),
            (CallStyle::Tag, None) => format!("!Ref {target}"),
            (CallStyle::Key { quote: q }, Some(attribute)) => {
                format!("{q}Fn::GetAtt{q}: [{q}{target}{q}, {q}{attribute}{q}]")
            }
            (CallStyle::Key { quote: q }, None) => format!("{q}Ref{q}: {q}{target}{q}"),
        }
    }
}

fn end_of(call: &Entry, text: &str) -> Option<usize> {
    let last = call.value.one_or_many().last()?.span.end as usize;
    let is_in_brackets = text[call.value.span.start as usize..].starts_with('[');
    Some(if is_in_brackets {
        last + text[last..].find(']')? + 1
    } else {
        last
    })
}
