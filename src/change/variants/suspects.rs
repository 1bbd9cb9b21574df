//! The resources that could change under other values, so that the rest need no second evaluation.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::plain::is_plain_resource;
use crate::change::Update;
use crate::change::comparison::PairedSides;
use crate::document::{Entry, Node};
use crate::template::{Scope, Template};
use crate::words::parallel::Load;

/// Those that the text of the templates gives away.
pub struct Suspects(Scope);

impl Suspects {
    pub(in crate::change) fn of(paired: &PairedSides<'_>) -> Self {
        let templates @ [old, new] = [&paired.old.template, &paired.new.template];
        let has_same_values = paired.old.parameters.values == paired.new.parameters.values;
        let has_same_definitions = have_alike(["Mappings", "Conditions"], templates);
        if paired.guessable.is_empty()
            || !has_same_values
            || !has_same_definitions
            || templates.into_iter().any(reaches_further)
        {
            return Self(Scope::Everything);
        }

        let olds = resources_by_id(old);
        let suspects = resources(new).iter().filter(|Entry { key, value, .. }| {
            !are_alike(olds.get(key).copied(), Some(value)) || has_branch_that_refers(value)
        });
        Self(Scope::Only(
            suspects.map(|entry| entry.key.clone()).collect(),
        ))
    }

    /// With those that change or are switched off under the report's own guesses.
    pub fn with_those_of(mut self, main: &Update) -> Self {
        if let Scope::Only(suspects) = &mut self.0 {
            let stacks = [main.old_stack(), main.new_stack()];
            let switched_off = stacks
                .into_iter()
                .flat_map(|stack| stack.switched_off.keys());
            let ids = main.changes.keys().chain(switched_off);
            suspects.extend(ids.map(|id| id.as_str().into()));
        }
        self
    }

    /// Whether the text shows already that no other values need a trial.
    pub(in crate::change) fn are_plain(&self, paired: &PairedSides<'_>) -> bool {
        let Scope::Only(suspects) = &self.0 else {
            return false;
        };
        let templates = [&paired.old.template, &paired.new.template];
        let by_id = templates.map(resources_by_id);
        let is_plain = |id| {
            let entries = by_id.each_ref().map(|all| all.get(id).copied());
            is_plain_resource(entries, &paired.guessable)
        };
        let load = Load::of_changes(suspects.len());
        have_alike(["Parameters", "Outputs"], templates)
            && !load
                .map(suspects.iter().collect(), is_plain)
                .contains(&false)
    }

    pub fn scope(self) -> Scope {
        self.0
    }
}

fn have_alike(sections: [&str; 2], [old, new]: [&Template; 2]) -> bool {
    let mut sections = sections.into_iter();
    sections.all(|section| are_alike(old.root().get(section), new.root().get(section)))
}

fn resources_by_id(template: &Template) -> HashMap<&SmolStr, &Node> {
    let entries = resources(template).iter();
    entries.map(|entry| (&entry.key, &entry.value)).collect()
}

fn resources(template: &Template) -> &[Entry] {
    template.root().entries_of("Resources")
}

/// Whether a resource can change while its own entry stays as it is.
fn reaches_further(template: &Template) -> bool {
    template.has_transform() || Template::may_link(template.text())
}

fn are_alike(old: Option<&Node>, new: Option<&Node>) -> bool {
    match (old, new) {
        (Some(old), Some(new)) => old.is_written_like(new),
        _ => old.is_none() && new.is_none(),
    }
}

/// A branch that the guesses do not take may refer to something that is replaced.
fn has_branch_that_refers(resource: &Node) -> bool {
    let mut found = false;
    resource.walk(&mut |node| {
        if let Some(("Fn::If", arguments)) = node.call() {
            found |= arguments
                .items()
                .iter()
                .any(|branch| branch.text().is_none());
        }
    });
    found
}
