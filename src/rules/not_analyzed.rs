use super::prelude::*;
use crate::report::Source;
use crate::template::NESTED_STACK;

pub const RULE: Rule = Rule {
    id: "not-analyzed",
    severity: Review,
    summary: "Something changed that cfnrisk cannot see into.",
    why: "A nested stack whose template is not at hand, a macro, a custom resource's handler, a type that the database \
          lacks or an incomplete reply can hide anything. That never reads as a pass.",
    safe_way: "Give cfnrisk the missing template or a real change set, or check that part yourself.",
    outcome: "could not be analyzed",
    check,
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for gap in &analysis.update.gaps {
        let id = if gap.id.is_empty() { &analysis.update.name } else { gap.id.as_str() };
        findings
            .on_id(id, Review, format!("{id} was not analyzed: {}.", gap.message))
            .headline("part", RULE.outcome)
            .at(gap.place.clone())
            .with_evidence([&gap.content])
            .fix(["Review a whole change set from AWS, with `cfnrisk plan` or `cfnrisk review --stack`."]);
    }
    if analysis.surroundings.has_unchecked_export && analysis.update.source != Source::Audit {
        findings
            .on_id(
                &analysis.update.name,
                Review,
                "An export may change, and it could not be checked who imports it.".into(),
            )
            .headline("export", RULE.outcome)
            .fix(["Allow the actions that the report lists as not checked, and run this again."]);
    }
    for change in analysis.changes() {
        let Some((severity, reason, step)) = reason(analysis, change) else { continue };
        findings
            .on(change, severity, format!("{} {reason}.", change.id()))
            .with_evidence(change.property_edits().map(|edit| &edit.after))
            .fix([step]);
    }
}

fn reason(analysis: &Analysis<'_>, change: &Change) -> Option<(Severity, String, &'static str)> {
    let old = change.old.as_ref().filter(|_| !change.changes_type())?;
    let is_deleted = change.impact.loses_old() && analysis.fate(change).is_some_and(|old| old.fate != Fate::Retained);
    let is_edited = change.property_edits().next().is_some() || analysis.update.source == Source::ChangeSet;
    let unknown = || change.edits.iter().filter(|edit| edit.effect.impact == Impact::Unknown);
    if old.kind == NESTED_STACK {
        let is_closed = !old.opened || change.new.as_ref().is_some_and(|new| !new.opened);
        let reason = if change.new.is_some() {
            "is a nested stack that changes, and what is in it was not seen"
        } else {
            "is a nested stack that is deleted with everything in it, which was not seen"
        };
        let step = "Point TemplateURL at a local file, or review a change set that includes its nested stacks.";
        (is_closed && (is_deleted || is_edited && change.new.is_some())).then(|| (Review, reason.to_owned(), step))
    } else if old.behavior.is_custom {
        let step = "Check what its handler does on Update and Delete. If it returns a new physical ID, the old one is sent Delete.";
        match change.impact {
            Impact::Unknown | Impact::MayReplace => {
                Some((Review, "is a custom resource, so only its handler knows what the change does".into(), step))
            }
            _ => is_deleted
                .then(|| (Note, "is a custom resource, and its handler decides what is deleted with it".into(), step)),
        }
    } else if !old.behavior.is_known()
        && analysis.data(old).is_none()
        && (is_deleted || change.impact == Impact::Unknown)
    {
        Some((
            Review,
            format!("is of the type {}, which the database does not describe", old.kind),
            "Check it yourself. If the type holds data, list it under [data] in cfnrisk.toml.",
        ))
    } else if change.impact < Impact::Replace && (change.impact == Impact::Unknown || unknown().next().is_some()) {
        let paths = listed(unknown().map(|edit| edit.path.to_string()).filter(|path| !path.is_empty()), 3);
        let place = if paths.is_empty() { "in a way".to_owned() } else { format!("in {paths},") };
        Some((
            Review,
            format!("changes {place} which neither AWS's reply nor the database describes"),
            "Check the spelling, or review a real change set with `cfnrisk plan`.",
        ))
    } else {
        None
    }
}
