//! Carries secrecy back from values to their inputs, and across from one side to the other.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::template::{Resource, Stack};
use crate::value::{Origin, Secrecy, Value, secrecy};

/// The inputs that feed a secret on some side, and are not yet marked on every side.
pub fn unmarked_inputs(sides: &[&Stack]) -> HashSet<Origin> {
    let mut secret: HashSet<_> = sides
        .iter()
        .flat_map(|stack| secret_inputs(stack))
        .collect();
    secret.retain(|origin| {
        let mut values = sides.iter().filter_map(|stack| stack.inputs.get(*origin));
        values.any(|value| !value.secrecy().is_secret() && has_text(value))
    });
    secret.into_iter().cloned().collect()
}

fn secret_inputs(stack: &Stack) -> Vec<&Origin> {
    let marked = stack
        .inputs
        .iter()
        .filter(|(_, value)| value.secrecy().is_secret());
    let mut found: Vec<_> = marked.map(|(origin, _)| origin).collect();

    let feeds = feeds_of(stack);
    if !feeds.is_empty() {
        let least = least_secrecy(stack.values());
        for (origin, feed) in feeds {
            // A stage or an application's name is a piece of many a secret, and stays public.
            if feed == Feed::TheSecretItself
                || least.get(origin).is_none_or(|least| least.is_secret())
            {
                found.push(origin);
            }
        }
    }
    found.retain(|origin| !origin.is_condition());
    found
}

/// How an input's text ends up in a secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Feed {
    APiece,
    TheSecretItself,
}

fn feeds_of(stack: &Stack) -> HashMap<&Origin, Feed> {
    let mut feeds = HashMap::default();
    let inputs = stack.inputs.values();
    for value in stack.values().chain(inputs) {
        each_secret_part(value, &mut |part| {
            for origin in part
                .origins()
                .iter()
                .filter(|origin| !origin.is_condition())
            {
                let input = stack
                    .inputs
                    .get(origin)
                    .filter(|input| !input.secrecy().is_secret());
                if let Some(feed) = input.and_then(|input| feed(input, part)) {
                    let known = feeds.entry(origin).or_insert(feed);
                    *known = feed.max(*known);
                }
            }
        });
    }
    feeds
}

fn each_secret_part<'a>(value: &'a Value, visit: &mut impl FnMut(&'a Value)) {
    if value.secrecy().is_secret() {
        value.walk(visit);
    } else if value.secrecy_inside().is_secret() {
        value
            .children()
            .for_each(|child| each_secret_part(child, visit));
    }
}

/// `None` for an input that only selects the secret, as a mapping's key or a condition does.
fn feed(input: &Value, secret: &Value) -> Option<Feed> {
    // Longer than `dev`, `prod` and `staging`, and the shortest password that RDS takes.
    const SHORTEST_SECRET: usize = 8;

    let mut best = None;
    for given in texts_of(input) {
        for text in texts_of(secret) {
            let shared = if text.contains(given) {
                given.len()
            } else if given.contains(text) {
                text.len()
            } else {
                continue;
            };
            let is_most_of_it = shared >= SHORTEST_SECRET && shared * 2 >= text.len();
            best = best.max(Some(if is_most_of_it {
                Feed::TheSecretItself
            } else {
                Feed::APiece
            }));
        }
    }
    best
}

/// The first texts in a value. A dynamic reference only names a secret, and is left out.
fn texts_of(value: &Value) -> Vec<&str> {
    // Each is compared with each, and no secret has more pieces than this.
    const MOST: usize = 64;

    let mut texts = Vec::new();
    collect_texts(value, &mut texts, MOST);
    texts
}

fn collect_texts<'a>(value: &'a Value, texts: &mut Vec<&'a str>, most: usize) {
    texts.extend(value.known().filter(|text| !text.is_empty()));
    // The argument of any other hole is a name.
    if value
        .as_unknown()
        .is_none_or(|unknown| unknown.hole.holds_its_arguments())
    {
        for child in value.children() {
            if texts.len() >= most {
                return;
            }
            collect_texts(child, texts, most);
        }
    }
}

fn has_text(value: &Value) -> bool {
    !texts_of(value).is_empty()
}

/// For each input that is used, the least secrecy among the values that it flows into.
fn least_secrecy<'a>(values: impl Iterator<Item = &'a Value>) -> HashMap<&'a Origin, Secrecy> {
    let mut least: HashMap<&Origin, Secrecy> = HashMap::default();
    for value in values {
        value.walk(&mut |part| {
            for origin in part.origins() {
                let known = least.entry(origin).or_insert(part.secrecy());
                *known = part.secrecy().min(*known);
            }
        });
    }
    least
}

/// An input that flows only into environment variables and user data is as private as they are.
pub fn mark_private_inputs(sides: &mut [Stack]) {
    let inputs = sides.iter().flat_map(|stack| stack.inputs.keys());
    let mut unsettled: HashSet<_> = inputs.filter(|origin| !origin.is_condition()).collect();
    let mut used = HashSet::default();
    for value in sides
        .iter()
        .flat_map(|stack| stack.values().chain(stack.switched_off.values()))
    {
        if unsettled.is_empty() {
            break;
        }
        value.walk(&mut |part| {
            for origin in part.origins() {
                match part.secrecy() {
                    Secrecy::Open => unsettled.remove(origin),
                    _ => used.insert(origin),
                };
            }
        });
    }
    let private: Vec<Origin> = unsettled.intersection(&used).copied().cloned().collect();
    for stack in sides {
        for origin in &private {
            if let Some(value) = stack.inputs.get_mut(origin) {
                *value = std::mem::take(value).concealed(Secrecy::Private);
            }
        }
    }
}

/// What is secret on one side is secret in the same place on the other.
pub fn mark_alike(old: &mut Stack, new: &mut Stack) {
    for (id, before) in &mut old.resources {
        let Some(after) = new.resources.get_mut(id) else {
            continue;
        };
        if holds_secret(before) || holds_secret(after) {
            mark_like(Arc::make_mut(before), after);
            mark_like(Arc::make_mut(after), before);
        }
    }
}

fn holds_secret(resource: &Resource) -> bool {
    let inside = resource.properties.secrecy_inside();
    inside.max(resource.attributes.secrecy_inside()).is_secret()
}

fn mark_like(resource: &mut Resource, other: &Resource) {
    resource.properties = secrecy::marked_like(&resource.properties, &other.properties);
    resource.attributes = secrecy::marked_like(&resource.attributes, &other.attributes);
}
