use super::prelude::*;
use crate::analysis::{Collision, claims_of};
use crate::text::capitalized;

pub const RULE: Rule = Rule {
    id: "name-collision",
    severity: Stop,
    summary: "The new resource cannot be created while the old one exists.",
    why: "CloudFormation creates first and deletes last. A name, CIDR range, route, port or attachment that stays the \
          same is still taken at that point, so the update fails and rolls back. Where it is only a guess that the \
          name must be unique, this is a review.",
    safe_way: "Avoid the replacement or the rename. Otherwise change the name too, or remove and add in two deployments.",
    outcome: "cannot be created while the old one exists",
    check,
    audit: Some(audit),
};

const CUSTOM_NAMED: &str = "CloudFormation cannot update a stack when a custom-named resource requires replacing";

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for collision in analysis.collisions.iter().filter(|collision| !collision.is_takeover()) {
        let Collision { claimant, holder, claim } = collision;
        let change = &analysis.update.changes[analysis.old_id(claimant.id())];
        let (id, what, shown) = (change.id(), claim.what(), claim.shown());
        let is_own = holder.id == *id;
        let start = match is_own {
            true => format!(
                "{} the new one needs the {what} {shown} while the old one still has it",
                advice::opening(analysis, change)
            ),
            false => format!("{} needs the {what} {shown} while {} still has it", claimant.id(), holder.id),
        };
        let end = match claim.row.and_then(|row| row.effect.as_ref()) {
            Some(effect) => format!(". {}.", capitalized(&advice::fill(effect, change, ""))),
            None if claim.is_guess => ". If that must be unique, the update fails and rolls back.".to_owned(),
            None => ". The update fails and rolls back.".to_owned(),
        };
        let usual_error = if holder.id == *claimant.id() { CUSTOM_NAMED } else { "already exists in stack" };
        let own_fix = claim.row.map(|row| advice::filled(&row.fix, change, "")).filter(|steps| !steps.is_empty());
        let loss = analysis
            .data(holder)
            .filter(|_| is_own)
            .map(|data| format!("Either way the new {} starts empty: save its {} first.", data.noun, data.holds));
        findings
            .on(change, if claim.is_guess { Review } else { Stop }, start + &end)
            .error(Some(claim.row.and_then(|row| row.error.as_deref()).unwrap_or(usual_error)))
            .with_evidence(&claim.key).headline(change.resource().noun(), if is_own { RULE.outcome } else { "will collide with what is deployed" })
            .fix(if is_own { advice::avoid(analysis, change) } else { vec![format!("Give {} a {what} that is free.", claimant.id())] })
            .fix(own_fix.unwrap_or_else(|| vec![format!("Or change the {what} in the same update, or remove {} in one deployment and add the new one in the next.", holder.id)]))
            .fix(loss);
    }
    check_moves(analysis, findings);
}

/// A resource that moves to another stack takes its name along.
fn check_moves<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for (change, old) in analysis.outgoing() {
        let Some(new) = analysis.moved.get(&old.id) else { continue };
        let (held, wanted) = (claims_of(old, &analysis.update.old), claims_of(new, &analysis.update.new));
        if let Some(claim) =
            held.iter().find(|claim| wanted.iter().any(|other| other.key == claim.key && other.overlaps(claim)))
        {
            let is_retained = analysis.is_retained(change);
            let when = if is_retained { "since the old one is retained" } else { "if it is deployed before this one" };
            let message = format!(
                "{} {} and keeps its {} {}, so the other stack's update fails {when}.",
                old.id,
                advice::event(analysis, change),
                claim.what(),
                claim.shown()
            );
            findings
                .on(change, if is_retained && !claim.is_guess { Stop } else { Review }, message)
                .error(Some("already exists"))
                .fix(advice::avoid(analysis, change));
        }
    }
}

fn audit<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for resource in analysis.valuables() {
        let claims = claims_of(resource, &analysis.update.new);
        if let Some(claim) = claims
            .iter()
            .find(|claim| claim.what() == "name" && !claim.is_guess && !resource.behavior.schema.deletes_first)
        {
            let message = format!(
                "{} has the fixed name {}, so any replacement that keeps the name fails.",
                resource.id,
                claim.shown()
            );
            findings.on_resource(resource, Note, message).error(Some(CUSTOM_NAMED)).fix([
                "Leave it, since dropping the name replaces it too. When it must be replaced, change the name as well.",
            ]);
        }
    }
}
