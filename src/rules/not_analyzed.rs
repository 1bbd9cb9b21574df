//! Where doubt reaches the verdict.

use super::hazards;
use super::prelude::*;
use crate::change::{Hides, Subject};
use crate::value::Value;

pub const RULE: Rule = Rule {
    severity: Review,
    summary: "Something changed that cfnrisk cannot see into.",
    why: "A nested stack whose template is not at hand, a macro, a custom resource's handler, a \
          type that the database lacks or an incomplete reply can hide anything. That never reads \
          as a pass.",
    safe_way: "Give cfnrisk the missing template or a real change set, or check that part \
               yourself.",
    outcome: Outcome::Is("could not be analyzed"),
    check: Some(check),
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let mut doubts = findings.doubts.clone();
    doubts.retain(|doubt| doubt.hides() == Hides::Anything);
    for doubt in &doubts {
        report(analysis, doubt, findings);
    }
    hazards::report(analysis, findings);
}

fn report<'a>(analysis: &Analysis<'a>, doubt: &Doubt, findings: &mut Findings<'a>) {
    let stack = analysis.update.name();
    let message = format!("{}.", doubt.in_words(stack));
    let severity = if matches!(doubt.reason, Reason::HandlerDecidesDelete) {
        Note
    } else {
        Review
    };
    let draft = match &doubt.subject {
        Subject::Change(id) => findings.on(&analysis.update.changes[id], severity, message),
        Subject::Part(id, place) => findings
            .on_id(id, severity, message)
            .at(place.clone())
            .noun("part"),
        Subject::Stack => findings
            .on_stack(stack, severity, message)
            .noun(noun_of(&doubt.reason)),
    };
    draft
        .with_evidence(evidence_of(doubt))
        .way(way_to_know(&doubt.reason));
}

fn evidence_of(doubt: &Doubt) -> &[Value] {
    match doubt.reason {
        // Their stored fingerprints hash one absent value.
        Reason::HalfSeenStack
        | Reason::IncompleteReply
        | Reason::UnusableNestedSet { .. }
        | Reason::StrayParameterFile => std::slice::from_ref(Value::absent()),
        _ => &doubt.evidence,
    }
}

fn noun_of(reason: &Reason) -> &'static str {
    match reason {
        Reason::UncheckedExport => "export",
        _ => "part",
    }
}

fn way_to_know<'a>(reason: &Reason) -> Chore<'a> {
    match reason {
        Reason::ClosedStackChanges | Reason::ClosedStackGoes => Chore::GiveNestedTemplate,
        Reason::HandlerDecidesUpdate | Reason::HandlerDecidesDelete => Chore::CheckHandler,
        Reason::UndescribedType(_) => Chore::CheckUnknownType,
        Reason::UndescribedEdits(_) => Chore::CheckSpelling,
        Reason::UncheckedExport => Chore::AllowActions,
        _ => Chore::ReviewChangeSet,
    }
}
