//! What can change with no sign of it in the templates.

use super::Analysis;
use crate::report::Source;
use crate::template::{NESTED_STACK, Resource};
use crate::text::listed;

impl Analysis<'_> {
    /// Lines for the report's `unknowns`.
    pub fn out_of_sight(&self) -> Vec<String> {
        let (update, mut unknowns) = (self.update, Vec::new());
        let unchanged = || update.new.resources.values().filter(|resource| !update.changes.contains_key(&resource.id));
        let closed: Vec<_> = unchanged()
            .filter(|resource| resource.kind == NESTED_STACK && !resource.opened)
            .map(|resource| &resource.id)
            .collect();
        if !closed.is_empty() {
            unknowns.push(format!("the templates of the nested stacks {} are not at hand", listed(closed, 5)));
        }
        if update.source == Source::ChangeSet {
            return unknowns;
        }
        let has_macro = |resource: &&Resource| resource.kind.ends_with("::MODULE") || resource.properties.calls_macro();
        if let expanded @ [_, ..] = &unchanged().filter(has_macro).map(|resource| &resource.id).collect::<Vec<_>>()[..]
        {
            unknowns.push(format!(
                "{} use a module, a macro or a remote include, whose content was not seen",
                listed(expanded, 5)
            ));
        }
        for resource in update.new.resources.values().filter(|resource| !resource.behavior.is_routine()) {
            unknowns.extend(self.ssm_triggers(resource).iter().map(|name| {
                format!(
                    "parameter {name} is read from SSM on every update, and a new value there replaces {}",
                    resource.id
                )
            }));
        }
        unknowns
    }
}
