//! What to look for in other stacks.

use foldhash::HashSet;

use super::graph::Graph;
use super::{Surroundings, exports, survey};
use crate::change::{Audit, Changes, Update};
use crate::config::StackSettings;
use crate::template::{Resource, Stack};
use crate::value::Value;
use crate::words::{LogicalId, distinct};

/// Each entry starts with the ID of what would be used.
#[derive(Debug, Default)]
pub struct Needs {
    /// The names of the exports that change or go.
    pub exports: Vec<(LogicalId, Value)>,
    /// For each resource that goes: the physical IDs, ARNs and endpoints that stand for it.
    pub identifiers: Vec<(LogicalId, String)>,
    /// The outputs that publish it.
    pub outputs: Vec<(LogicalId, LogicalId)>,
    /// The names of the SSM parameters that publish it.
    pub parameters: Vec<(LogicalId, Value)>,
}

impl Needs {
    pub fn of_update(update: &Update, surroundings: &Surroundings) -> Self {
        let mut needs = Self::of_one_variant(update, surroundings);
        for variant in &update.variants.all {
            needs.add(Self::of_one_variant(&variant.update, surroundings));
        }
        needs
    }

    fn add(&mut self, other: Self) {
        add_new(&mut self.exports, other.exports);
        add_new(&mut self.identifiers, other.identifiers);
        add_new(&mut self.outputs, other.outputs);
        add_new(&mut self.parameters, other.parameters);
    }

    fn of_one_variant(update: &Update, surroundings: &Surroundings) -> Self {
        let going = update.outgoing().filter(|(change, _)| !change.is_routine());
        let going: Vec<_> = going.map(|(_, old)| old).collect();
        let mut needs =
            Self::of_resources(&going, update.old_stack(), surroundings, &update.changes);
        for export in exports::changed(update) {
            needs
                .exports
                .push((export.id.clone(), export.old.export.clone()));
        }
        needs
    }

    pub fn of_audit(audit: &Audit, surroundings: &Surroundings, settings: &StackSettings) -> Self {
        let valuables: Vec<_> = survey::valuables(&audit.stack, settings).collect();
        let mut needs =
            Self::of_resources(&valuables, &audit.stack, surroundings, &Changes::default());
        for (id, output) in audit.stack.exports() {
            needs.exports.push((id.clone(), output.export.clone()));
        }
        needs
    }

    /// Whether other stacks' templates have to be read, beyond those of known importers.
    pub fn needs_search(&self) -> bool {
        !(self.identifiers.is_empty() && self.outputs.is_empty() && self.parameters.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.exports.is_empty() && !self.needs_search()
    }

    fn of_resources(
        resources: &[&Resource],
        stack: &Stack,
        surroundings: &Surroundings,
        changes: &Changes,
    ) -> Self {
        let ids: HashSet<_> = resources.iter().map(|resource| &resource.id).collect();
        let users = Graph::of(stack, |id| ids.contains(id));

        let mut needs = Self::default();
        for resource in resources {
            let id = &resource.id;
            needs.add_identifier(id, surroundings.physical_id(id, changes));
            needs.add_publisher(id, resource);
            for link in users.users(id) {
                if link.is_output {
                    needs.outputs.push((id.clone(), link.holder.clone()));
                    let deployed = surroundings.output_values.get(&link.holder);
                    needs.add_identifier(
                        id,
                        deployed.map(String::as_str).filter(|text| identifies(text)),
                    );
                } else if let Some(user) = stack.resource(&link.holder) {
                    needs.add_publisher(id, user);
                }
            }
        }
        needs
    }

    fn add_identifier(&mut self, id: &LogicalId, text: Option<&str>) {
        self.identifiers
            .extend(text.map(|text| (id.clone(), text.to_owned())));
    }

    fn add_publisher(&mut self, id: &LogicalId, publisher: &Resource) {
        for row in &publisher.behavior.overlay.publishes {
            let names = publisher.select(&row.name).into_iter();
            self.parameters
                .extend(names.map(|name| (id.clone(), name.clone())));
        }
    }
}

fn add_new<T: std::hash::Hash + Eq>(items: &mut Vec<T>, more: Vec<T>) {
    *items = distinct(items.drain(..).chain(more));
}

/// An attribute such as a port or a zone does not identify anything.
fn identifies(text: &str) -> bool {
    text.contains("amazonaws.com") || text.starts_with("arn:")
}
