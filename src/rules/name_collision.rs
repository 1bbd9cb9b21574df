use super::hazards;
use super::prelude::*;
use crate::analysis::{Claim, Collision, Obstruction, Pairing, claims_of};
use crate::behavior::overlay::{Basis, KeyRow};
use crate::words::text::capitalized;

pub const RULE: Rule = Rule {
    severity: Stop,
    summary: "The new resource cannot be created while the old one exists.",
    why: "CloudFormation creates first and deletes last. A name, CIDR range, route, port or \
          attachment that stays the same is still taken at that point, so the update fails and \
          rolls back. So does one that declares what a service has made by itself, such as a \
          function's log group. Where it is only a guess that the name must be unique, this is a review.",
    safe_way: "Avoid the replacement or the rename. Otherwise change the name too, or remove and \
               add in two deployments.",
    outcome: Harm::Cannot("be created while the old one exists"),
    check: Some(check),
    audit: Some(audit),
};

const CUSTOM_NAMED: &str =
    "CloudFormation cannot update a stack when a custom-named resource requires replacing";

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    hazards::report(analysis, findings);
    for collision in &analysis.collisions().found {
        match collision.obstruction {
            Obstruction::Deployed if collision.claim.can_be_taken_over() => {}
            Obstruction::Deployed => report(analysis, collision, findings),
            Obstruction::New => report_duplicate(collision, findings),
            Obstruction::Implied(row) => report_implied(collision, row, findings),
        }
    }
    for rename in analysis
        .renames
        .all
        .iter()
        .filter(|rename| rename.to_stack.is_some())
    {
        check_move(analysis, rename, findings);
    }
}

fn report<'a>(analysis: &Analysis<'a>, collision: &Collision<'a>, findings: &mut Findings<'a>) {
    let Collision {
        claimant,
        holder,
        ref claim,
        ..
    } = *collision;
    let change = analysis.filed_under(claimant);
    let what = claim.what();
    let usual_error = if holder.id == *claimant.id() {
        CUSTOM_NAMED
    } else {
        "already exists in stack"
    };

    let draft = findings
        .on(change, Stop, message(analysis, collision))
        .resting_on(claim.basis)
        .aws_error(Some(
            claim
                .row
                .and_then(|row| row.error.as_deref())
                .unwrap_or(usual_error),
        ))
        .with_evidence(&claim.key);

    if holder.id == *change.id() {
        if holder.id != *claimant.id() {
            draft.outcome(Harm::Cannot("take its new ID while the old one exists"));
        }
        draft
            .ways(avoid(analysis, change))
            .besides(analysis.data(holder).map(Chore::SaveData));
    } else {
        draft
            .outcome(Harm::Will("collide with what is deployed"))
            .way(Rewrite::ClaimFreeKey {
                id: claimant.id(),
                what,
            });
    }
    match claim.row.filter(|row| !row.fix.is_empty()) {
        Some(row) => draft.ways_of_row(&row.fix, &Filling::of_change(change, "")),
        None => draft.way(Rewrite::ChangeKeyOrSplit {
            holder: &holder.id,
            what,
        }),
    };
}

fn report_duplicate<'a>(collision: &Collision<'a>, findings: &mut Findings<'a>) {
    let Collision {
        claimant,
        holder,
        ref claim,
        ..
    } = *collision;
    let what = claim.what();
    let message = format!(
        "{} and {} both need the {what} {}. The update fails and rolls back.",
        holder.id,
        claimant.id(),
        phrases::claimed(claim)
    );
    findings
        .on(claimant, Stop, message)
        .outcome(Harm::Will("collide with another new one"))
        .aws_error(claim.row.and_then(|row| row.error.as_ref()))
        .with_evidence(&claim.key)
        .way(Rewrite::ClaimFreeKey {
            id: claimant.id(),
            what,
        });
}

fn report_implied<'a>(
    collision: &Collision<'a>,
    row: &'static KeyRow,
    findings: &mut Findings<'a>,
) {
    let Collision {
        claimant,
        holder,
        ref claim,
        ..
    } = *collision;
    let effect =
        Filling::of_id(&holder.id).fill(row.effect.as_deref().unwrap_or("{id} has made it"));
    let message = format!(
        "{} needs the {} {}, which exists already: {effect}. The update fails and rolls back.",
        claimant.id(),
        row.what.as_deref().unwrap_or("name"),
        phrases::claimed(claim)
    );
    findings
        .on(claimant, Stop, message)
        .resting_on(row.basis)
        .outcome(Harm::Will("collide with what is deployed"))
        .aws_error(row.error.as_ref())
        .with_evidence(&claim.key)
        .ways_of_row(&row.fix, &Filling::of_id(claimant.id()));
}

fn message<'a>(
    analysis: &Analysis<'a>,
    Collision {
        claimant,
        holder,
        claim,
        ..
    }: &Collision<'a>,
) -> String {
    let change = analysis.filed_under(claimant);
    let needs = format!("needs the {} {}", claim.what(), phrases::claimed(claim));
    let clash = if holder.id == *change.id() {
        let opening = phrases::opening(analysis, change);
        format!("{opening} the new one {needs} while the old one still has it")
    } else {
        format!("{} {needs} while {} still has it", claimant.id(), holder.id)
    };
    let effect = match (claim.row.and_then(|row| row.effect.as_ref()), claim.basis) {
        (Some(effect), _) => capitalized(&Filling::of_change(change, "").fill(effect)),
        (None, Basis::Guessed) => "If that must be unique, the update fails and rolls back".into(),
        (None, Basis::Sourced) => "The update fails and rolls back".into(),
    };
    format!("{clash}. {effect}.")
}

/// A resource that moves to another stack takes its name along.
fn check_move<'a>(analysis: &Analysis<'a>, rename: &Pairing<'a>, findings: &mut Findings<'a>) {
    let change = &analysis.update.changes[&rename.old.id];
    let Some(claim) = kept_claim(analysis, rename) else {
        return;
    };
    let (severity, when) = if analysis.is_retained(change) {
        (Stop, "since the old one is retained")
    } else {
        (Review, "if it is deployed before this one")
    };
    let message = format!(
        "{} {} and keeps its {} {}, so the other stack's update fails {when}.",
        rename.old.id,
        phrases::event(analysis, change),
        claim.what(),
        phrases::claimed(&claim)
    );
    findings
        .on(change, severity, message)
        .resting_on(claim.basis)
        .certain_if(severity == Stop)
        .aws_error(Some("already exists"))
        .ways(avoid(analysis, change));
}

fn kept_claim<'a>(analysis: &Analysis<'a>, rename: &Pairing<'a>) -> Option<Claim<'a>> {
    let wanted = claims_of(rename.new, analysis.update.new_stack());
    let mut by_key: foldhash::HashMap<_, Vec<_>> = foldhash::HashMap::default();
    // A key that holds a reference is another key in another stack.
    for claim in wanted
        .iter()
        .filter(|claim| !claim.key.iter().any(Value::has_reference))
    {
        by_key.entry(&claim.key).or_default().push(claim);
    }
    let mut held = claims_of(rename.old, analysis.update.old_stack()).into_iter();
    held.find(|claim| {
        by_key
            .get(&claim.key)
            .into_iter()
            .flatten()
            .any(|new| new.overlaps(claim))
    })
}

fn audit<'a>(survey: &Survey<'a>, findings: &mut Findings<'a>) {
    for resource in survey
        .valuables()
        .filter(|resource| !resource.behavior.schema.deletes_first)
    {
        let mut claims = claims_of(resource, survey.stack).into_iter();
        let Some(name) = claims.find(|claim| claim.is_name() && claim.basis == Basis::Sourced)
        else {
            continue;
        };
        let message = format!(
            "{} has the fixed name {}, so any replacement that keeps the name fails.",
            resource.id,
            phrases::claimed(&name)
        );
        findings
            .on_resource(resource, Note, message)
            .aws_error(Some(CUSTOM_NAMED))
            .way(Keep::FixedName);
    }
}
