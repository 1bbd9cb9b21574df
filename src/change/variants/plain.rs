//! Whether an edit is the same whatever the guessed parameters are, by its text alone.
//!
//! This only spares most edits a second evaluation, so in doubt the answer is no.

use super::Guessable;
use crate::behavior::Behavior;
use crate::document::{Kind, Node};
use crate::template::{SubPart, sub_parts};

/// A side that lacks the resource has no entry.
pub fn is_plain_resource(entries: [Option<&Node>; 2], guessable: &Guessable) -> bool {
    let mut written = entries.into_iter().flatten();
    if written.any(|own| own.get("Condition").is_some()) {
        return false;
    }
    match entries {
        [None, only] | [only, None] => !only.is_some_and(has_choice),
        // What a loss costs depends on policies and protection, which need not change.
        [Some(old), _] if !behavior_of(old).overlay.data.is_empty() && has_choice(old) => false,
        [Some(old), Some(new)] => {
            is_plain_pair(entries, guessable) && !has_companion_with_choice([old, new])
        }
    }
}

fn behavior_of(resource: &Node) -> &'static Behavior {
    Behavior::of(resource.text_of("Type").unwrap_or_default())
}

/// Of a property that is edited, or that may follow another resource.
fn has_companion_with_choice([old, new]: [&Node; 2]) -> bool {
    let may_change = |name: &str| match [old, new].map(|side| side.get("Properties")?.get(name)) {
        [Some(before), Some(after)] => !before.is_written_like(after) || has_call(after),
        [before, after] => before.or(after).is_some(),
    };
    let mut chosen = new
        .entries_of("Properties")
        .iter()
        .filter(|own| has_choice(&own.value));
    chosen.any(|own| behavior_of(new).companions_of(&own.key).any(may_change))
}

fn is_plain_pair(pair: [Option<&Node>; 2], guessable: &Guessable) -> bool {
    match pair {
        [Some(old), Some(new)] if is_plain_map(old) && is_plain_map(new) => {
            let added = new
                .entries()
                .iter()
                .filter(|own| old.entry(&own.key).is_none());
            let mut keys = old.entries().iter().chain(added).map(|own| &own.key);
            keys.all(|key| is_plain_pair([old.get(key), new.get(key)], guessable))
        }
        [_, Some(new)] if !new.items().is_empty() && has_choice(new) => false,
        [Some(old), Some(new)] if are_lists_of_one_length(old, new) => {
            let mut items = old.items().iter().zip(new.items());
            items.all(|(old, new)| is_plain_pair([Some(old), Some(new)], guessable))
        }
        [Some(old), Some(new)] if old.is_written_like(new) => {
            is_choice_of_texts(old) || !has_choice(old)
        }
        _ => {
            let [olds, news] = pair.map(|side| {
                side.map(|own| guesses_read(own, guessable))
                    .unwrap_or_default()
            });
            olds == news && !pair.into_iter().flatten().any(has_choice)
        }
    }
}

/// Finding each key of a larger one would take longer than the evaluation.
fn is_plain_map(node: &Node) -> bool {
    const MOST_KEYS: usize = 64;

    node.is_map() && node.call().is_none() && node.entries().len() <= MOST_KEYS
}

/// An item that is left out moves the others up.
fn are_lists_of_one_length(old: &Node, new: &Node) -> bool {
    let is_fixed = |list: &Node| {
        let mut items = list.items().iter();
        matches!(list.kind, Kind::List(_))
            && items.all(|item| item.text_of("Ref") != Some("AWS::NoValue"))
    };
    old.items().len() == new.items().len() && is_fixed(old) && is_fixed(new)
}

/// Nothing in it can refer to what is replaced.
fn is_choice_of_texts(node: &Node) -> bool {
    match node.call() {
        Some(("Fn::If", arguments)) => arguments.items().iter().all(|own| own.text().is_some()),
        Some(("Fn::FindInMap", arguments)) => arguments.items().len() == 3,
        _ => false,
    }
}

fn has_call(node: &Node) -> bool {
    let mut found = false;
    node.walk(&mut |part| found |= part.call().is_some());
    found
}

fn has_choice(node: &Node) -> bool {
    let mut found = false;
    node.walk(&mut |part| found |= matches!(part.call(), Some(("Fn::If" | "Fn::FindInMap", _))));
    found
}

/// With the keys that have such a name, since those of a `Fn::Sub` take a parameter's place.
fn guesses_read<'n>(node: &'n Node, guessable: &Guessable) -> Vec<&'n str> {
    let mut names = Vec::new();
    node.walk(&mut |part| match part.call() {
        Some(("Ref", name)) => names.extend(name.text()),
        Some(("Fn::Sub", arguments)) => {
            let pattern = arguments.one_or_many().first().and_then(Node::text);
            for piece in sub_parts(pattern.unwrap_or_default()) {
                if let SubPart::Variable(name) = piece {
                    names.push(name);
                }
            }
        }
        _ => names.extend(part.entries().iter().map(|own| own.key.as_str())),
    });
    names.retain(|name| guessable.get(name).is_some());
    names
}
