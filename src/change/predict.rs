//! Computes the changes between two evaluated stacks, as CloudFormation would.

use super::order::dependency_order;
use super::{Change, Edit, Gap, Update};
use crate::behavior::{Effect, Impact};
use crate::template::{Fault, Form, PropertyPath, Resource, Secrecy, Value};

const ATTRIBUTES: [&str; 6] =
    ["DeletionPolicy", "UpdateReplacePolicy", "UpdatePolicy", "CreationPolicy", "Metadata", "Version"];

impl Update {
    /// Fills in `changes` from `old` and `new`. In dependency order, one pass carries each replacement all the way.
    pub fn predicted(mut self) -> Self {
        (self.has_templates, self.changes, self.gaps) = (true, Default::default(), Vec::new());
        for index in self.checked_order() {
            let new = &self.new.resources[index];
            let change = match self.old.resources.get(&new.id) {
                Some(old) => self.modification(old, new),
                None => Some(self.arrival_or_departure(Impact::Add, None, Some(new))),
            };
            self.changes.extend(change.map(|change| (change.id().clone(), change)));
        }
        for old in self.old.resources.values().filter(|old| !self.new.resources.contains_key(&old.id)) {
            self.changes.insert(old.id.clone(), self.arrival_or_departure(Impact::Remove, Some(old), None));
        }
        self.list_parents();
        self.compare_blind_spots();
        self
    }

    /// The new resources in dependency order. Cycles and references to nothing become faults.
    fn checked_order(&mut self) -> Vec<usize> {
        let (resources, mut faults) = (&self.new.resources, Vec::new());
        let mut fault = |resource: &Resource, message, error: &str| {
            faults.push(Fault { id: resource.id.clone(), message, error: error.into(), place: resource.place.clone() });
        };
        // A macro or a module may generate what is referred to, and an undecided branch may never be taken.
        let is_whole = self.new.is_whole();
        let is_definite = |resource: &Resource| {
            resource.condition.is_none() && !resource.properties.any(&|part| matches!(part.form, Form::Choice(_)))
        };
        let mut needs = Vec::with_capacity(resources.len());
        for resource in resources.values() {
            let named =
                resource.references().into_iter().map(|reference| &reference.resource).chain(&resource.depends_on);
            let mut needed = Vec::new();
            for id in named {
                match resources.get_index_of(id) {
                    Some(index) => needed.push(index),
                    None if resource.depends_on.contains(id) && self.new.switched_off.contains_key(id) => {}
                    None if is_whole && is_definite(resource) => {
                        fault(
                            resource,
                            format!("it refers to {id}, which the stack does not have"),
                            "Template format error: Unresolved resource dependencies",
                        );
                    }
                    None => {}
                }
            }
            // Metadata may name its own resource.
            needed.retain(|&index| resources[index].id != resource.id || resource.properties.refers_to(&resource.id));
            needs.push(needed);
        }
        let (order, cycle) = dependency_order(&needs);
        if let Some(&first) = cycle.first().filter(|_| cycle.iter().all(|&index| is_definite(&resources[index]))) {
            let ids: Vec<_> = cycle.iter().chain([&first]).map(|&index| resources[index].id.as_str()).collect();
            fault(
                &resources[first],
                format!("these resources form a cycle: {}", ids.join(" -> ")),
                "Circular dependency between resources",
            );
        }
        // A fault that the deployed template has too shows that our parameters or region are not the real ones.
        let is_new = |fault: &&Fault| self.old.faults.iter().all(|old| old.message != fault.message);
        self.faults = self.new.faults.iter().filter(is_new).cloned().chain(faults).collect();
        order
    }

    fn arrival_or_departure(&self, impact: Impact, old: Option<&Resource>, new: Option<&Resource>) -> Change {
        let mut change = Change::new(impact, old, new);
        let switch = self.new.switched_off.get(change.id()).or(self.old.switched_off.get(change.id()));
        change.causes = self.comparer().changed_inputs(switch.map_or(&[][..], Value::origins).to_vec(), Secrecy::Open);
        change.proviso = proviso(change.resource(), "holds");
        change
    }

    fn modification(&self, old: &Resource, new: &Resource) -> Option<Change> {
        let edits = if old.kind == new.kind { self.edits_between(old, new) } else { vec![type_edit(old, new)] };
        let impact = edits.iter().map(|edit| edit.effect.impact).max();
        let form = |resource: &Resource| resource.condition.as_ref().map(|(_, form)| form.clone());
        let same_condition = form(old) == form(new) || new.behavior.is_routine();
        let (impact, proviso) = match (impact, &new.condition) {
            (impact, Some(_)) if !same_condition && impact != Some(Impact::Replace) => {
                (Impact::Remove, proviso(new, "does not hold"))
            }
            (None, None) if !same_condition => (Impact::Add, proviso(old, "did not hold")),
            (impact, _) => (impact?, proviso(old, "holds")),
        };
        Some(Change { edits, proviso, ..Change::new(impact, Some(old), Some(new)) })
    }

    /// The edits of one resource, with their effects.
    pub(super) fn edits_between(&self, old: &Resource, new: &Resource) -> Vec<Edit> {
        let mut edits = self.comparer().edits(&old.properties, &new.properties);
        for edit in &mut edits {
            edit.effect = self.effect_of(edit, old, new);
        }
        edits.extend(self.comparer().edits(&old.attributes, &new.attributes).into_iter().map(|edit| {
            let impact = if ATTRIBUTES.contains(&edit.path.property()) { Impact::Update } else { Impact::Unknown };
            Edit { is_attribute: true, effect: impact.into(), ..edit }
        }));
        edits
    }

    pub(super) fn effect_of(&self, edit: &Edit, old: &Resource, new: &Resource) -> Effect {
        let mut effect = match edit.path.0.is_empty() {
            true => Impact::Unknown.into(),
            false => new.behavior.effect_of(&edit.path, self.subject(old, new)),
        };
        if edit.path.keys().any(|key| key == "Fn::Transform") || edit.before.calls_macro() || edit.after.calls_macro() {
            effect.impact = effect.impact.clamp(Impact::Unknown, Impact::MayReplace);
        }
        if !edit.certain {
            effect.impact = effect.impact.min(Impact::MayReplace);
        }
        effect
    }

    /// A nested stack is updated when anything in it is.
    pub(super) fn list_parents(&mut self) {
        let mut next = 0;
        while let Some((_, change)) = self.changes.get_index(next) {
            next += 1;
            if let Some(parent) = change.resource().parent().filter(|parent| !self.changes.contains_key(*parent))
                && let (Some(old), Some(new)) = (self.old.resources.get(parent), self.new.resources.get(parent))
            {
                self.changes.insert(new.id.clone(), Change::new(Impact::Update, Some(old), Some(new)));
            }
        }
    }

    fn compare_blind_spots(&mut self) {
        for (side, other) in [(&self.new, &self.old), (&self.old, &self.new)] {
            for spot in &side.blind_spots {
                if other.blind_spots.iter().any(|other| other.id == spot.id && other.content == spot.content) {
                    self.unknowns.push(format!("{} is unchanged; what it generates was not seen", spot.what));
                } else if self.gaps.iter().all(|gap| gap.id != spot.id) {
                    let message = format!("{} changes, and only AWS can expand it", spot.what);
                    self.gaps.push(Gap {
                        id: spot.id.clone(),
                        message,
                        content: spot.content.clone(),
                        place: spot.place.clone(),
                    });
                }
            }
        }
    }
}

fn proviso(resource: &Resource, outcome: &str) -> Option<String> {
    resource.condition.as_ref().map(|(name, _)| match name.as_str() {
        "" => format!("if its condition {outcome}"),
        name => format!("if condition {name} {outcome}"),
    })
}

fn type_edit(old: &Resource, new: &Resource) -> Edit {
    Edit {
        path: PropertyPath::parse("Type"),
        is_attribute: true,
        before: Value::text(old.kind.clone()),
        after: Value::text(new.kind.clone()),
        certain: true,
        causes: Vec::new(),
        effect: Impact::Replace.into(),
    }
}
