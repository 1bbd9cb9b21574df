//! Turns an analysis and the rules' drafts into a stack's report. Here values become words.

mod access;
mod advice;
mod causes;
mod cdk;
mod changes;
mod excerpt;
mod exposures;
mod findings;
mod fingerprint;
mod outcome;
mod policy;
mod summary;

pub use cdk::name_constructs;
pub use fingerprint::RecordedFingerprints;

use super::{Source, StackReport};
use crate::analysis::{Analysis, Survey};
use crate::change::{Authority, Doubt, Hides};
use crate::rules::{Elsewhere, Findings};
use crate::template::Stack;
use crate::words::distinct;
use findings::Judged;
use outcome::Rehearsal;

/// Starts the message of a harm that the update does not reach.
pub const BEHIND_A_FAILURE: &str = "Once the failure of this update is fixed: ";

pub fn of_update<'a>(
    analysis: &Analysis<'a>,
    found: &Findings<'a>,
    elsewhere: &[Elsewhere<'a>],
    recorded: &RecordedFingerprints,
) -> StackReport {
    let update = analysis.update;
    let rehearsal = Rehearsal::new(analysis, &found.drafts);
    let (mut judged, (changes, access)) = update.load().join(
        || Judged::of_update(analysis, &found.drafts, elsewhere, recorded),
        || (changes::all(analysis, &found.drafts), access::all(analysis)),
    );
    for (subject, finding) in judged
        .entries
        .iter_mut()
        .filter(|(_, finding)| finding.environments.is_empty())
    {
        if rehearsal.is_behind_failure(subject.draft) {
            finding.message.insert_str(0, BEHIND_A_FAILURE);
            finding.harm =
                finding.harm.replacen("will ", "would ", 1) + ", but the update fails first";
        }
    }
    let (source, change_set) = match &update.authority {
        Authority::Prediction => (Source::Prediction, None),
        Authority::ChangeSet { executable } => (Source::ChangeSet, executable.clone()),
    };
    StackReport {
        name: update.name().to_owned(),
        tier: update.new_stack().tier(update.name()),
        template: template_file(update.new_stack()),
        source,
        verdict: judged.worst().verdict(),
        change_set,
        summary: summary::of_findings(&judged).unwrap_or_else(|| summary::of_changes(analysis)),
        outcome: rehearsal.outcome(),
        changes,
        renames: analysis.renames.all.iter().map(changes::rename).collect(),
        access,
        unknowns: unknowns(&found.doubts, update.name()),
        remarks: distinct(update.remarks.iter().chain(&judged.remarks).cloned()),
        findings: judged.into_findings(),
        exposures: Vec::new(),
        constructs: Default::default(),
    }
}

pub fn of_audit<'a>(survey: &Survey<'a>, found: &Findings<'a>) -> StackReport {
    let audit = survey.audit;
    let judged = Judged::of_audit(survey, &found.drafts);
    let exposures = exposures::all(survey);
    StackReport {
        name: audit.name.clone(),
        tier: survey.tier,
        template: template_file(&audit.stack),
        source: Source::Audit,
        verdict: judged.worst().verdict(),
        change_set: None,
        summary: summary::of_findings(&judged).unwrap_or_else(|| summary::of_exposures(&exposures)),
        outcome: None,
        changes: Vec::new(),
        renames: Vec::new(),
        access: Vec::new(),
        unknowns: unknowns(&found.doubts, &audit.name),
        remarks: distinct(audit.remarks.iter().chain(&judged.remarks).cloned()),
        findings: judged.into_findings(),
        exposures,
        constructs: Default::default(),
    }
}

fn template_file(stack: &Stack) -> Option<String> {
    let own = stack.all().find(|resource| !resource.id.is_nested())?;
    Some(own.place.location()?.file).filter(|name| !name.starts_with('<'))
}

/// A change that is out of sight is told by its finding alone.
fn unknowns(doubts: &[Doubt], stack: &str) -> Vec<String> {
    let listed = doubts
        .iter()
        .filter(|doubt| !matches!(doubt.hides(), Hides::Anything | Hides::RoutineWork));
    distinct(listed.map(|doubt| doubt.in_words(stack)))
}
