//! The routes that avoid a change, by undoing what started it.

use super::{Keep, Route, of_row};
use crate::analysis::{Analysis, Hop};
use crate::change::{Cause, Edit, ResourceChange};
use crate::rules::Filling;
use crate::words::{Impact, LogicalId};

/// Empty where there is nothing to undo, as when the stack is deleted.
pub fn avoid<'a>(analysis: &Analysis<'a>, change: &'a ResourceChange) -> Vec<Route<'a>> {
    let trail = analysis.trail(analysis.filed_under(change), None);
    let start = trail.deeper().unwrap_or(trail).start().plainest();
    // The database may know how to make this very edit without a replacement.
    if let Some(matched) = start.edit.and_then(|edit| edit.effect.matched)
        && !matched.row.fix.is_empty()
    {
        return of_row(
            &matched.row.fix,
            &Filling::of_change(start.change, matched.path),
        );
    }
    let id = start.change.id();
    // Under its old ID it would still be replaced.
    let beside_rename = analysis
        .edit_beside_rename(id)
        .map(|edit| Keep::value_before(id, &edit));
    let steps = beside_rename
        .into_iter()
        .chain(what_to_keep(analysis, start));
    let route: Route<'a> = steps.map(Into::into).collect();
    Vec::from_iter((!route.is_empty()).then_some(route))
}

impl<'a> Keep<'a> {
    pub fn value_before(id: &'a LogicalId, edit: &Edit) -> Self {
        Self::Value {
            id,
            path: edit.path.clone(),
            before: edit.before.clone(),
        }
    }
}

fn what_to_keep<'a>(analysis: &Analysis<'a>, start: Hop<'a>) -> Option<Keep<'a>> {
    let resource = start.change.resource();
    if let Some(rename) = analysis.renames.of(&resource.id) {
        let changes_level = rename.old.id.is_nested() != rename.new.id.is_nested();
        let leaves_its_stack = rename.to_stack.is_some() || changes_level;
        return Some(if leaves_its_stack {
            Keep::InStack(resource)
        } else {
            Keep::Id(resource)
        });
    }
    for cause in start.causes() {
        if let Cause::Input { origin, before, .. } = cause {
            return Some(Keep::Input { origin, before });
        }
    }
    if let Some(edit) = start.edit {
        return Some(Keep::value_before(&resource.id, edit));
    }
    if start.change.impact == Impact::Remove && start.change.new.is_some() {
        return Some(Keep::Condition(&resource.id));
    }
    let is_removed = start.change.impact == Impact::Remove && !analysis.update.deletes_stack();
    is_removed.then_some(Keep::Resource(resource))
}
