use super::prelude::*;
use super::{guards, hazards};
use crate::analysis::Policy;
use crate::words::Truth;

pub const RULE: Rule = Rule {
    severity: Review,
    summary: "A policy, a deletion protection, a retention or a guard, such as a backup plan or a \
              trail, is dropped, shortened or switched off.",
    why: "The update itself looks harmless. But a shorter retention expires what is already \
          stored, and without the policy or the protection a later edit takes the data with it.",
    safe_way: "Keep the setting, unless this is the first step of a planned deletion.",
    outcome: Harm::Will("lose some of its protection"),
    check: Some(check),
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    hazards::report(analysis, findings);
    guards::report(analysis, findings);
    termination_protection_off(analysis, findings);
    for change in analysis.changes().filter(|change| !change.changes_type()) {
        for policy in Policy::BOTH {
            weaker_policy(analysis, change, policy, findings);
        }
        protection_off(change, findings);
    }
}

/// `cdk deploy` sets it to what the manifest says.
fn termination_protection_off<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let update = analysis.update;
    let [old, new] = [update.old_stack(), update.new_stack()].map(|stack| {
        stack
            .synthesis
            .as_ref()
            .map(|own| own.termination_protection)
    });
    if old.unwrap_or(analysis.surroundings.termination_protection) && new == Some(false) {
        let message = format!(
            "terminationProtection of {} goes from true to false, so one `cdk destroy` or click \
             can delete the stack.",
            update.name()
        );
        findings
            .on_stack(update.name(), Review, message)
            .outcome(Harm::Will("lose its termination protection"))
            .way(Keep::TerminationProtection);
    }
}

fn weaker_policy<'a>(
    analysis: &Analysis<'a>,
    change: &'a ResourceChange,
    policy: Policy,
    findings: &mut Findings<'a>,
) {
    let mut attributes = change.edits.iter().filter(|edit| edit.is_attribute);
    let Some(edit) = attributes.find(|edit| edit.path.property() == policy.name()) else {
        return;
    };
    let Some((old, new)) = change.both() else {
        return;
    };
    let Some(data) = analysis.data(old) else {
        return;
    };

    let before = policy.of(old);
    let after = policy.of(new);
    if after.fate < before.fate {
        let event = match policy {
            Policy::Deletion => "removal or rename",
            Policy::UpdateReplace => "replacement",
        };
        let effect = match after.fate {
            Fate::Snapshotted => "leaves only a snapshot of",
            _ => "can delete",
        };
        let message = format!(
            "The {policy} of {} goes from {} to {}, so a later {event} {effect} its {}.",
            old.id, before.setting, after.setting, data.holds
        );
        findings
            .on(change, Review, message)
            .edit(edit)
            .outcome(Harm::Will("lose the policy that keeps its data"))
            .certain_if(after.fate != Fate::Unknown && before.fate != Fate::Unknown)
            .way(Keep::Policy {
                policy,
                setting: before.setting,
            });
    } else if !old.is_seen() {
        let reason = Reason::PolicyNotShown {
            policy: policy.name(),
        };
        findings.doubts.push(Doubt::of_change(&old.id, reason));
    }
}

fn protection_off<'a>(change: &'a ResourceChange, findings: &mut Findings<'a>) {
    let Some((old, new)) = change.both() else {
        return;
    };
    for row in &old.behavior.overlay.protection {
        let is_switched_off = old.is_protected_by(row).and(!new.is_protected_by(row));
        // With no values in a reply it may just as well be switched on.
        let Some(edit) = change.edit_at(&row.path).filter(|_| old.is_seen()) else {
            continue;
        };
        let verb = match is_switched_off {
            Truth::Yes => "is",
            Truth::Maybe => "may be",
            Truth::No => continue,
        };
        let message = format!(
            "The deletion protection of {} {verb} switched off, so a later edit can delete it.",
            old.id
        );
        findings
            .on(change, Review, message)
            .edit(edit)
            .outcome(Harm::Will("lose its deletion protection"))
            .resting_on(row.basis)
            .certain_if(is_switched_off.is_yes())
            .way(Keep::Protection);
    }
}
