//! The chain from what the user edited to what happens to a resource.

use super::Analysis;
use crate::behavior::Impact;
use crate::change::{Cause, Change, Edit};
use crate::template::{Unknown, Value};

/// One step of a chain: a change, and the edit through which the step before reaches it.
pub type Step<'a> = (&'a Change, Option<&'a Edit>);

impl Cause {
    /// `parameter DbName`, `Vpc`, `manual edit`.
    pub fn name(&self) -> String {
        match self {
            Self::Input { name, .. } => name.to_string(),
            Self::Resource(reference) => format!("resource {reference}"),
            Self::Drift => "a manual edit, which is reverted".into(),
            Self::StackTags => "stack tags".into(),
        }
    }

    fn with_values(&self) -> String {
        match self {
            Self::Input { name, before, after }
                if name.starts_with("condition ") && (before.is_hole() || after.is_hole()) =>
            {
                name.to_string()
            }
            Self::Input { name, before, after } => format!("{name}{}", transition(before, after)),
            other => other.name(),
        }
    }
}

/// Of the edits that give a change its impact, one that the user made if there is any.
fn deciding_edit(change: &Change) -> Option<&Edit> {
    change
        .deciding_edits()
        .min_by_key(|edit| (edit.is_attribute, edit.effect.has(|row| row.mild), edit.upstream().next().is_some()))
}

/// ` "a" -> "b"`, or nothing where the values say nothing.
fn transition(before: &Value, after: &Value) -> String {
    let is_shown = |value: &Value| value.arguments_of(Unknown::NOT_SHOWN).is_none();
    match (before.quoted(), after.quoted()) {
        (before_text, after_text) if before_text != after_text && is_shown(before) && is_shown(after) => {
            format!(" {before_text} -> {after_text}")
        }
        _ => String::new(),
    }
}

impl<'a> Analysis<'a> {
    /// The steps from a change back to its root cause, nearest first. `edit` picks where to start.
    pub fn trail(&self, change: &'a Change, edit: Option<&'a Edit>) -> Vec<Step<'a>> {
        let changes = &self.update.changes;
        let first = (change, edit.or_else(|| deciding_edit(change)));
        let mut trail = vec![first];
        let mut next = self.upstream_of(first).and_then(|upstream| changes.get_index_of(upstream.id()));
        // The bound ends a walk around a cycle.
        while let Some(index) = next.filter(|_| trail.len() <= changes.len()) {
            let (edit, upstream) = self.steps[index];
            trail.push((&changes[index], edit));
            next = upstream;
        }
        trail
    }

    /// Looks each change's step up once, since a long chain is walked from each of its links.
    pub(super) fn find_steps(&mut self) {
        let step = |change: &'a Change| {
            let edit = deciding_edit(change);
            (
                edit,
                self.upstream_of((change, edit)).and_then(|upstream| self.update.changes.get_index_of(upstream.id())),
            )
        };
        self.steps = self.changes().map(step).collect();
    }

    /// What the user edited: a parameter, a mapping entry or a resource.
    pub fn root_of(&self, trail: &[Step<'a>]) -> String {
        let Some(&(change, edit)) = trail.last() else { return String::new() };
        let input =
            edit.map_or(&change.causes, |edit| &edit.causes).iter().find(|cause| matches!(cause, Cause::Input { .. }));
        input.map_or_else(|| self.old_id(change.id()).to_owned(), Cause::name)
    }

    fn upstream_of(&self, (change, edit): Step<'a>) -> Option<&'a Change> {
        let changes = &self.update.changes;
        let change_of = |id: &str| changes.get(self.old_id(id));
        if let Some(edit) = edit {
            return edit.upstream().filter_map(|cause| change_of(&cause.resource)).max_by_key(|cause| cause.impact);
        }
        // What goes with its nested stack, or is renamed along with what it refers to, is part of that story.
        let resource = change.resource();
        let parent =
            resource.parent().and_then(|parent| changes.get(parent)).filter(|parent| parent.impact == Impact::Remove);
        let renamed = || resource.references().into_iter().find(|target| self.rename_of(&target.resource).is_some());
        parent.or_else(|| change_of(&self.rename_of(&resource.id).and_then(|_| renamed())?.resource))
    }

    /// The chain in words, root cause first.
    pub fn why(&self, trail: &[Step<'a>]) -> Vec<String> {
        const ENDS: usize = 3;
        let mut lines = Vec::new();
        for (distance, &(change, edit)) in trail.iter().enumerate().rev() {
            let is_root = distance + 1 == trail.len();
            let causes = edit.map_or(&change.causes, |edit| &edit.causes).iter();
            let inputs: Vec<_> =
                causes.filter(|cause| is_root && !matches!(cause, Cause::Resource(_))).take(3).collect();
            lines.extend(inputs.iter().map(|cause| cause.with_values()));
            if distance < ENDS || trail.len() - distance <= ENDS {
                lines.push(self.step_in_words(change, edit, distance > 0, is_root && inputs.is_empty()));
            } else if distance == ENDS {
                lines.push(format!("{} more", trail.len() - 2 * ENDS));
            }
        }
        lines.dedup();
        lines
    }

    fn step_in_words(&self, change: &Change, edit: Option<&Edit>, with_id: bool, with_values: bool) -> String {
        let id = change.id();
        let Some(edit) = edit else {
            return match (self.rename_of(id), change.impact) {
                (Some(rename), _) => format!("{} is renamed to {}", rename.from, rename.to),
                (_, Impact::Remove) if self.update.deletes_stack => "the stack is deleted".to_owned(),
                (_, Impact::Remove) if self.update.new.switched_off.contains_key(id) => {
                    format!("{id} is left out, as its condition is false")
                }
                (_, Impact::Remove) if change.new.is_some() => format!("{id} gets another condition"),
                (_, Impact::Remove) => format!("{id} is no longer in the template"),
                (_, Impact::Add | Impact::Import) => format!("{id} is new"),
                (_, impact) => format!("{id}: {}", impact.name()),
            };
        };
        let place = if with_id { format!("{id}.{}", edit.path) } else { edit.path.to_string() };
        let values = if with_values { transition(&edit.before, &edit.after) } else { String::new() };
        let outcome = match edit.effect.impact {
            Impact::Replace => ", which forces replacement",
            Impact::MayReplace if edit.certain => ", which can force replacement",
            Impact::MayReplace => ", which forces replacement if its value turns out to differ",
            Impact::Interruption => ", which interrupts it",
            _ if values.is_empty() => " changes",
            _ => "",
        };
        let effect = edit
            .effect
            .row
            .filter(|(row, _)| edit.effect.impact.replaces() && !row.effect.is_empty() && !row.effect.contains('{'));
        format!("{place}{values}{outcome}{}", effect.map(|(row, _)| format!(" ({})", row.effect)).unwrap_or_default())
    }
}
