//! Whether two normal forms stand for the same value.

use super::Comparer;
use crate::template::{Choice, Form, Reference, Resource, Unknown, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Same,
    MayDiffer,
    Differs,
}

/// The functions whose result differs when their arguments do.
const FAITHFUL: [&str; 6] = ["Fn::Base64", "Fn::ToJsonString", "Fn::Join", "Fn::Split", "Fn::Select", "Fn::Cidr"];

impl Comparer<'_> {
    /// Compares the values as written. That a reference may give something new is left to the caller.
    pub fn relation(&self, before: &Value, after: &Value) -> Relation {
        match self.of_forms(before, after) {
            Relation::Same => Relation::Same,
            _ => self.of_forms(&self.settled(before), &self.settled(after)),
        }
    }

    /// Spells references to resources that stay in one way, and as their text where the template shows it.
    fn settled(&self, value: &Value) -> Value {
        value.rewritten(&|part| {
            let Reference { resource: id, attribute } = part.as_reference()?;
            let resource = self.old.resources.get(id).filter(|_| self.new.resources.contains_key(id))?;
            let is_ref = attribute.as_deref().is_none_or(|name| same_as_ref(resource, name));
            let property = if is_ref { resource.behavior.schema.ref_returns } else { attribute.as_deref() };
            let text = property.map(|name| resource.properties.get(name)).filter(|value| value.known().is_some());
            text.cloned().or_else(|| is_ref.then(|| Value::reference(id.clone(), None)))
        })
    }

    fn of_forms(&self, before: &Value, after: &Value) -> Relation {
        let pairwise =
            |olds: &[Value], news: &[Value]| worst(olds.iter().zip(news).map(|(old, new)| self.of_forms(old, new)));
        let certain_if = |certain| if certain { Relation::Differs } else { Relation::MayDiffer };
        match (&before.form, &after.form) {
            _ if before == after => Relation::Same,
            _ if after.arguments_of(Unknown::ANOTHER_VALUE).is_some() => Relation::Differs,
            (Form::Absent, _) => certain_if(after.is_surely_set()),
            (_, Form::Absent) => certain_if(before.is_surely_set()),
            (Form::Text(old), Form::Text(new)) if self.old_is_lossy && is_mangled(old, new) => Relation::Same,
            (Form::Text(_), Form::Text(_)) => certain_if(!before.is_hole() && !after.is_hole()),
            (Form::List(olds), Form::List(news)) if olds.len() == news.len() => pairwise(olds, news),
            (Form::List(olds), Form::List(news)) => {
                certain_if(olds.iter().chain(news.iter()).all(Value::is_surely_set))
            }
            (Form::Map(olds), Form::Map(news)) => {
                let added = news.iter().filter(|(key, _)| !before.get(key).is_present());
                worst(olds.iter().chain(added).map(|(key, _)| self.of_forms(before.get(key), after.get(key))))
            }
            (Form::Choice(old), Form::Choice(new)) if old.selector == new.selector => {
                worst(comparable_cases(old, new).map(|(old, new)| self.of_forms(old, new))).min(Relation::MayDiffer)
            }
            (Form::Unknown(old), Form::Unknown(new))
                if old.function == new.function && old.arguments.len() == new.arguments.len() =>
            {
                pairwise(&old.arguments, &new.arguments).min(certain_if(FAITHFUL.contains(&old.function.as_str())))
            }
            (Form::Concat(olds), Form::Concat(news)) if have_one_shape(olds, news) => pairwise(olds, news),
            (Form::Reference(_), Form::Reference(_)) => Relation::Differs,
            _ => certain_if(
                !before.is_hole() && !after.is_hole()
                    || after
                        .parts()
                        .iter()
                        .filter_map(Value::as_reference)
                        .any(|new| !self.old.resources.contains_key(&new.resource))
                    || texts_disagree(before.parts(), after.parts()),
            ),
        }
    }
}

/// The cases that a deployed stack can be in. A mapping's key that only one side has is not among them.
pub(super) fn comparable_cases<'a>(old: &'a Choice, new: &'a Choice) -> impl Iterator<Item = (&'a Value, &'a Value)> {
    let branches = ["true", "false"].map(|key| (old.cases.get(key), new.cases.get(key)));
    let entries = old.cases.entries().iter().filter(|(key, _)| key != "true" && key != "false");
    branches
        .into_iter()
        .chain(entries.map(|(key, value)| (value, new.cases.get(key))).filter(|(_, new)| new.is_present()))
}

fn worst(relations: impl Iterator<Item = Relation>) -> Relation {
    relations.max().unwrap_or(Relation::Same)
}

fn same_as_ref(resource: &Resource, attribute: &str) -> bool {
    resource.own_form(attribute).is_some_and(|form| Some(form) == resource.ref_form())
}

/// Whether `old` is `new` as GetTemplate returns it.
fn is_mangled(old: &str, new: &str) -> bool {
    old.chars().eq(new.chars().map(|c| if c.is_ascii() { c } else { '?' }))
}

fn have_one_shape(olds: &[Value], news: &[Value]) -> bool {
    olds.iter().map(Value::is_hole).eq(news.iter().map(Value::is_hole))
}

/// Whether two texts differ whatever their holes hold: in a piece, at the start, at the end, or around the same holes.
fn texts_disagree(olds: &[Value], news: &[Value]) -> bool {
    fn known(part: Option<&Value>) -> &[u8] {
        part.and_then(Value::known).unwrap_or_default().as_bytes()
    }
    let is_hole = |part: &&Value| part.is_hole();
    let cannot_give = |pattern: &[Value], text: &[Value]| matches!(text, [only] if only.known().is_some_and(|text| pattern.iter().filter_map(Value::known).any(|piece| !text.contains(piece))));
    cannot_give(olds, news)
        || cannot_give(news, olds)
        || known(olds.first()).iter().zip(known(news.first())).any(|(a, b)| a != b)
        || known(olds.last()).iter().rev().zip(known(news.last()).iter().rev()).any(|(a, b)| a != b)
        || olds.iter().filter(is_hole).eq(news.iter().filter(is_hole))
}
