use super::advice::Step;
use super::hazards;
use super::prelude::*;
use crate::analysis::Obstacle;
use crate::behavior::overlay::Basis;
use crate::words::text::shell_word;

pub const RULE: Rule = Rule {
    severity: Stop,
    summary: "The old resource cannot be deleted: something outside the stack uses it, it is \
              protected, or it is not empty.",
    why: "The delete runs in the cleanup, where it hangs or fails. The update still ends as \
          complete, and the old resource is left outside the stack. A template does not show \
          whether a bucket or a repository is empty, so cfnrisk assumes that it is not.",
    safe_way: "Move the users away, switch the protection off or empty the resource first. Or \
               retain it on purpose.",
    outcome: Harm::Cannot("be deleted"),
    check: Some(check),
    audit: None,
};

/// What is in the way of one delete.
struct Block<'a> {
    reason: String,
    basis: Basis,
    aws_error: Option<&'static str>,
    ways: Vec<Step<'a>>,
}

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    hazards::report(analysis, findings);
    if analysis.update.deletes_stack() && analysis.surroundings.termination_protection {
        let message = "The stack has termination protection, so it cannot be deleted.";
        findings
            .on_stack(analysis.update.name(), Stop, message.into())
            .way(Chore::LiftTerminationProtection);
    }

    let mut may_be_held = Vec::new();
    for (change, old) in analysis
        .deleted_or_left()
        .filter(|(change, _)| !analysis.is_retained(change))
    {
        let Some(block) = held_by_other_stacks(analysis, old)
            .or_else(|| held_by_outsiders(analysis, old))
            .or_else(|| own_obstacle(analysis, old))
        else {
            if !old.behavior.overlay.held.is_empty() && !change.is_routine() {
                may_be_held.push(old);
            }
            continue;
        };
        findings
            .on(change, Stop, message(analysis, change, &block.reason))
            .resting_on(block.basis)
            .aws_error(block.aws_error)
            .with_policy()
            .ways(avoid(analysis, change))
            .ways(block.ways.into_iter().map(|step| vec![step]))
            .besides(listing_command(analysis, old).map(|command| Chore::ListHolders { command }));
    }
    findings.doubts.extend(doubts(analysis, &may_be_held));
}

fn held_by_other_stacks<'a>(analysis: &Analysis<'a>, old: &Resource) -> Option<Block<'a>> {
    let row = old.behavior.overlay.held.first()?;
    let users = analysis.uses.of_resource(&old.id).iter();
    let holders: Vec<_> = users.filter(|user| user.holds(old)).collect();
    let stacks = distinct(holders.iter().map(|user| user.stack.as_str()));
    let way = match analysis.successor(&old.id) {
        Some(_) => Deployment::UsersSecond { stacks },
        None => Deployment::UsersFirst { stacks },
    };
    (!holders.is_empty()).then(|| Block {
        reason: format!(
            "CloudFormation tries to delete the old one, which is still used by {}: {}",
            listed(&holders, 5),
            row.effect
        ),
        basis: row.basis,
        aws_error: row.error.as_deref(),
        ways: vec![way.into()],
    })
}

fn held_by_outsiders<'a>(analysis: &Analysis<'a>, old: &Resource) -> Option<Block<'a>> {
    let row = old.behavior.overlay.held.first()?;
    let strangers = analysis.strangers_on(old).filter(|own| own.are_outsiders)?;
    (!strangers.interfaces.is_empty()).then(|| Block {
        reason: format!(
            "CloudFormation tries to delete the old one, which is still used from outside the stack by {}: {}",
            listed(&strangers.interfaces, 3),
            row.effect
        ),
        basis: row.basis,
        aws_error: row.error.as_deref(),
        ways: vec![Chore::MoveHolders.into()],
    })
}

fn own_obstacle<'a>(analysis: &Analysis<'a>, old: &Resource) -> Option<Block<'a>> {
    Some(match analysis.obstacle(old)? {
        Obstacle::Protection(row) => Block {
            reason: format!("it is deleted while {} is on, which AWS refuses", row.path),
            basis: row.basis,
            aws_error: None,
            ways: vec![
                Deployment::ProtectionOffFirst { path: &row.path }.into(),
                Deployment::RetainToKeep.into(),
            ],
        },
        Obstacle::Content(row) => Block {
            reason: "it is deleted, which fails unless it is empty (a template does not show that)"
                .to_owned(),
            basis: row.basis,
            aws_error: row.error.as_deref(),
            ways: vec![Chore::EmptyIt.into(), Deployment::RetainToKeep.into()],
        },
    })
}

fn message(analysis: &Analysis<'_>, change: &ResourceChange, reason: &str) -> String {
    let ending = if analysis.update.deletes_stack() {
        "The stack ends in DELETE_FAILED."
    } else {
        "The update still completes, and the old one is left outside the stack."
    };
    let mut message = format!("{} {reason}. {ending}", phrases::opening(analysis, change));
    if let Some(data) = change.outgoing().and_then(|old| analysis.data(old))
        && analysis.successor(change.id()).is_some()
    {
        message += &format!(" The application moves to a new, empty {}.", data.noun);
    }
    message
}

fn listing_command(analysis: &Analysis<'_>, old: &Resource) -> Option<String> {
    let command = old.behavior.overlay.held.first()?.list_holders.as_ref()?;
    let physical_id = shell_word(analysis.physical_id(&old.id)?);
    Some(command.replace("{physical_id}", &physical_id))
}

/// Who else might hold these resources.
fn doubts(analysis: &Analysis<'_>, going: &[&Resource]) -> Vec<Doubt> {
    let ids = going.iter().map(|old| old.id.clone());
    let unsearched: Vec<_> = ids
        .filter(|id| !analysis.uses.were_searched || analysis.physical_id(id).is_none())
        .collect();

    let mut doubts = Vec::new();
    if !unsearched.is_empty() {
        doubts.push(Doubt::of_stack(Reason::UnsearchedHolders(unsearched)));
    }
    for old in going {
        let reason = match analysis.strangers_on(old) {
            Some(strangers) if strangers.interfaces.is_empty() => None,
            Some(strangers) => Some(Reason::UntracedInterfaces(listed(&strangers.interfaces, 3))),
            None => listing_command(analysis, old)
                .map(|listing_command| Reason::HoldersMadeByHand { listing_command }),
        };
        doubts.extend(reason.map(|reason| Doubt::of_change(&old.id, reason)));
    }
    doubts
}
