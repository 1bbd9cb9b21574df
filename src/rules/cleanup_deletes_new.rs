use foldhash::HashMap;

use super::prelude::*;
use crate::analysis::{Claim, claims_of};
use crate::behavior::overlay::KeyRow;
use crate::template::Stack;

pub const RULE: Rule = Rule {
    severity: Stop,
    summary: "The update succeeds, then deleting the old resource undoes the new one.",
    why: "Some resources write to a slot that holds one thing: a queue's policy, a DNS record, a \
          security group rule. The new resource takes the slot over, and the cleanup of the old \
          one then empties it. The stack reports success.",
    safe_way: "Keep the logical ID, or deploy DeletionPolicy: Retain on the old resource first.",
    outcome: Harm::Will("delete what the new one has just made"),
    check: Some(check),
    audit: None,
};

const USUAL_EFFECT: &str = "the new one takes it over, then deleting the old one empties it";

/// Two resources that write one slot.
struct SharedSlot<'a> {
    going: &'a Resource,
    rival: &'a Resource,
    row: &'static KeyRow,
}

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for SharedSlot { going, rival, row } in taken_over(analysis).chain(shared_all_along(analysis)) {
        let Some(change) = analysis.update.changes.get(&going.id) else {
            continue;
        };
        let Some(coverage) = analysis
            .coverage(change)
            .filter(|old| old.fate != Fate::Retained)
        else {
            continue;
        };
        let filling = Filling::of_change(change, "");
        let effect = filling.fill(row.effect.as_deref().unwrap_or(USUAL_EFFECT));
        let outcome = match analysis.update.changes.contains_key(&rival.id) {
            true => RULE.outcome,
            false => Harm::Will("delete what another resource has made"),
        };
        // A row with an error is for a type that may be refused instead.
        let ending = if row.error.is_none() {
            " The update still reports success."
        } else {
            ""
        };
        let rival = if rival.id == going.id {
            "its replacement"
        } else {
            rival.id.as_str()
        };
        let what = row.what.as_deref().unwrap_or("name");

        findings
            .on(
                change,
                Stop,
                format!(
                    "{} and {rival} have the same {what}: {effect}.{ending}",
                    going.id
                ),
            )
            .outcome(outcome)
            .resting_on(row.basis)
            .aws_error(row.error.as_ref())
            .ways(avoid(analysis, change))
            .way(Deployment::RetainFirst {
                id: &going.id,
                policy: coverage.policy,
            })
            .ways_of_row(&row.fix, &filling);
    }
}

fn taken_over<'a>(analysis: &Analysis<'a>) -> impl Iterator<Item = SharedSlot<'a>> {
    analysis.collisions().found.iter().filter_map(|collision| {
        let row = collision.claim.row.filter(|row| row.cleanup)?;
        Some(SharedSlot {
            going: collision.holder,
            rival: collision.claimant.resource(),
            row,
        })
    })
}

/// Removed resources, each with one that stays untouched and writes the same slot.
fn shared_all_along<'a>(analysis: &Analysis<'a>) -> Vec<SharedSlot<'a>> {
    let stack = analysis.update.old_stack();
    let mut emptied = HashMap::default();
    for (_, old) in analysis
        .outgoing()
        .filter(|(change, _)| change.impact == Impact::Remove)
    {
        emptied.extend(slots_of(old, stack).map(|slot| ((slot.space, slot.key), old)));
    }
    if emptied.is_empty() {
        return Vec::new();
    }

    let mut shared = Vec::new();
    let untouched = stack
        .all()
        .filter(|resource| !analysis.update.changes.contains_key(&resource.id));
    for rival in untouched.filter(|resource| resource.condition.is_none()) {
        for slot in slots_of(rival, stack) {
            if let Some(row) = slot.row
                && let Some(going) = emptied.get(&(slot.space, slot.key))
            {
                shared.push(SharedSlot { going, rival, row });
            }
        }
    }
    shared
}

fn slots_of<'a>(
    resource: &'a Resource,
    stack: &Stack,
) -> impl Iterator<Item = Claim<'a>> + use<'a> {
    let has_slot = resource.behavior.overlay.key.iter().any(|row| row.cleanup);
    let claims = if has_slot {
        claims_of(resource, stack)
    } else {
        Vec::new()
    };
    claims.into_iter().filter(Claim::can_be_taken_over)
}
