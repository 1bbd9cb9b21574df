//! A stack that leaves the project is not deleted by that, so it has one finding: it is renamed, it
//! is deployed elsewhere, or it is only gone.

use super::Draft;
use super::prelude::*;
use crate::change::Operation;
use crate::words::RuleId;
use crate::words::text::count;

const STARTS_EMPTY: Harm = Harm::Will("start empty somewhere else");

pub fn fold<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    // A resource that turns up in another stack does meet its old self, or starts empty.
    findings.drafts.retain(|draft| {
        analysis.renames.of(&draft.id).is_some() && draft.rule != RuleId::DeleteBlocked
    });
    if let Some(heir) = heir(analysis) {
        return report_renamed(analysis, heir, findings);
    }
    let about_data = findings
        .drafts
        .iter_mut()
        .filter(|draft| draft.rule == RuleId::DataLoss);
    about_data.for_each(|draft| starts_empty(analysis, draft));

    let olds = analysis.update.old_stack().all();
    let left: Vec<_> = olds
        .filter(|old| analysis.renames.of(&old.id).is_none())
        .collect();
    match analysis.update.sides.operation {
        Operation::Relocate => report_relocated(analysis, &left, findings),
        _ => report_gone(analysis, &left, findings),
    }
}

/// The one other stack that takes most of the resources, where there are several.
fn heir<'a>(analysis: &Analysis<'a>) -> Option<&'a str> {
    let renames = &analysis.renames.all;
    let first = renames.first()?.to_stack?;
    let is_most =
        renames.len() > 1 && renames.len() * 2 > analysis.update.old_stack().resources.len();
    let is_only = renames.iter().all(|rename| rename.to_stack == Some(first));
    (is_most && is_only).then_some(first)
}

fn report_renamed<'a>(analysis: &Analysis<'a>, heir: &str, findings: &mut Findings<'a>) {
    let name = analysis.update.name();
    let drafts = std::mem::take(&mut findings.drafts);
    let collisions = drafts
        .iter()
        .filter(|draft| draft.rule == RuleId::NameCollision);
    let collisions: Vec<_> = collisions.collect();
    let olds: Vec<_> = analysis.update.old_stack().all().collect();
    let holders = holders_among(analysis, &olds);

    let event = match name.strip_prefix(heir) {
        Some(deployed_name) if deployed_name.starts_with(' ') => {
            "gets another deployed name".to_owned()
        }
        _ => format!("becomes {heir}"),
    };
    let mut message =
        format!("{name} {event}, which is a new stack to CloudFormation, and the old one stays.");
    let mut verdict = (
        RuleId::LogicalIdRename,
        Review,
        Harm::Will("be created again under a new name"),
    );
    if !holders.is_empty() {
        message += &format!(
            " The new one starts without the data of {}.",
            listed(holders, 8)
        );
        verdict = (
            RuleId::DataLeftBehind,
            Stop,
            Harm::Will("start empty under a new name"),
        );
    }
    if let Some(severity) = collisions.iter().map(|draft| draft.severity).max() {
        let ids = distinct(collisions.iter().map(|draft| &draft.id));
        message += &format!(
            " It cannot be created while the old one has the names of {}.",
            listed(ids, 8)
        );
        if severity >= verdict.1 {
            verdict = (
                RuleId::NameCollision,
                severity,
                Harm::Cannot("be created while the old one exists"),
            );
        }
    }
    let (rule, severity, outcome) = verdict;
    let draft = on_whole(analysis, &olds, findings.for_rule(rule), severity, message);
    draft.outcome(outcome).way(Keep::StackIdentity);
    if olds.iter().all(|old| old.behavior.can_be_refactored()) {
        draft.way(Deployment::StackRefactor);
    }
}

fn report_relocated<'a>(
    analysis: &Analysis<'a>,
    left: &[&'a Resource],
    findings: &mut Findings<'a>,
) {
    let holders = holders_among(analysis, left);
    if holders.is_empty() {
        return report_gone(analysis, left, findings);
    }
    let message = format!(
        "The env of {} changes, so it is deployed in another region or account. The stack there starts without the \
         data of {}, and the old one stays until it is deleted.",
        analysis.update.name(),
        listed(holders, 8)
    );
    on_whole(
        analysis,
        left,
        findings.for_rule(RuleId::DataLeftBehind),
        Stop,
        message,
    )
    .outcome(STARTS_EMPTY)
    .way(Keep::StackIdentity);
}

fn report_gone<'a>(analysis: &Analysis<'a>, left: &[&'a Resource], findings: &mut Findings<'a>) {
    let what = match (left.len(), analysis.update.old_stack().why_unseen()) {
        (0, None) => return,
        (0, Some(_)) => "all its resources".into(),
        (some, _) => count(some, "resource"),
    };
    let losers = left.iter().filter(|old| loses_data(analysis, old));
    let losers: Vec<_> = losers.map(|old| &old.id).collect();
    let (rule, data) = match losers.len() {
        0 => (RuleId::NotAnalyzed, String::new()),
        _ => (
            RuleId::DataLoss,
            format!(", with the data of {}", listed(losers, 8)),
        ),
    };
    let event = match analysis.update.sides.operation {
        Operation::Relocate => "is now deployed in another region or account",
        _ => "is no longer in the project",
    };
    let message = format!(
        "{} {event}, which deletes nothing by itself. If the stack is deleted, {what} would go{data}.",
        analysis.update.name()
    );
    on_whole(analysis, left, findings.for_rule(rule), Review, message)
        .outcome(Harm::Is("left the project, and may still be deployed"))
        .way(Chore::ReviewDeletion);
}

/// A finding on the stack that is tied to these of its resources.
fn on_whole<'f, 'a>(
    analysis: &Analysis<'a>,
    resources: &[&'a Resource],
    findings: &'f mut Findings<'a>,
    severity: Severity,
    message: String,
) -> &'f mut Draft<'a> {
    let unseen = analysis.update.old_stack().blind_spots.first();
    let place = resources.first().map(|first| &first.place);
    let place = place.or(unseen.map(|spot| &spot.place));
    findings
        .on_stack(analysis.update.name(), severity, message)
        .at(place.cloned().unwrap_or_default())
        .with_evidence(resources.iter().map(|old| &old.properties))
}

/// Nothing deletes the old stack, so the harm is that the new one has none of its data.
fn starts_empty<'a>(analysis: &Analysis<'a>, draft: &mut Draft<'a>) {
    let stack = analysis
        .renames
        .of(&draft.id)
        .and_then(|rename| rename.to_stack);
    draft.message = format!(
        "{} is now part of another stack, {}, where it starts empty. The old {} stays with its \
         data until its own stack is deleted.",
        draft.id,
        stack.unwrap_or_default(),
        draft.noun
    );
    draft.rule = RuleId::DataLeftBehind;
    draft.shows_policy = false;
    draft.advice = Default::default();
    draft.outcome(STARTS_EMPTY).way(Keep::StackIdentity);
    if draft
        .resource
        .is_some_and(|old| old.behavior.can_be_refactored())
    {
        draft.way(Deployment::StackRefactor);
    }
}

/// Whatever their policies are, none of their data is in the new stack.
fn holders_among<'a>(analysis: &Analysis<'a>, resources: &[&'a Resource]) -> Vec<&'a LogicalId> {
    let holders = resources
        .iter()
        .filter(|old| analysis.data(old).is_some_and(|data| !data.is_soft));
    holders.map(|old| &old.id).collect()
}

fn loses_data(analysis: &Analysis<'_>, old: &Resource) -> bool {
    let fate = analysis
        .update
        .changes
        .get(&old.id)
        .and_then(|change| analysis.fate(change));
    analysis.data(old).is_some() && fate.is_some_and(|fate| !fate.keeps_data())
}
