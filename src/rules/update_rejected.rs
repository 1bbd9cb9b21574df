use super::hazards;
use super::prelude::*;
use crate::analysis::{DELETION_POLICY, REPLACE_POLICY, StackPolicy};
use crate::template::NESTED_STACK;

pub const RULE: Rule = Rule {
    id: "update-rejected",
    severity: Stop,
    summary: "CloudFormation, the stack policy or the service will refuse the change.",
    why: "A change set lists what CloudFormation will attempt. Services refuse many edits only when they are made: \
          smaller storage, a downgrade, two new indexes at once. The update then rolls back.",
    safe_way: "Follow the finding's steps. Most such changes take two deployments, or a new resource.",
    outcome: "will have its update refused",
    check,
    audit: None,
};

const UPDATABLE: [&str; 8] = [
    "CREATE_COMPLETE",
    "UPDATE_COMPLETE",
    "UPDATE_ROLLBACK_COMPLETE",
    "IMPORT_COMPLETE",
    "IMPORT_ROLLBACK_COMPLETE",
    "REVIEW_IN_PROGRESS",
    "CREATE_FAILED",
    "UPDATE_FAILED",
];

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    hazards::report(analysis, findings);
    template_faults(analysis, findings);
    for change in analysis.changes() {
        new_type(change, findings);
        snapshot_policy(change, findings);
        misspelled_policy(change, findings);
        empty_release(analysis, change, findings);
    }
    stack_policy(analysis, findings);
    stack_state(analysis, findings);
}

fn template_faults<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for fault in &analysis.update.faults {
        findings
            .on_id(&fault.id, Stop, format!("CloudFormation will not accept {}: {}.", fault.id, fault.message))
            .at(fault.place.clone())
            .with_evidence([&Value::text(&fault.message)])
            .error(Some(&fault.error))
            .fix(["Correct the template, or the parameters if they are not the real ones."]);
    }
}

fn new_type<'a>(change: &'a Change, findings: &mut Findings<'a>) {
    if let Some((old, new)) = change.both().filter(|_| change.changes_type()) {
        findings
            .on(
                change,
                Stop,
                format!(
                    "{} changes from {} to {}, and a logical ID cannot change its type.",
                    new.id, old.kind, new.kind
                ),
            )
            .error(Some("Update of resource type is not permitted"))
            .fix([format!(
                "Give the new resource its own logical ID. The old {} is then removed, so check what it holds.",
                old.id
            )]);
    }
}

fn snapshot_policy<'a>(change: &'a Change, findings: &mut Findings<'a>) {
    let Some(new) = change.new.as_ref().filter(|new| new.behavior.is_known() && !new.supports_snapshots()) else {
        return;
    };
    let is_set = |resource: &Resource, policy: &str| resource.attributes.get(policy).known() == Some("Snapshot");
    let is_new = |policy: &&str| is_set(new, policy) && !change.old.as_ref().is_some_and(|old| is_set(old, policy));
    if let Some(policy) = [DELETION_POLICY, REPLACE_POLICY].into_iter().find(is_new) {
        let message = format!(
            "{} gets {policy}: Snapshot, but {} has no snapshots. CloudFormation refuses that, or takes it as Delete.",
            new.id, new.kind
        );
        findings.on(change, Review, message).fix([format!("Use {policy}: Retain.")]);
    }
}

fn misspelled_policy<'a>(change: &'a Change, findings: &mut Findings<'a>) {
    const VALUES: [&str; 4] = ["Delete", "Retain", "Snapshot", "RetainExceptOnCreate"];
    for (policy, values) in [(DELETION_POLICY, &VALUES[..]), (REPLACE_POLICY, &VALUES[..3])] {
        let Some(value) = change.new.as_ref().map(|new| new.attributes.get(policy)) else { return };
        if value.known().is_some_and(|text| !values.contains(&text))
            && change.old.as_ref().is_none_or(|old| old.attributes.get(policy) != value)
        {
            let message = format!("{} has {policy}: {value}, which is no value of that policy.", change.id());
            findings.on(change, Stop, message).fix([format!("Write one of {}.", values.join(", "))]);
        }
    }
}

/// A new version of something that has not changed.
fn empty_release<'a>(analysis: &Analysis<'a>, change: &'a Change, findings: &mut Findings<'a>) {
    let (update, new) = (analysis.update, change.resource());
    for row in new
        .behavior
        .overlay
        .release
        .iter()
        .filter(|row| row.needs_change.is_some() && matches!(change.impact, Impact::Add | Impact::Replace))
    {
        let Some(original) = new.get(&row.of).as_reference().map(|reference| &reference.resource) else { continue };
        let is_released =
            || update.old.resources.values().any(|old| old.kind == new.kind && old.get(&row.of).refers_to(original));
        if !super::stale_deployment::is_edited(update.changes.get(original), row) && is_released() {
            findings
                .on(
                    change,
                    Stop,
                    format!("{} is a new version of {original}, but nothing that a version holds has changed.", new.id),
                )
                .error(row.needs_change.as_ref())
                .fix([
                    "Keep the deployed version's logical ID and properties.".to_owned(),
                    format!("Or change something in {original} that a version holds, such as its Description."),
                ]);
        }
    }
}

fn stack_policy<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let Some(body) = analysis.surroundings.stack_policy.as_deref().filter(|_| !analysis.update.deletes_stack) else {
        return;
    };
    let Some(policy) = StackPolicy::parse(body) else {
        return findings.unknowns.push("the stack policy could not be read".into());
    };
    for change in analysis.changes() {
        let actions: &[&str] = match change.impact {
            Impact::Add | Impact::Import => &[],
            // AWS lists it, but has nothing to do.
            Impact::Update if change.edits.is_empty() && change.resource().kind != NESTED_STACK => &[],
            Impact::Remove => &["Update:Delete"],
            Impact::Replace => &["Update:Replace"],
            Impact::MayReplace => &["Update:Replace", "Update:Modify"],
            _ => &["Update:Modify"],
        };
        if let Some(action) = actions.iter().find(|action| policy.denies(action, change.resource())) {
            let caveat = if change.impact == Impact::MayReplace { " If it comes to that, the" } else { " The" };
            findings
                .on(change, Stop, format!("The stack policy denies {action} on {}.{caveat} update rolls back.", change.id()))
                .error(Some("Action denied by stack policy"))
                .fix(advice::avoid(analysis, change))
                .fix(["Or, if the change is meant, allow it with `aws cloudformation set-stack-policy`, update, and put the policy back."]);
        }
    }
}

fn stack_state<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let (update, surroundings) = (analysis.update, &analysis.surroundings);
    if let Some(status) =
        surroundings.stack_status.as_deref().filter(|status| !UPDATABLE.contains(status) && !update.deletes_stack)
    {
        let (severity, step) = match status {
            "UPDATE_ROLLBACK_FAILED" => (Stop, "Run `aws cloudformation continue-update-rollback` first."),
            _ if status.ends_with("_IN_PROGRESS") => {
                (Review, "Wait for the running operation to end, and review again.")
            }
            _ if status.starts_with("ROLLBACK") || status.starts_with("DELETE") => {
                (Stop, "Delete the stack, and create it again.")
            }
            _ => (Review, "Look at the stack's events."),
        };
        findings
            .on_id(&update.name, severity, format!("The stack is in {status}."))
            .headline("stack", "cannot be updated now")
            .error(Some("state and can not be updated"))
            .fix([step]);
    }
    for validation in &surroundings.validations {
        let verb = if validation.fails { "fails" } else { "gets a warning from" };
        let message = format!("{} {verb} AWS's early validation ({}).", validation.resource, validation.name);
        findings
            .on_id(&validation.resource, if validation.fails { Stop } else { Review }, message)
            .because(update.changes.get(&validation.resource), None)
            .error(Some(&validation.reason))
            .fix(["Correct what AWS names, and create the change set again."]);
    }
}
