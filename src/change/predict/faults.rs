//! Follows the new template's references, for their order and for those that cannot work.

use foldhash::HashSet;

use crate::change::Sides;
use crate::change::order::DependencyOrder;
use crate::template::{Fault, Flaw, Resource, Stack};
use crate::value::Form;
use crate::words::LogicalId;

/// The positions of the new resources in dependency order, and what CloudFormation will refuse.
pub fn order_and_faults(sides: &Sides) -> (Vec<usize>, Vec<Fault>) {
    let stack = &sides.new;
    // A fault that the old side has too shows that our parameters or region are not the real ones.
    let old_flaws: HashSet<_> = sides.old.faults.iter().map(|fault| &fault.flaw).collect();
    let mut faults = stack.faults.clone();
    faults.retain(|fault| !old_flaws.contains(&fault.flaw));

    let mut needs = Vec::with_capacity(stack.resources.len());
    let mut dangling = Vec::new();
    for resource in stack.all() {
        let mut needed = Vec::new();
        for id in needed_by(resource, stack) {
            match stack.resources.get_index_of(id) {
                Some(index) => needed.push(index),
                None => dangling.push((resource, id)),
            }
        }
        needs.push(needed);
    }
    // A macro or a module may generate what is referred to.
    if !dangling.is_empty() && stack.is_whole() {
        for group in dangling
            .chunk_by(|a, b| a.0.id == b.0.id)
            .filter(|group| is_definite(group[0].0))
        {
            faults.extend(
                group
                    .iter()
                    .map(|&(resource, id)| fault(resource, Flaw::DanglingReference(id.clone()))),
            );
        }
    }

    let order = DependencyOrder::of(&needs);
    faults.extend(cycle_fault(&order.cycle, stack));
    (order.items, faults)
}

fn needed_by<'a>(resource: &'a Resource, stack: &Stack) -> Vec<&'a LogicalId> {
    let references = resource.references().into_iter();
    let mut ids: Vec<_> = references.map(|reference| &reference.resource).collect();
    ids.extend(&resource.depends_on);

    // Metadata may name its own resource, and DependsOn one that is switched off.
    let needs_itself = resource.properties.refers_to(&resource.id);
    ids.retain(|id| **id != resource.id || needs_itself);
    ids.retain(|id| !stack.switched_off.contains_key(*id) || !resource.depends_on.contains(id));
    ids
}

fn cycle_fault(cycle: &[usize], stack: &Stack) -> Option<Fault> {
    let members: Vec<&Resource> = cycle
        .iter()
        .map(|&index| &*stack.resources[index])
        .collect();
    let first = *members.first()?;
    let ids = members
        .iter()
        .chain([&first])
        .map(|member| member.id.clone());
    members
        .iter()
        .all(|member| is_definite(member))
        .then(|| fault(first, Flaw::Cycle(ids.collect())))
}

/// An undecided branch may never be taken.
fn is_definite(resource: &Resource) -> bool {
    let has_choice = resource
        .properties
        .any(&|part| matches!(part.form, Form::Choice(_)));
    resource.condition.is_none() && !has_choice
}

fn fault(resource: &Resource, flaw: Flaw) -> Fault {
    Fault {
        id: resource.id.clone(),
        flaw,
        place: resource.place.clone(),
    }
}
