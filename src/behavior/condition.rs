//! The one vocabulary in which overlay rows depend on values. `None` means that the values do not decide it.

use std::cmp::Ordering;

use serde::Deserialize;
use wildmatch::WildMatch;

use crate::template::{Resource, Stack, Value};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Condition {
    pub at: Option<String>,
    default: Option<String>,
    not: bool,
    from: Option<Vec<String>>,
    to: Option<Vec<String>>,
    is: Option<Test>,
    leading_parts_differ: Option<usize>,
    grows_under_percent: Option<f64>,
    at_least: Option<f64>,
    not_below: Option<String>,
    any_item: Option<Vec<Condition>>,
    any_old_item: Option<Vec<Condition>>,
    used_as: Option<String>,
    used_by: Option<String>,
    key: String,
    named: Option<Vec<String>>,
    fields: Option<Vec<String>>,
    items_come_or_go: Option<usize>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Test {
    Changed,
    Alone,
    Lower,
    Higher,
    SkipsMinor,
    Respelled,
    ItemAdded,
    ItemRemoved,
    ItemEdited,
}

/// What conditions are asked about: a resource before and after.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub old: &'a Resource,
    pub new: &'a Resource,
    pub region: Option<&'a str>,
    /// The stack that holds `new`.
    pub stack: Option<&'a Stack>,
    /// The paths of the row that is being asked.
    pub paths: &'a [String],
    /// A list item, inside which paths are read.
    pub item: Option<&'a Value>,
}

impl<'a> Subject<'a> {
    pub fn of(resource: &'a Resource) -> Self {
        Self::between(resource, resource)
    }

    pub fn between(old: &'a Resource, new: &'a Resource) -> Self {
        Self { old, new, region: None, stack: None, paths: &[], item: None }
    }

    /// Whether all of a row's conditions hold. `path` is the one that they read by default.
    pub fn meets(&self, conditions: &[Condition], path: &str) -> Option<bool> {
        all(conditions.iter().map(|condition| condition.holds(self, path).map(|holds| holds != condition.not)))
    }

    /// The values at a path, which is read inside `item` unless it starts with a slash.
    pub fn select(&self, resource: &'a Resource, path: &str) -> Vec<&'a Value> {
        match (self.item, path.strip_prefix('/')) {
            (Some(item), None) => item.select(path),
            (_, from_resource) => resource.select(from_resource.unwrap_or(path)),
        }
    }

    pub fn differs_at(&self, path: &str) -> bool {
        self.select(self.old, path) != self.select(self.new, path)
    }

    fn matches(&self, values: &[&Value], patterns: &[String]) -> Option<bool> {
        let matches = |value: &Value, pattern: &str| match (pattern, value.known()) {
            ("${AWS::Region}", _) if value.arguments_of("AWS::Region").is_some() => Some(true),
            ("${AWS::Region}", Some(text)) => self.region.map(|region| region == text),
            (_, Some(text)) => Some(WildMatch::new_case_insensitive(pattern).matches(text)),
            ("" | "?*", _) if value.is_hole() && value.is_surely_set() => Some(!pattern.is_empty()),
            _ if value.is_hole() => None,
            ("?*", _) => Some(!is_empty(value)),
            _ => Some(pattern.is_empty() && is_empty(value)),
        };
        any(values.iter().flat_map(|value| patterns.iter().map(|pattern| matches(value, pattern))))
    }
}

impl Condition {
    /// Whether it only asks that the row's own value changes, spelling out a default aside.
    pub fn is_any_change(&self) -> bool {
        matches!(self.is, Some(Test::Changed))
            && !self.not
            && self.at.is_none()
            && self.from.is_none()
            && self.to.is_none()
    }

    fn holds(&self, subject: &Subject<'_>, path: &str) -> Option<bool> {
        let path = self.at.as_deref().unwrap_or(path);
        let default = self.default.as_ref().map(Value::text).unwrap_or_default();
        let values = |resource| {
            Some(subject.select(resource, path)).filter(|found| !found.is_empty()).unwrap_or_else(|| vec![&default])
        };
        let (olds, news) = (values(subject.old), values(subject.new));
        let (old, new) = (olds[0], news[0]);
        let items = |test| self.item_changes(subject, old, new, test);
        let any_item = |list: &Value, conditions: &[Condition]| {
            let meets = |item| Subject { item: Some(item), ..*subject }.meets(conditions, "");
            if list.is_hole() { None } else { any(list.items().iter().map(meets)) }
        };
        let checks = [
            self.from.as_ref().map(|patterns| subject.matches(&olds, patterns)),
            self.to.as_ref().map(|patterns| subject.matches(&news, patterns)),
            self.is.map(|test| match test {
                Test::Changed => subject.new.is_seen().then(|| olds != news),
                Test::Alone => is_alone(subject),
                Test::Lower => ordered(old, new, Ordering::Greater),
                Test::Higher => ordered(old, new, Ordering::Less),
                Test::SkipsMinor => versions(old, new, |old, new| {
                    old.first() == new.first() && new.get(1) > old.get(1).map(|minor| minor.saturating_add(1)).as_ref()
                }),
                Test::Respelled => is_respelled(old, new),
                Test::ItemAdded | Test::ItemRemoved | Test::ItemEdited => items(test).map(|count| count > 0),
            }),
            self.leading_parts_differ
                .map(|count| versions(old, new, |old, new| old.iter().zip(new).take(count).any(|(a, b)| a != b))),
            self.grows_under_percent
                .map(|percent| numbers(old, new, |old, new| new > old && (new - old) * 100.0 < old * percent)),
            self.at_least.map(|least| numbers(new, new, |new, _| new >= least)),
            self.not_below.as_ref().map(|other| numbers(new, subject.new.get(other), |new, other| new >= other)),
            self.any_item.as_ref().map(|conditions| any_item(new, conditions)),
            self.any_old_item.as_ref().map(|conditions| any_item(old, conditions)),
            self.used_as.as_ref().map(|path| {
                let is_user = |other: &&Resource| self.used_by.as_ref().is_none_or(|kind| other.kind == *kind);
                Some(
                    subject
                        .stack?
                        .resources
                        .values()
                        .filter(is_user)
                        .any(|other| other.get(path).refers_to(&subject.new.id)),
                )
            }),
            self.items_come_or_go.map(|least| Some(items(Test::ItemAdded)? + items(Test::ItemRemoved)? >= least)),
        ];
        all(checks.into_iter().flatten())
    }

    /// How many items of a list were added, removed or edited.
    fn item_changes(&self, subject: &Subject<'_>, old: &Value, new: &Value, test: Test) -> Option<usize> {
        if old.is_hole() || new.is_hole() {
            return (old == new && subject.new.is_seen()).then_some(0);
        }
        let (these, others) = if matches!(test, Test::ItemAdded) { (new, old) } else { (old, new) };
        let others: foldhash::HashMap<_, _> = others.items().iter().map(|item| (item.get(&self.key), item)).collect();
        let is_named =
            |key: &Value| self.named.as_ref().is_none_or(|names| subject.matches(&[key], names) == Some(true));
        let counts = |item: &&Value| {
            let key = item.get(&self.key);
            is_named(key)
                && match (test, others.get(key), &self.fields) {
                    (Test::ItemEdited, Some(other), Some(fields)) => {
                        fields.iter().any(|field| item.select(field) != other.select(field))
                    }
                    (Test::ItemEdited, other, _) => other.is_some_and(|other| other != item),
                    (_, other, _) => other.is_none(),
                }
        };
        Some(these.items().iter().filter(counts).count())
    }
}

fn is_empty(value: &Value) -> bool {
    value.items().is_empty() && value.entries().is_empty()
}

fn is_alone(subject: &Subject<'_>) -> Option<bool> {
    let is_own = |name: &str| name == "Tags" || subject.paths.iter().any(|path| path.split('/').next() == Some(name));
    let mut names =
        subject.old.properties.entries().iter().chain(subject.new.properties.entries()).map(|(name, _)| name);
    subject.new.is_seen().then(|| names.all(|name| is_own(name) || !subject.differs_at(name)))
}

/// Applies `test` where both sides are set. A side that is not set makes it false.
fn both<T>(old: &Value, new: &Value, read: impl Fn(&Value) -> Option<T>, test: impl Fn(T, T) -> bool) -> Option<bool> {
    Some(old.is_present() && new.is_present() && test(read(old)?, read(new)?))
}

/// The same but for case, a last dot, or an ID that is written as its ARN.
fn is_respelled(old: &Value, new: &Value) -> Option<bool> {
    let plain = |value: &Value| Some(value.known()?.trim_end_matches('.').to_lowercase());
    both(old, new, plain, |old, new| {
        old == new || old.ends_with(&format!("/{new}")) || new.ends_with(&format!("/{old}"))
    })
}

fn numbers(old: &Value, new: &Value, test: impl Fn(f64, f64) -> bool) -> Option<bool> {
    both(old, new, Value::number, test)
}

fn versions(old: &Value, new: &Value, test: impl Fn(&[u64], &[u64]) -> bool) -> Option<bool> {
    let parts = |value: &Value| {
        Some(value.known()?.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect())
    };
    both(old, new, parts, |old: Vec<u64>, new| test(&old, &new))
}

/// Compares only the parts that both have, since `8.0` may stand for any `8.0.x`.
fn ordered(old: &Value, new: &Value, wanted: Ordering) -> Option<bool> {
    versions(old, new, |old, new| {
        old.iter().zip(new).map(|(a, b)| a.cmp(b)).find(|order| order.is_ne()) == Some(wanted)
    })
}

fn all(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(true);
    for answer in answers {
        match answer {
            Some(false) => return Some(false),
            None => result = None,
            Some(true) => {}
        }
    }
    result
}

fn any(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    all(answers.map(|answer| answer.map(|holds| !holds))).map(|none| !none)
}
