//! Computes the changes between two evaluated stacks, as CloudFormation would.

mod blind_spots;
mod faults;
mod implication;
mod org_formation;
mod stack_outputs;

use std::sync::Arc;

use foldhash::HashSet;

pub use faults::Faults;

use super::resource_change::{Proviso, Requirement};
use super::{
    Authority, Cause, Changes, Comparer, Doubt, Edit, Evaluated, Reason, ResourceChange, Sides,
    Update,
};
use crate::template::Resource;
use crate::value::{Origin, PropertyPath, Value};
use crate::words::limits::Size;
use crate::words::{Impact, Result, Truth, bail};
use faults::Wiring;
use implication::implies;

impl Evaluated {
    pub fn predict(self) -> Result<Update> {
        let Self {
            sides,
            doubts,
            mut remarks,
        } = self;
        let sides = sides.edited(|old, new| stack_outputs::spell_alike(old, new));
        let Wiring { order, faults } = Wiring::of(&sides.new);
        let faults = Faults::sorted(faults, &sides.old);
        let changes = changes_between(&sides, &order)?;

        let mut all_doubts = blind_spots::doubts(Comparer {
            sides: &sides,
            changes: &changes,
        });
        all_doubts.extend(
            doubts
                .into_iter()
                .filter(|doubt| !is_about_a_change_anyway(doubt, &changes)),
        );
        remarks.extend(changed_defaults(&sides, &changes));
        Ok(Update {
            sides,
            changes,
            authority: Authority::Prediction,
            faults,
            doubts: all_doubts,
            remarks,
            variants: Default::default(),
            earlier: None,
            precedent: None,
        })
    }
}

/// A closed nested stack whose own properties change is reported as that.
fn is_about_a_change_anyway(doubt: &Doubt, changes: &Changes) -> bool {
    let change = doubt.id().and_then(|id| changes.get(id));
    matches!(doubt.reason, Reason::HalfSeenStack)
        && change.is_some_and(ResourceChange::has_property_edits)
}

/// In dependency order, one pass carries each replacement all the way.
fn changes_between(sides: &Sides, order: &[usize]) -> Result<Changes> {
    let mut changes = Changes::default();
    let mut size = Size::default();
    for &index in order {
        let comparer = Comparer {
            sides,
            changes: &changes,
        };
        let new = &sides.new.resources[index];
        let change = match sides.old.resources.get(&new.id) {
            Some(old) => modification(comparer, old, new),
            None => Some(arrival_or_departure(
                comparer,
                ResourceChange::new(Impact::Add, None, Some(new)),
            )),
        };
        let Some(change) = change else { continue };

        size = change.edits.iter().map(Edit::size).fold(size, Size::plus);
        if let Err(limit) = size.check() {
            bail!(Limit, "{}: the list of changes {limit}", sides.name);
        }
        changes.insert(new.id.clone(), change);
    }
    for old in sides
        .old
        .resources
        .values()
        .filter(|old| !sides.new.has(&old.id))
    {
        let comparer = Comparer {
            sides,
            changes: &changes,
        };
        let change = arrival_or_departure(
            comparer,
            ResourceChange::new(Impact::Remove, Some(old), None),
        );
        changes.insert(old.id.clone(), change);
    }
    add_nested_stacks(sides, &mut changes);
    Ok(changes)
}

fn arrival_or_departure(comparer: Comparer<'_>, change: ResourceChange) -> ResourceChange {
    let Sides { old, new, .. } = comparer.sides;
    let switch = new
        .switched_off
        .get(change.id())
        .or(old.switched_off.get(change.id()));
    ResourceChange {
        causes: switch
            .map(|switch| comparer.causes_of_switch(switch))
            .unwrap_or_default(),
        proviso: Proviso::of(change.resource(), Requirement::Holds),
        ..change
    }
}

/// `None` if the resource stays as it is.
fn modification(
    comparer: Comparer<'_>,
    old: &Arc<Resource>,
    new: &Arc<Resource>,
) -> Option<ResourceChange> {
    let edits = if old.kind == new.kind {
        comparer.edits_between(old, new)
    } else {
        vec![type_edit(old, new)]
    };
    let worst = edits.iter().map(|edit| edit.effect.impact).max();
    let (impact, proviso) = match worst {
        _ if worst != Some(Impact::Replace) && may_exist_without(old, new) => {
            (Impact::Remove, Proviso::of(new, Requirement::DoesNotHold))
        }
        None if may_exist_without(new, old) => {
            (Impact::Add, Proviso::of(old, Requirement::DidNotHold))
        }
        _ => (worst?, Proviso::of(old, Requirement::Holds)),
    };
    Some(ResourceChange {
        edits,
        proviso,
        ..ResourceChange::new(impact, Some(old), Some(new))
    })
}

/// Whether one version's condition can hold where that of the other does not.
fn may_exist_without(one: &Resource, other: &Resource) -> bool {
    let may_differ = match (condition_of(one), condition_of(other)) {
        (_, None) => false,
        (None, Some(_)) => true,
        (Some(own), Some(others)) => own != others && !implies(own, others),
    };
    may_differ && !one.behavior.is_routine()
}

fn condition_of(resource: &Resource) -> Option<&Value> {
    Some(&resource.condition.as_ref()?.form)
}

fn type_edit(old: &Resource, new: &Resource) -> Edit {
    Edit {
        path: PropertyPath::parse("Type"),
        is_attribute: true,
        before: Value::text(old.kind.clone()),
        after: Value::text(new.kind.clone()),
        differs: Truth::Yes,
        causes: Vec::new(),
        effect: Impact::Replace.into(),
    }
}

/// A nested stack is updated when anything in it is.
fn add_nested_stacks(sides: &Sides, changes: &mut Changes) {
    let mut next = 0;
    while let Some((id, _)) = changes.get_index(next) {
        next += 1;
        if let Some(parent) = id.parent()
            && !changes.contains_key(&parent)
            && let Some(old) = sides.old.resources.get(&parent)
            && let Some(new) = sides.new.resources.get(&parent)
        {
            changes.insert(
                parent,
                ResourceChange::new(Impact::Update, Some(old), Some(new)),
            );
        }
    }
}

/// Remarks on the parameters that change something only through a new default.
fn changed_defaults(sides: &Sides, changes: &Changes) -> Vec<String> {
    let edits = changes.values().flat_map(|change| &change.edits);
    let of_edits = edits.flat_map(|edit| &edit.causes);
    let of_switches = changes.values().flat_map(|change| &change.causes);
    let causing: HashSet<_> = of_edits
        .chain(of_switches)
        .filter_map(Cause::origin)
        .collect();

    let defaulted = sides
        .new
        .parameters
        .iter()
        .filter(|parameter| parameter.defaulted);
    defaulted
        .map(|parameter| Origin::Parameter(parameter.id.clone()))
        .filter(|origin| causing.contains(origin))
        .map(|origin| {
            format!(
                "{origin} changes by its Default; a deployment that reuses previous values will \
             not see that"
            )
        })
        .collect()
}
