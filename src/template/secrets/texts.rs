//! Finds a stack's secrets in text that was not evaluated: AWS's messages, and a template's file.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, MatchKind};
use smol_str::SmolStr;

use super::of_parameter;
use crate::document::{Entry, Kind, Node, Span};
use crate::template::{Environment, Given, Side, Stack};
use crate::value::{MASK, Secrecy, Value, secrecy};

/// The texts of a stack's secrets.
#[derive(Default, Clone)]
pub struct Secrets {
    texts: BTreeSet<SmolStr>,
    /// Defaults and mapping entries that end up only in private values.
    private_inputs: BTreeSet<SmolStr>,
    finder: OnceLock<AhoCorasick>,
}

impl Secrets {
    pub fn in_stacks<'a>(stacks: impl IntoIterator<Item = &'a Stack>) -> Self {
        let mut secrets = Self::default();
        for stack in stacks {
            for value in stack.values().chain(stack.inputs.values()) {
                secrets.collect(value);
            }
            let private = stack
                .inputs
                .values()
                .filter(|value| value.secrecy() == Secrecy::Private);
            secrets
                .private_inputs
                .extend(private.filter_map(Value::written).map(SmolStr::from));
        }
        secrets
    }

    /// A side that cannot be evaluated still has its parameters.
    pub fn of_sides<'a>(
        sides: impl IntoIterator<Item = &'a Side<'a>>,
        environment: &Environment,
    ) -> Self {
        let sides: Vec<_> = sides.into_iter().collect();
        let stacks: Vec<_> = sides
            .iter()
            .flat_map(|side| side.evaluate(environment))
            .collect();
        sides
            .into_iter()
            .fold(Self::in_stacks(&stacks), Self::and_declared)
    }

    /// Adds the given values and the defaults of secret parameters, whether they are used or not.
    fn and_declared(mut self, side: &Side<'_>) -> Self {
        for template in [&side.template].into_iter().chain(side.nested.values()) {
            for declared in secret_parameters(template.root()) {
                self.texts
                    .extend(declared.value.text_of("Default").map(SmolStr::from));
                if let Some(Given::Text(value)) = side.parameters.values.get(declared.key.as_str())
                {
                    self.texts.insert(value.into());
                }
            }
        }
        self
    }

    fn collect(&mut self, value: &Value) {
        let is_only_named = value
            .as_unknown()
            .is_some_and(|unknown| !unknown.hole.holds_its_arguments());
        if !value.secrecy_inside().is_secret() || is_only_named {
            return;
        }
        self.texts.extend(value.known().map(SmolStr::from));
        value.children().for_each(|child| self.collect(child));
    }

    /// AWS quotes a value that it refuses.
    pub fn mask(&self, message: &str) -> String {
        let mut masked = String::new();
        self.finder()
            .replace_all_with(message, &mut masked, |_, _, masked| {
                masked.push_str(MASK);
                true
            });
        masked
    }

    /// The longest match counts, since one secret may hold another.
    fn finder(&self) -> &AhoCorasick {
        self.finder.get_or_init(|| {
            let patterns = self.texts.iter().flat_map(|text| patterns_of(text));
            let mut builder = AhoCorasick::builder();
            let finder = builder
                .match_kind(MatchKind::LeftmostLongest)
                .build(patterns);
            finder.expect("the limits on input keep the patterns small")
        })
    }

    /// The scalars of a template's file that must not be shown, in resources that are switched off
    /// too.
    pub fn spans_in(&self, root: &Node) -> Vec<Span> {
        let mut spans = Vec::new();
        self.find_spans(root, &mut spans);
        for declared in secret_parameters(root) {
            let values = ["Default", "AllowedValues"].map(|key| declared.value.get(key));
            values
                .into_iter()
                .flatten()
                .for_each(|node| all_spans(node, &mut spans));
        }
        spans
    }

    fn find_spans(&self, node: &Node, spans: &mut Vec<Span>) {
        match &node.kind {
            Kind::Map(_) if is_reference(node) => {}
            Kind::Map(entries) => {
                for entry in entries.iter() {
                    self.find_below(&entry.value, secrecy_of_entry(entry, node), spans);
                }
            }
            Kind::List(items) => {
                let befores = [None].into_iter().chain(items.iter().map(Node::text));
                for (item, before) in items.iter().zip(befores) {
                    self.find_below(item, secrecy::after_item(before), spans);
                }
            }
            Kind::Quoted(text) | Kind::Bare(text) if self.is_hidden(text) => spans.push(node.span),
            _ => {}
        }
    }

    fn find_below(&self, node: &Node, secrecy: Secrecy, spans: &mut Vec<Span>) {
        match secrecy {
            Secrecy::Open => self.find_spans(node, spans),
            _ => all_spans(node, spans),
        }
    }

    fn is_hidden(&self, text: &str) -> bool {
        self.texts.contains(text)
            || self.finder().is_match(text)
            || self.private_inputs.contains(text)
            || secrecy::spells_out_credential(text)
    }
}

/// Masking a very short secret inside other words would give it away, so it has to be quoted.
fn patterns_of(secret: &str) -> Vec<String> {
    const QUOTES: [[char; 2]; 4] = [['\'', '\''], ['"', '"'], ['(', ')'], ['[', ']']];

    match secret.len() {
        0 => Vec::new(),
        1..=3 => QUOTES
            .map(|[open, close]| format!("{open}{secret}{close}"))
            .into(),
        _ => vec![secret.to_owned()],
    }
}

fn secret_parameters(root: &Node) -> impl Iterator<Item = &Entry> {
    let declared = root.entries_of("Parameters").iter();
    declared.filter(|declared| of_parameter(declared).is_secret())
}

fn secrecy_of_entry(entry: &Entry, map: &Node) -> Secrecy {
    // A logical ID such as DbSecret says nothing about what is below it.
    let is_declaration = entry
        .value
        .text_of("Type")
        .is_some_and(|kind| kind.contains("::"));
    if is_declaration {
        return Secrecy::Open;
    }
    secrecy::of_entry(&entry.key, |label| map.text_of(label))
}

fn is_reference(node: &Node) -> bool {
    matches!(node.call(), Some(("Ref" | "Fn::GetAtt", _)))
}

/// Every scalar below a node but the names in references.
fn all_spans(node: &Node, spans: &mut Vec<Span>) {
    if node.text().is_some() {
        spans.push(node.span);
    } else if !is_reference(node) {
        let values = node.entries().iter().map(|entry| &entry.value);
        node.items()
            .iter()
            .chain(values)
            .for_each(|child| all_spans(child, spans));
    }
}
