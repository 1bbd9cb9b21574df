use super::hazards;
use super::prelude::*;

pub const RULE: Rule = Rule {
    id: "interruption",
    severity: Review,
    summary: "An in-place update takes the resource down.",
    why: "A change set shows a restart as an ordinary modification. CloudFormation applies it at once, not in the \
          maintenance window. A brief or unlikely interruption is a note.",
    safe_way: "Deploy when the downtime is acceptable, or add a standby first.",
    outcome: "will be interrupted",
    check,
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    hazards::report(analysis, findings);
    for change in analysis.changes().filter(|change| change.impact < Impact::Replace) {
        let interrupting = change.edits.iter().filter(|edit| edit.effect.impact == Impact::Interruption);
        let Some(edit) = interrupting.min_by_key(|edit| edit.effect.has(|row| row.mild)) else { continue };
        let Some((row, path)) = edit.effect.row else { continue };
        let verb = if edit.certain { "changes" } else { "may change" };
        let message = format!(
            "{}.{} {verb} in place: {}.",
            change.id(),
            edit.path.property(),
            advice::fill(&row.effect, change, path)
        );
        findings
            .on(change, if row.mild { Note } else { Review }, message)
            .edit(edit)
            .fix(advice::filled(&row.fix, change, path))
            .fix(row.fix.is_empty().then_some("Deploy when the interruption is acceptable."));
    }
}
