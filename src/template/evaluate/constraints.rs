//! What a parameter's declaration allows, and what a nested stack must be passed.

use regex_lite::Regex;

use super::Evaluator;
use super::misuse::is_list_or_map;
use super::parameters::{is_from_ssm, type_of};
use crate::document::{Entry, Node};
use crate::template::{Disagreement, Flaw, Resource, Template};
use crate::value::Value;
use crate::words::LogicalId;

impl Evaluator<'_, '_> {
    /// `value` is the parameter's own, as a list where it is one.
    pub(super) fn check_parameter(&mut self, declared: &Entry, value: &Value) {
        let id = self.qualified(&declared.key);
        let Some(key) = broken_constraint(declared, value) else {
            return;
        };
        let is_own_default = self.parent.is_none() && self.shared.stack.is_defaulted(&id);
        self.owner = id.clone();
        if is_own_default && value.any(&|part| part.known().is_some_and(|text| !text.is_empty())) {
            self.note_flaw(&declared.value, Flaw::RefusedDefault(id, key));
        } else if !self.shared.stack.is_guess(value) {
            self.note_flaw(&declared.value, Flaw::RefusedValue(id, key));
        }
    }

    /// A file that sets every other parameter with no default is meant to set them all.
    pub(super) fn check_all_are_set(&mut self, declared: &[Entry]) {
        let given = &self.shared.side.parameters;
        let needed = declared
            .iter()
            .filter(|entry| entry.value.get("Default").is_none());
        let (set, unset): (Vec<_>, Vec<_>) = needed.partition(|entry| given.has(&entry.key));
        if let [entry] = unset[..]
            && !given.files.is_empty()
            && !set.is_empty()
        {
            self.owner = self.qualified(&entry.key);
            self.note_flaw(&entry.value, Flaw::UnsetParameter(self.owner.clone()));
        }
    }

    pub(super) fn check_contract(&mut self, stack: &Resource, template: &Template, node: &Node) {
        let passed = stack.get("Parameters");
        let declarations = template.root().get("Parameters");
        let is_open = |node: &Node| node.get("Fn::Transform").is_some();
        if passed.is_hole() || passed.calls_macro() || declarations.is_some_and(is_open) {
            return;
        }
        let declared = template.root().entries_of("Parameters");
        let names: foldhash::HashSet<_> = declared.iter().map(|entry| &entry.key).collect();
        let wrong =
            passed
                .entries()
                .iter()
                .filter_map(|(name, value)| match names.contains(name) {
                    false if value.is_surely_set() => Some((name, Disagreement::NotDeclared)),
                    _ => is_list_or_map(value).then_some((name, Disagreement::NoText)),
                });
        let missing = declared
            .iter()
            .filter(|entry| entry.value.get("Default").is_none())
            .filter(|entry| !passed.get(&entry.key).is_present())
            .map(|entry| (&entry.key, Disagreement::NotPassed));
        for (name, how) in wrong.chain(missing) {
            let name = LogicalId::inside(Some(&stack.id), name);
            self.note_flaw(node, Flaw::Contract { name, how });
        }
    }
}

impl Template {
    pub(crate) fn refuses(&self, parameter: &str, text: &str) -> bool {
        let declared = self.parameter(parameter);
        let single = declared.filter(|declared| !type_of(declared).contains("List"));
        single.is_some_and(|declared| broken_constraint(declared, &Value::text(text)).is_some())
    }
}

/// The key of the first constraint that a known value, or an item of it, breaks.
fn broken_constraint(declared: &Entry, value: &Value) -> Option<&'static str> {
    // The allowed values of a list may also be whole lists.
    let items: Vec<_> = value.items().iter().filter_map(Value::known).collect();
    if is_from_ssm(declared) || items.len() > 1 && broken_by(declared, &items.join(",")).is_none() {
        return None;
    }
    let mut texts = value.items().iter().chain([value]).filter_map(Value::known);
    texts.find_map(|text| broken_by(declared, text))
}

fn broken_by(declared: &Entry, text: &str) -> Option<&'static str> {
    let limit = |key| declared.value.get(key)?.scalar()?.parse::<f64>().ok();
    let number = text.trim().parse::<f64>().ok();
    let is_number = type_of(declared).contains("Number");
    let length = (type_of(declared) == "String").then_some(text.chars().count() as f64);
    let is_below = |measure: Option<f64>, key| {
        measure
            .zip(limit(key))
            .is_some_and(|(own, least)| own < least)
    };
    let is_above = |measure: Option<f64>, key| {
        measure
            .zip(limit(key))
            .is_some_and(|(own, most)| own > most)
    };

    let checks = [
        ("Type", is_number && number.is_none()),
        ("AllowedValues", is_unlisted(declared, text)),
        ("MinValue", is_number && is_below(number, "MinValue")),
        ("MaxValue", is_number && is_above(number, "MaxValue")),
        ("MinLength", is_below(length, "MinLength")),
        ("MaxLength", is_above(length, "MaxLength")),
        ("AllowedPattern", is_unmatched(declared, text)),
    ];
    checks
        .into_iter()
        .find_map(|(key, is_broken)| is_broken.then_some(key))
}

/// YAML spells one boolean or number in several ways.
fn is_unlisted(declared: &Entry, text: &str) -> bool {
    let options = declared
        .value
        .get("AllowedValues")
        .map_or(&[][..], Node::items);
    let is_same = |option: &str| {
        let is_boolean = ["true", "false"]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(option));
        let numbers = option.parse::<f64>().ok().zip(text.parse::<f64>().ok());
        option == text
            || is_boolean && option.eq_ignore_ascii_case(text)
            || numbers.is_some_and(|(one, other)| one == other)
    };
    !options.is_empty()
        && !options
            .iter()
            .any(|own| own.scalar().is_none_or(|own| is_same(&own)))
}

/// A pattern that needs more than our engine has is not checked.
fn is_unmatched(declared: &Entry, text: &str) -> bool {
    const LONGEST: usize = 4096;

    let pattern = declared.value.text_of("AllowedPattern");
    let pattern = pattern.filter(|own| text.is_ascii() && text.len().max(own.len()) <= LONGEST);
    let regex = pattern.and_then(|pattern| Regex::new(&format!("^(?:{pattern})$")).ok());
    regex.is_some_and(|regex| !regex.is_match(text))
}
