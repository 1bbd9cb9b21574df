use super::prelude::*;
use crate::analysis::Obstacle;
use crate::text::shell_word;

pub const RULE: Rule = Rule {
    id: "delete-blocked",
    severity: Stop,
    summary: "The old resource cannot be deleted: another stack uses it, it is protected, or it is not empty.",
    why: "The delete runs in the cleanup, where it hangs or fails. The update still ends as complete, and the old \
          resource is left outside the stack. A template does not show whether a bucket or a repository is empty, so \
          cfnrisk assumes that it is not.",
    safe_way: "Move the users away, switch the protection off or empty the resource first. Or retain it on purpose.",
    outcome: "cannot be deleted",
    check,
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let update = analysis.update;
    if update.deletes_stack && analysis.surroundings.termination_protection {
        findings
            .on_id(&update.name, Stop, "The stack has termination protection, so it cannot be deleted.".into())
            .headline("stack", RULE.outcome)
            .fix(["Switch it off with `aws cloudformation update-termination-protection`."]);
    }
    let ending = if update.deletes_stack {
        "The stack ends in DELETE_FAILED."
    } else {
        "The update still completes, and the old one is left outside the stack."
    };
    let mut unchecked = Vec::new();
    for (change, old) in analysis.outgoing().filter(|(_, old)| !analysis.is_kept_by_collision(&old.id)) {
        if analysis.is_retained(change) {
            continue;
        }
        let (id, held) = (&old.id, old.behavior.overlay.held.first());
        let start = advice::opening(analysis, change);
        let emptied = analysis
            .data(old)
            .filter(|_| analysis.successor(id).is_some())
            .map(|data| format!(" The application moves to a new, empty {}.", data.noun));
        let holders: Vec<_> = analysis.outside_users(id).filter(|user| user.holds(old)).collect();
        let (severity, reason, error, step) = match (held, analysis.obstacle(old)) {
            (Some(row), _) if !holders.is_empty() => (
                if row.unverified { Review } else { Stop },
                format!("it is deleted while {} still uses it: {}", listed(&holders, 5), row.effect),
                row.error.as_ref(),
                format!(
                    "Or first deploy {} without it, then make this change.",
                    listed(holders.iter().map(|user| &user.stack).collect::<indexmap::IndexSet<_>>(), 8)
                ),
            ),
            (_, Some(Obstacle::Protection(path))) => (
                Stop,
                format!("it is deleted while {path} is on, which AWS refuses"),
                None,
                format!(
                    "Or, to really delete it, first deploy only {path} switched off. To keep it, deploy Retain first."
                ),
            ),
            (_, Some(Obstacle::Content(row))) => (
                if row.unverified { Review } else { Stop },
                "it is deleted, which fails unless it is empty (a template does not show that)".to_owned(),
                row.error.as_ref(),
                "Or save what you need and empty it first. To keep it, deploy Retain first.".to_owned(),
            ),
            (held, None) => {
                unchecked.extend(held.filter(|_| !change.is_routine()).map(|_| old));
                continue;
            }
        };
        findings
            .on(change, severity, format!("{start} {reason}. {ending}{}", emptied.unwrap_or_default()))
            .error(error)
            .with_policy()
            .fix(advice::avoid(analysis, change))
            .fix([step])
            .fix(listing_command(analysis, old).map(|command| format!("List what else holds it with `{command}`.")));
    }
    note_unchecked(analysis, findings, &unchecked);
}

fn listing_command(analysis: &Analysis<'_>, old: &Resource) -> Option<String> {
    let command = old.behavior.overlay.held.first()?.list_holders.as_ref()?;
    Some(command.replace("{physical_id}", &shell_word(analysis.physical_id(&old.id)?)))
}

fn note_unchecked(analysis: &Analysis<'_>, findings: &mut Findings<'_>, going: &[&Resource]) {
    let is_unchecked = |old: &&&Resource| !analysis.surroundings.searched || analysis.physical_id(&old.id).is_none();
    if let ids @ [_, ..] = &going.iter().filter(is_unchecked).map(|old| &old.id).collect::<Vec<_>>()[..] {
        findings.unknowns.push(format!("outside users of {}, which would block the delete, were not checked; that takes --consumers and --resources", listed(ids, 5)));
    }
    for old in going {
        let command = listing_command(analysis, old);
        findings.unknowns.extend(command.map(|command| {
            format!("holders of {} that were made outside CloudFormation; list them with `{command}`", old.id)
        }));
    }
}
