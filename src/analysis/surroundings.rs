//! The world outside the stack, as one value. The analysis says what it needs, and files or AWS fill it in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::document::{Document, Node};
use crate::error::{Result, bail};
use crate::report::Source;
use crate::template::{Id, Output, Resource, Value};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Surroundings {
    pub physical_ids: BTreeMap<Id, String>,
    /// The deployed values of the stack's outputs. They serve the search, and may be secrets.
    #[serde(skip)]
    pub output_values: BTreeMap<Id, String>,
    /// Whether other stacks were searched.
    pub searched: bool,
    pub uses: Vec<Use>,
    pub stack_policy: Option<String>,
    pub stack_status: Option<String>,
    pub termination_protection: bool,
    pub validations: Vec<Validation>,
    /// In a saved review, the fingerprints that the findings had before values were masked.
    pub fingerprints: BTreeMap<String, String>,
    /// Whether an export may change, and AWS would not say who imports it.
    pub has_unchecked_export: bool,
    /// Look-ups that failed or were denied.
    pub unknowns: Vec<String>,
}

/// Something of this stack that another stack uses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub used: Used,
    pub stack: String,
    /// The resource that holds the reference, its type and the property. Empty where only the stack is known.
    pub resource: String,
    pub kind: String,
    pub via: String,
    /// False where a name with holes in it only may be ours.
    pub certain: bool,
}

/// The ID of what is used, with how. Exactly one field is set.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Used {
    /// An output that is imported by its export name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub export: Option<Id>,
    /// A resource whose physical ID, ARN or endpoint another stack has, by any other way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<Id>,
}

impl Use {
    /// A use of which only the stack is known.
    pub fn by_stack(used: Used, stack: String) -> Self {
        Self { used, stack, resource: String::new(), kind: String::new(), via: String::new(), certain: true }
    }

    /// Whether this use keeps AWS from deleting the resource.
    pub fn holds(&self, resource: &Resource) -> bool {
        resource.behavior.overlay.held.iter().any(|row| row.by.is_empty() || row.by.contains(&self.kind))
    }
}

impl std::fmt::Display for Use {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.resource.as_str() {
            "" => write!(out, "stack {}", self.stack),
            resource => write!(out, "{resource} in stack {} ({})", self.stack, self.via),
        }
    }
}

/// A result of CloudFormation's early validation.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Validation {
    pub resource: Id,
    pub name: String,
    pub reason: String,
    /// False for a warning.
    pub fails: bool,
}

/// What to look for in other stacks.
#[derive(Debug, Default)]
pub struct Needs {
    /// The exports that change or go, by their output.
    pub exports: Vec<(Id, Value)>,
    /// For each resource that goes: the physical IDs, ARNs and endpoints that stand for it.
    pub identifiers: Vec<(Id, String)>,
    /// The outputs that publish it.
    pub outputs: Vec<(Id, Id)>,
    /// The names of the SSM parameters that publish it.
    pub parameters: Vec<(Id, Value)>,
}

impl Needs {
    /// Whether other stacks' templates have to be read, beyond those of known importers.
    pub fn needs_search(&self) -> bool {
        !(self.identifiers.is_empty() && self.outputs.is_empty() && self.parameters.is_empty())
    }
}

impl Surroundings {
    /// Reads saved `list-stack-resources` or `describe-stack-resources` output.
    pub fn read_physical_ids(&mut self, document: &Document) -> Result<()> {
        let (root, name) = (&document.root, &document.source.name);
        let Some(list) = root.get("StackResourceSummaries").or(root.get("StackResources")) else {
            bail!("{name} is not a list of resources; save one with `aws cloudformation list-stack-resources`");
        };
        if root.get("NextToken").is_some() {
            self.unknowns.push(format!("{name} has a NextToken, so some physical IDs are missing"));
        }
        let pair = |item: &Node| {
            Some((item.text_of("LogicalResourceId")?.into(), item.text_of("PhysicalResourceId")?.to_owned()))
        };
        self.physical_ids.extend(list.items().iter().filter_map(pair));
        Ok(())
    }
}

impl<'a> Analysis<'a> {
    /// The old outputs whose export changes or goes, with the output that has the export afterwards.
    pub fn changed_exports(&self) -> Vec<(&'a Id, &'a Output, Option<&'a Output>)> {
        let update = self.update;
        let exported = update.old.outputs.iter().filter(|(_, output)| output.export.is_present());
        let is_same = |old: &Value, new: &Value| update.comparer().edits(old, new).is_empty();
        let by_name: foldhash::HashMap<_, _> = update.new.outputs.values().map(|new| (&new.export, new)).collect();
        let with_successor = exported.map(|(id, old)| {
            let mut candidates = by_name.get(&old.export).copied().into_iter().chain(update.new.outputs.get(id));
            (id, old, candidates.find(|new| is_same(&old.export, &new.export)))
        });
        with_successor.filter(|(_, old, new)| new.is_none_or(|new| !is_same(&old.value, &new.value))).collect()
    }

    pub fn physical_id(&self, id: &str) -> Option<&str> {
        let from_reply = self.update.changes.get(id).and_then(|change| change.physical_id.as_deref());
        from_reply.or(self.surroundings.physical_ids.get(id).map(String::as_str))
    }

    pub fn needs(&self) -> Needs {
        let mut needs = Needs::default();
        if self.update.source == Source::Audit {
            let exported = self.update.old.outputs.iter().filter(|(_, output)| output.export.is_present());
            needs.exports.extend(exported.map(|(id, output)| (id.clone(), output.export.clone())));
            self.valuables().for_each(|resource| self.add_needs_of(resource, &mut needs));
        }
        needs.exports.extend(self.changed_exports().into_iter().map(|(id, old, _)| (id.clone(), old.export.clone())));
        for (_, old) in self.outgoing().filter(|(change, _)| !change.is_routine()) {
            self.add_needs_of(old, &mut needs);
        }
        needs
    }

    fn add_needs_of(&self, old: &Resource, needs: &mut Needs) {
        let publishes = |resource: &Resource| {
            let name = resource.behavior.overlay.publishes.first().map(|row| resource.get(&row.name).clone());
            name.filter(Value::is_present).map(|name| (old.id.clone(), name))
        };
        needs.identifiers.extend(self.physical_id(&old.id).map(|text| (old.id.clone(), text.to_owned())));
        needs.parameters.extend(publishes(old));
        for link in self.old_users.users(&old.id) {
            if link.is_output {
                needs.outputs.push((old.id.clone(), link.holder.clone()));
                // An attribute such as a port or a zone does not identify anything.
                let deployed = self
                    .surroundings
                    .output_values
                    .get(&link.holder)
                    .filter(|text| text.contains("amazonaws.com") || text.starts_with("arn:"));
                needs.identifiers.extend(deployed.map(|text| (old.id.clone(), text.clone())));
            } else {
                needs.parameters.extend(self.update.old.resources.get(&link.holder).and_then(publishes));
            }
        }
    }

    /// The uses of a resource by other stacks.
    pub fn outside_users<'s>(&'s self, id: &'s str) -> impl Iterator<Item = &'s Use> {
        self.surroundings.uses.iter().filter(move |found| found.used.resource.as_deref() == Some(id))
    }

    pub fn importers<'s>(&'s self, output: &'s str) -> impl Iterator<Item = &'s Use> {
        self.surroundings.uses.iter().filter(move |found| found.used.export.as_deref() == Some(output))
    }
}
