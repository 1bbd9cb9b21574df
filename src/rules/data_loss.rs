use std::collections::BTreeSet;

use super::prelude::*;
use crate::analysis::Data;

pub const RULE: Rule = Rule {
    id: "data-loss",
    severity: Stop,
    summary: "A resource that holds data is replaced or removed, and no policy keeps the data.",
    why: "CloudFormation builds a new resource and does not move the data into it. UpdateReplacePolicy covers only \
          replacements. A removal or a rename falls under the DeletionPolicy that is already deployed. Data that can \
          usually be rebuilt is a review, and so is a loss that needs other parameter values than the defaults.",
    safe_way: "Undo the edit. If it must happen, deploy a policy that keeps the data first, then restore or copy the data.",
    outcome: "will be deleted with its data",
    check,
    audit: Some(audit),
};

fn losses<'a>(analysis: &Analysis<'a>) -> impl Iterator<Item = (&'a Change, &'a Resource, Data<'a>)> {
    let is_deleted = |change: &Change, old: &Resource| {
        analysis.fate(change).is_some_and(|old| old.fate <= Fate::Unknown)
            && analysis.obstacle(old).is_none()
            && !analysis.is_kept_by_collision(&old.id)
    };
    analysis
        .outgoing()
        .filter_map(|(change, old)| Some((change, old, analysis.data(old)?)))
        .filter(move |(change, old, _)| is_deleted(change, old))
}

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for (change, old, Data { noun, holds, is_soft }) in losses(analysis) {
        let is_sure =
            change.impact != Impact::MayReplace && analysis.fate(change).is_some_and(|old| old.fate == Fate::Deleted);
        let caveat = if is_sure || change.impact == Impact::MayReplace {
            ""
        } else {
            ", unless a policy that cannot be seen keeps it"
        };
        let mut message =
            format!("{} the old {noun} is deleted with its {holds}{caveat}.", advice::opening(analysis, change));
        let has_successor = analysis.successor(&old.id).is_some();
        if has_successor {
            message += " Nothing is copied to the new one.";
        }
        let policy = if change.impact == Impact::Remove { "DeletionPolicy" } else { "UpdateReplacePolicy" };
        let value = advice::keeping_policy(old);
        let is_emptied = old.behavior.overlay.must_be_empty.iter().any(|row| row.emptied_by.is_some());
        let emptier = if is_emptied { ", with whatever empties it on deletion switched off" } else { "" };
        let next = match (has_successor, value) {
            (true, "Snapshot") => format!(
                "Make the change in a second deployment, and restore the snapshot into the new {noun}. (Retain would keep the old one running instead; the new one starts empty either way.)"
            ),
            (true, _) => format!("Make the change in a second deployment, and copy the {holds} over."),
            (false, _) => "Remove it in a second deployment.".to_owned(),
        };
        findings
            .on(change, if is_soft { Review } else { Stop }, message)
            .headline(noun, if is_sure { RULE.outcome } else { "may be deleted with its data" })
            .with_policy()
            .fix(advice::avoid(analysis, change))
            .fix([format!("Or first deploy only {policy}: {value} on {}{emptier}. {next}", old.id)]);
    }
    with_other_parameters(analysis, findings);
}

/// The losses that appear only when the guessed parameters are left open.
fn with_other_parameters<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let Some(update) = analysis.update.with_other_parameters.as_deref() else { return };
    let other = Analysis::new(update, analysis.settings, &analysis.surroundings);
    for (change, old, data) in
        losses(&other).filter(|(_, old, _)| !analysis.update.impact_of(&old.id).is_some_and(Impact::loses_old))
    {
        let mut origins = BTreeSet::new();
        for (step, edit) in other.trail(change, None) {
            let conditions = [&step.old, &step.new]
                .into_iter()
                .flatten()
                .filter_map(|side| side.condition.as_ref().map(|(_, form)| form));
            let values = edit.into_iter().flat_map(|edit| [&edit.before, &edit.after]).chain(conditions);
            values.for_each(|value| value.walk(&mut |part| origins.extend(part.origins())));
        }
        let guesses = origins
            .into_iter()
            .filter_map(|origin| Some((origin.strip_prefix("parameter ")?, analysis.update.old.inputs.get(origin)?)));
        let provisos: Vec<_> = guesses
            .filter(|(_, value)| !value.is_hole())
            .map(|(name, value)| format!("{name} is not {}", value.quoted()))
            .collect();
        let proviso = if provisos.is_empty() {
            "the parameters are not at their defaults".to_owned()
        } else {
            provisos.join(", or ")
        };
        let message = format!("If {proviso}, {} may be deleted with its {}.", old.id, data.holds);
        findings
            .on_resource(change.resource(), Review, message)
            .headline(data.noun, "may be deleted with its data, depending on parameters")
            .with_evidence(change.deciding_edits().flat_map(|edit| [&edit.before, &edit.after]))
            .fix(["Give the deployed values with --old-params and --new-params, and run this again."]);
    }
}

fn audit<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for (resource, data) in analysis.valuables().filter_map(|resource| Some((resource, analysis.data(resource)?))) {
        for name in analysis.ssm_triggers(resource) {
            let message = format!(
                "Parameter {name} is read from SSM on every update, so any update can replace {} and delete its {}.",
                resource.id, data.holds
            );
            findings
                .on_resource(resource, Review, message)
                .headline(data.noun, "can be replaced with no edit")
                .fix([format!("Give {name} a plain type and a pinned value, and change that on purpose.")]);
        }
    }
}
