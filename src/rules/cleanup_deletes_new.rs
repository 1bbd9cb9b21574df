use super::prelude::*;
use crate::analysis::claims_of;
use crate::behavior::overlay::KeyRow;

pub const RULE: Rule = Rule {
    id: "cleanup-deletes-new",
    severity: Stop,
    summary: "The update succeeds, then deleting the old resource undoes the new one.",
    why: "Some resources write to a slot that holds one thing: a queue's policy, a DNS record, a security group rule. \
          The new resource takes the slot over, and the cleanup of the old one then empties it. The stack reports success.",
    safe_way: "Keep the logical ID, or deploy DeletionPolicy: Retain on the old resource first.",
    outcome: "will be undone by the cleanup",
    check,
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let takeovers = analysis.collisions.iter().filter(|collision| collision.is_takeover());
    let takeovers =
        takeovers.filter_map(|collision| Some((collision.holder, collision.claimant.resource(), collision.claim.row?)));
    for (holder, rival, row) in takeovers.chain(shared_slots(analysis)) {
        let Some(going) = analysis.update.changes.get(&holder.id) else { continue };
        let Some(policy) = analysis.fate(going).filter(|old| old.fate != Fate::Retained) else { continue };
        let effect = row.effect.as_deref().unwrap_or("the new one takes it over, then deleting the old one empties it");
        let rival = if rival.id == holder.id { "its replacement" } else { &rival.id };
        let message =
            format!("{} and {rival} write the same {}: {}.", holder.id, row.what, advice::fill(effect, going, ""));
        findings
            .on(going, if row.unverified { Review } else { Stop }, message)
            .error(row.error.as_ref())
            .fix(advice::avoid(analysis, going))
            .fix([format!(
                "Or first deploy only {}: Retain on {}, so that nothing is cleaned up.",
                policy.policy, holder.id
            )])
            .fix(advice::filled(&row.fix, going, ""));
    }
}

/// Removed resources, each with one that stays untouched and writes the same slot.
fn shared_slots<'a>(analysis: &Analysis<'a>) -> Vec<(&'a Resource, &'a Resource, &'static KeyRow)> {
    let update = analysis.update;
    let slots = |resource: &'a Resource| {
        let has_slot = resource.behavior.overlay.key.iter().any(|row| row.cleanup);
        let claims = has_slot.then(|| claims_of(resource, &update.old)).into_iter().flatten();
        claims
            .filter_map(move |claim| Some(((claim.space, claim.key), (resource, claim.row.filter(|row| row.cleanup)?))))
    };
    let removed = analysis.outgoing().filter(|(change, _)| change.impact == Impact::Remove);
    let emptied: foldhash::HashMap<_, _> = removed.flat_map(|(_, old)| slots(old)).collect();
    let stays = |resource: &&Resource| {
        !emptied.is_empty() && resource.condition.is_none() && !update.changes.contains_key(&resource.id)
    };
    let kept = update.old.resources.values().filter(stays).flat_map(slots);
    kept.filter_map(|(slot, (stayer, _))| emptied.get(&slot).map(|&(going, row)| (going, stayer, row))).collect()
}
