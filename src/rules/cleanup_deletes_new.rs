use super::prelude::*;
use crate::analysis::Collision;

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
    for Collision { claimant, holder, claim } in analysis.collisions.iter().filter(|collision| collision.is_takeover()) {
        let (Some(row), Some(going)) = (claim.row, analysis.update.changes.get(&holder.id)) else { continue };
        let Some(policy) = analysis.fate(going).filter(|old| old.fate != Fate::Retained) else { continue };
        let effect = row.effect.as_deref().unwrap_or("the new one takes it over, then deleting the old one empties it");
        let rival = if *claimant.id() == holder.id { "its replacement" } else { claimant.id() };
        let message = format!("{} and {rival} write the same {}: {}.", holder.id, row.what, advice::fill(effect, going, ""));
        findings
            .on(going, if row.unverified { Review } else { Stop }, message)
            .error(row.error.as_ref())
            .fix(advice::avoid(analysis, going))
            .fix([format!("Or first deploy only {}: Retain on {}, so that nothing is cleaned up.", policy.policy, holder.id)])
            .fix(advice::filled(&row.fix, going, ""));
    }
}
