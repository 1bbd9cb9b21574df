use super::hazards;
use super::prelude::*;
use crate::analysis::{DELETION_POLICY, REPLACE_POLICY, policy_of};

pub const RULE: Rule = Rule {
    id: "protection-weakened",
    severity: Review,
    summary: "A policy, deletion protection, backup or retention is dropped or shortened.",
    why: "The update itself looks harmless. But a shorter retention expires what is already stored, and without the \
          policy or the protection a later edit takes the data with it.",
    safe_way: "Keep the setting, unless this is the first step of a planned deletion.",
    outcome: "will lose some of its protection",
    check,
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    hazards::report(analysis, findings);
    for change in analysis.changes().filter(|change| !change.changes_type()) {
        let Some((old, new)) = change.both() else { continue };
        for (policy, event) in [(DELETION_POLICY, "removal or rename"), (REPLACE_POLICY, "replacement")] {
            let Some(edit) = change.edits.iter().find(|edit| edit.is_attribute && edit.path.property() == policy)
            else {
                continue;
            };
            let (Some(data), before, after) = (analysis.data(old), policy_of(old, policy), policy_of(new, policy))
            else {
                continue;
            };
            if after.fate < before.fate {
                let outcome = if after.fate == Fate::Snapshotted { "leaves only a snapshot of" } else { "can delete" };
                let message = format!(
                    "The {policy} of {} goes from {} to {}, so a later {event} {outcome} its {}.",
                    old.id, before.value, after.value, data.holds
                );
                findings.on(change, Review, message).edit(edit).fix([format!("Keep {policy}: {}.", before.value)]);
            } else if !old.is_seen() {
                findings.unknowns.push(format!("the {policy} of {} changes, and the reply does not show how", old.id));
            }
        }
        if let Some((path, edit)) =
            old.protection().filter(|_| new.protection().is_none()).and_then(|path| Some((path, change.edit_at(path)?)))
        {
            let verb = if new.get(path).is_hole() { "may be" } else { "is" };
            let message =
                format!("The deletion protection of {} {verb} switched off, so a later edit can delete it.", old.id);
            findings
                .on(change, Review, message)
                .edit(edit)
                .fix(["Keep it on, unless this is the first step of deleting the resource."]);
        }
    }
}
