//! The chain of causes in words.

use crate::analysis::{Analysis, Hop, Root, Trail};
use crate::change::{Cause, Edit, ResourceChange};
use crate::value::{Hole, Value};
use crate::words::text::listed;
use crate::words::{Impact, LogicalId};

pub const IS_NEW: &str = " is new";
pub const IS_RENAMED: &str = " is renamed to ";
pub const IS_GONE: &str = " is no longer in the template";

/// How much a line says of its hop, beyond what it does.
#[derive(Clone, Copy)]
struct Telling {
    /// The finding's own resource needs no name.
    with_id: bool,
    with_values: bool,
}

pub fn root(root: Root<'_>) -> String {
    match root {
        Root::Input(origin) => origin.to_string(),
        Root::Resource(id) => id.to_string(),
    }
}

/// `parameter DbName`, `resource Vpc`.
pub fn name(cause: &Cause) -> String {
    match cause {
        Cause::Input { origin, .. } => origin.to_string(),
        Cause::Resource(reference) => format!("resource {reference}"),
        Cause::Drift => "a manual edit, which is reverted".into(),
        Cause::StackTags => "stack tags".into(),
    }
}

/// Root cause first. The middle of a long chain is only counted.
/// `subject` is what the finding is about.
pub fn chain<'a>(
    analysis: &Analysis<'a>,
    trail: &Trail<'_, 'a>,
    subject: &LogicalId,
) -> Vec<String> {
    // A resource's own new ID is reason enough, whatever is renamed with it.
    let own = trail.first.change;
    if trail.first.edit.is_none()
        && own.causes.is_empty()
        && analysis.renames.has_own_new_id(own.id())
    {
        let edit = analysis.edit_beside_rename(own.id());
        let edit = edit.map(|edit| {
            format!(
                ", and {}{}",
                edit.path,
                transition(&edit.before, &edit.after)
            )
        });
        return vec![event(analysis, own) + &edit.unwrap_or_default()];
    }

    let nearer = links(analysis, trail, subject);
    match trail.deeper() {
        Some(deeper) => {
            let mut lines = links(analysis, &deeper, subject);
            lines.extend(nearer.into_iter().skip(1 + inputs_of(trail).count()));
            lines
        }
        None => nearer,
    }
}

fn inputs_of<'a>(trail: &Trail<'_, 'a>) -> impl Iterator<Item = &'a Cause> {
    const MOST_INPUTS: usize = 3;

    let causes = trail.last().causes().iter();
    causes
        .filter(|cause| cause.as_reference().is_none())
        .take(MOST_INPUTS)
}

fn links<'a>(analysis: &Analysis<'a>, trail: &Trail<'_, 'a>, subject: &LogicalId) -> Vec<String> {
    let mut lines: Vec<_> = inputs_of(trail).map(with_values).collect();

    let (near, between, far) = trail.ends();
    let hops = near.iter().chain(&far).enumerate();
    for (distance, hop) in hops.collect::<Vec<_>>().into_iter().rev() {
        // The values stand once, where the chain starts.
        let telling = Telling {
            with_id: distance > 0 || hop.change.id() != subject,
            with_values: lines.is_empty(),
        };
        lines.push(hop_in_words(analysis, &hop.plainest(), telling));
        if between > 0 && distance == near.len() {
            lines.push(format!("{between} more"));
        }
    }
    lines.dedup();
    lines
}

fn with_values(cause: &Cause) -> String {
    match cause {
        Cause::Input {
            origin,
            before,
            after,
        } => {
            let is_open_condition = origin.is_condition() && (before.is_hole() || after.is_hole());
            if is_open_condition {
                origin.to_string()
            } else {
                format!("{origin}{}", transition(before, after))
            }
        }
        other => name(other),
    }
}

/// ` "a" -> "b"`, or nothing where the values say nothing.
fn transition(before: &Value, after: &Value) -> String {
    if before.is(&Hole::NotShown) || after.is(&Hole::NotShown) {
        return String::new();
    }
    if let Some(words) = items_exchanged(before, after) {
        return words;
    }
    let [before, after] = before.contrasted_with(after);
    if before == after {
        String::new()
    } else {
        format!(" {before} -> {after}")
    }
}

/// ` loses "a" and gains "b"`, for lists that keep some items. Whole, they would be cut short.
fn items_exchanged(before: &Value, after: &Value) -> Option<String> {
    const MOST_ITEMS: usize = 200;

    let [old, new] = [before, after].map(Value::items);
    let is_shown = |list: &Value| list.is_open() && list.items().len() <= MOST_ITEMS;
    if !is_shown(before) || !is_shown(after) || !old.iter().any(|item| new.contains(item)) {
        return None;
    }
    let parts = [("loses", old, new), ("gains", new, old)].map(|(verb, own, others)| {
        let alone = own.iter().filter(|item| !others.contains(item));
        let alone: Vec<_> = alone.map(Value::quoted).collect();
        (!alone.is_empty()).then(|| format!(" {verb} {}", listed(alone, 3)))
    });
    match parts {
        [Some(lost), Some(gained)] => Some(format!("{lost} and{gained}")),
        [lost, gained] => lost.or(gained),
    }
}

fn hop_in_words(
    analysis: &Analysis<'_>,
    Hop { change, edit }: &Hop<'_>,
    telling: Telling,
) -> String {
    let Some(edit) = edit else {
        return event(analysis, change);
    };
    let mut words = if telling.with_id {
        format!("{}.{}", change.id(), edit.path)
    } else {
        edit.path.to_string()
    };
    let values = if telling.with_values {
        transition(&edit.before, &edit.after)
    } else {
        String::new()
    };
    words += &values;
    words += match edit.effect.impact {
        Impact::Replace if edit.is_attribute => "",
        Impact::Replace => ", which forces replacement",
        Impact::MayReplace if edit.is_certain() => ", which can force replacement",
        Impact::MayReplace => ", which forces replacement if its value turns out to differ",
        Impact::Interruption => ", which interrupts it",
        _ if values.is_empty() => " changes",
        _ => "",
    };
    if let Some(reason) = reason_for_replacement(edit) {
        words += &format!(" ({reason})");
    }
    words
}

/// The row's own words, unless they need values filled in.
fn reason_for_replacement(edit: &Edit) -> Option<&'static str> {
    let effect = edit.effect.row()?.effect.as_deref()?;
    (edit.effect.impact.replaces() && !effect.contains('{')).then_some(effect)
}

/// For a change that no edit decides.
fn event(analysis: &Analysis<'_>, change: &ResourceChange) -> String {
    let id = change.id();
    let update = analysis.update;
    if let Some(rename) = analysis.renames.of(id) {
        return format!("{}{IS_RENAMED}{}", rename.old.id, rename.destination());
    }
    match change.impact {
        Impact::Remove if update.deletes_stack() => "the stack is deleted".to_owned(),
        Impact::Remove if update.new_stack().switched_off.contains_key(id) => {
            format!("{id} is left out, as its condition is false")
        }
        Impact::Remove if change.new.is_some() => format!("the condition of {id} changes"),
        Impact::Remove => format!("{id}{IS_GONE}"),
        Impact::Add | Impact::Import => format!("{id}{IS_NEW}"),
        impact => format!("{id}: {}", impact.name()),
    }
}
