//! Sentences that several rules share.

use super::prelude::*;
use crate::change::Cause;
use crate::template::secrets::MASK;

/// "is replaced", "is renamed to X", "may be replaced".
pub fn event(analysis: &Analysis<'_>, change: &Change) -> String {
    match (analysis.rename_of(change.id()), change.impact) {
        (Some(rename), _) => format!("is renamed to {}", rename.to),
        (_, Impact::Remove) if analysis.update.deletes_stack => "goes with the stack".into(),
        (_, Impact::Remove) => "is removed".into(),
        (_, Impact::MayReplace) => "may be replaced".into(),
        _ => "is replaced".into(),
    }
}

/// What joins the event to its consequence.
pub fn so(change: &Change) -> &'static str {
    if change.impact == Impact::MayReplace { "; if it is," } else { ", so" }
}

/// "Db is replaced, so": the start of a sentence that goes on with the consequence.
pub fn opening(analysis: &Analysis<'_>, change: &Change) -> String {
    format!("{} {}{}", change.id(), event(analysis, change), so(change))
}

/// The route that avoids the change: undoing what started it.
pub fn avoid<'a>(analysis: &Analysis<'a>, change: &'a Change) -> Vec<String> {
    let change = analysis.update.changes.get(analysis.old_id(change.id())).unwrap_or(change);
    let trail = analysis.trail(change, None);
    // A resource's own new ID is reason enough, whatever is renamed with it.
    let is_renamed = |id: &str| analysis.rename_of(id).is_some();
    let has_own_new_id = |resource: &Resource| is_renamed(&resource.id) && !resource.parent().is_some_and(is_renamed);
    let start = trail.iter().find(|(step, _)| has_own_new_id(step.resource())).or(trail.last());
    let Some(&(root, edit)) = start else { return Vec::new() };
    let (id, resource) = (root.id(), root.resource());
    let input = edit.map_or(&root.causes, |edit| &edit.causes).iter().find_map(|cause| match cause {
        Cause::Input { name, before, .. } => Some(format!("Keep {name} {}.", as_it_was(before))),
        _ => None,
    });
    let keep = match (analysis.rename_of(id), input, edit) {
        (Some(rename), ..) if rename.to_stack.is_some() || rename.to.contains('/') != id.contains('/') => {
            format!("Leave {id} where it is, or move it with a stack refactor, which keeps the resource.")
        }
        (Some(_), ..) if resource.construct_path().is_some() => {
            format!("Pin the deployed ID on the construct: `overrideLogicalId(\"{}\")`.", resource.local_id())
        }
        (Some(_), ..) if let Some(origin) = &resource.generated_from => {
            format!(
                "Undo the rename at {origin}: the ID {} is generated from that entry's name, alias or list.",
                resource.local_id()
            )
        }
        (Some(_), ..) => format!("Keep the logical ID {}; `cfnrisk fix` puts it back.", resource.local_id()),
        (_, Some(step), _) => step,
        (.., Some(edit)) => format!("Keep {id}.{} {}.", edit.path, as_it_was(&edit.before)),
        _ if root.impact != Impact::Remove || analysis.update.deletes_stack => return Vec::new(),
        _ => match &resource.generated_from {
            Some(origin) => format!("Keep what generates {id} in the template, at {origin}."),
            None => format!("Keep {id} in the template."),
        },
    };
    let in_place =
        edit.and_then(|edit| edit.effect.row).map(|(row, path)| filled(&row.fix, root, path)).unwrap_or_default();
    if in_place.is_empty() { vec![keep] } else { in_place }
}

fn as_it_was(before: &Value) -> String {
    match before.known() {
        Some(_) if before.to_string() != MASK => format!("at {}", before.quoted()),
        _ => "as it is deployed".into(),
    }
}

/// The policy value that keeps this type's data at the least cost.
pub fn keeping_policy(resource: &Resource) -> &'static str {
    if resource.supports_snapshots() { "Snapshot" } else { "Retain" }
}

/// Fills the placeholders of an overlay row's text.
pub fn fill(text: &str, change: &Change, path: &str) -> String {
    let value = |side: &Option<Resource>| match side {
        Some(resource) if resource.is_seen() => resource.get(path).to_string(),
        _ => "a value that the reply does not show".to_owned(),
    };
    let text = text.replace("{path}", &path.replace('/', ".")).replace("{id}", change.id());
    if text.contains('{') {
        text.replace("{before}", &value(&change.old)).replace("{after}", &value(&change.new))
    } else {
        text
    }
}

pub fn filled(steps: &[String], change: &Change, path: &str) -> Vec<String> {
    steps.iter().map(|step| fill(step, change, path)).collect()
}
