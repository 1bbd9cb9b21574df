use super::prelude::*;
use crate::analysis::{ChangedExport, Use};
use crate::words::Truth;

pub const RULE: Rule = Rule {
    severity: Stop,
    summary: "An export that another stack imports changes or goes.",
    why: "CloudFormation lets no imported export change, and finds that out only while the update \
          runs. Replacing the resource behind an export changes its value, even if the Outputs \
          section is untouched.",
    safe_way: "Keep the export. Otherwise first deploy each importer without the import, then \
               this stack.",
    outcome: Harm::Cannot("change while imported"),
    check: Some(check),
    audit: Some(audit),
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let changed = &analysis.changed_exports;
    if !changed.is_empty() && !analysis.uses.were_searched {
        let exports = changed
            .iter()
            .map(|export| export.old.export.clone())
            .collect();
        findings
            .doubts
            .push(Doubt::of_stack(Reason::NoConsumers { exports }));
    }
    for export in changed {
        if let importers @ [_, ..] = analysis.uses.importers(export.id) {
            report(analysis, export, importers, findings);
        } else if !analysis.uses.were_searched && export.id.is_made_for_another_stack() {
            report_generated(export, findings);
        }
    }
    for (export, importer) in analysis.exports_held_inside() {
        if analysis.uses.importers(export.id).is_empty() {
            report_inner(export, importer, findings);
        }
    }
}

fn report_generated<'a>(export: &ChangedExport<'a>, findings: &mut Findings<'a>) {
    let ChangedExport { id, old, new } = *export;
    let message = format!(
        "The export {} {}. The CDK made it for another stack, and the update fails if that still \
         imports it.",
        old.export,
        event(export)
    );
    findings
        .on_id(id, Review, message)
        .certain_if(false)
        .noun("export")
        .outcome(outcome(export))
        .at(new.unwrap_or(old).place.clone())
        .with_evidence([&old.export, &old.value])
        .way(Keep::Output(id))
        .way(Deployment::ImportersBeforeAnyChange);
}

fn report_inner<'a>(export: &ChangedExport<'a>, importer: &LogicalId, findings: &mut Findings<'a>) {
    let ChangedExport { id, old, new } = *export;
    let message = format!(
        "The export {} {} while {importer}, in the same root stack, still imports it. The update \
         fails and rolls back.",
        old.export,
        event(export)
    );
    findings
        .on_id(id, Stop, message)
        .noun("export")
        .outcome(outcome(export))
        .at(new.unwrap_or(old).place.clone())
        .with_evidence([&old.export, &old.value])
        .aws_error(Some("as it is in use by"))
        .way(Keep::Output(id))
        .way(Deployment::ImportersBeforeAnyChange);
}

fn outcome(export: &ChangedExport<'_>) -> Harm {
    match export.new {
        Some(_) => RULE.outcome,
        None => Harm::Cannot("be removed while imported"),
    }
}

fn event(export: &ChangedExport<'_>) -> &'static str {
    match export.new {
        Some(_) => "gets a new value",
        None => "goes",
    }
}

fn report<'a>(
    analysis: &Analysis<'a>,
    export: &ChangedExport<'a>,
    importers: &'a [Use],
    findings: &mut Findings<'a>,
) {
    let ChangedExport { id, old, new } = *export;
    let is_imported = Truth::any(importers.iter().map(|user| user.is_ours)).is_yes();
    let stacks = distinct(importers.iter().map(|user| user.stack.as_str()));
    let verb = if new.is_some() { "update" } else { "delete" };
    let aws_error = format!(
        "Cannot {verb} export {} as it is in use by {}",
        old.export, stacks[0]
    );

    let references = old.value.references().into_iter();
    let changes =
        references.filter_map(|reference| analysis.update.changes.get(&reference.resource));
    let cause = changes.max_by_key(|change| change.impact);

    let message = message(analysis, export, importers, is_imported);
    let draft = findings
        .on_id(id, if is_imported { Stop } else { Review }, message)
        .certain_if(is_imported)
        .noun("export")
        .outcome(outcome(export))
        .because(cause, None)
        .at(new.unwrap_or(old).place.clone())
        .with_evidence([&old.export, &old.value])
        .with_evidence(new.map(|new| &new.value))
        .aws_error(Some(aws_error));

    match cause.filter(|cause| cause.outgoing().is_some()) {
        Some(cause) => draft.ways(avoid(analysis, cause)),
        None => draft.way(Keep::Output(id)),
    };
    if let Some(replaced) = cause.filter(|cause| cause.impact.replaces()) {
        draft.way(Deployment::SideBySide {
            id: replaced.id(),
            stacks: stacks.clone(),
        });
    }
    draft
        .way(Deployment::ImportersFirst {
            stacks: stacks.clone(),
        })
        .then(Deployment::ThisStack(analysis.update.name()));
    if new.is_some() {
        draft.then(Deployment::ImportersAgain { stacks });
    }
}

fn message(
    analysis: &Analysis<'_>,
    export: &ChangedExport<'_>,
    importers: &[Use],
    is_imported: bool,
) -> String {
    let name = &export.old.export;
    let event = event(export);
    let claim = if is_imported {
        "is imported"
    } else {
        "may be imported, under a name that is only partly known,"
    };
    let ending = if analysis.update.deletes_stack() {
        "deletion is canceled"
    } else {
        "update fails and rolls back"
    };
    let the = if is_imported { "The" } else { "If it is, the" };
    format!(
        "The export {name} {event}, and it {claim} by {}. {the} {ending}.",
        listed(importers, 5)
    )
}

fn audit<'a>(survey: &Survey<'a>, findings: &mut Findings<'a>) {
    if !survey.uses().were_searched && survey.stack.exports().next().is_some() {
        findings
            .doubts
            .push(Doubt::of_stack(Reason::NoConsumersToAudit));
    }
    for (id, output) in survey.stack.exports() {
        if let importers @ [_, ..] = survey.uses().importers(id)
            && let Some(pinned) = output.value.references().first()
        {
            let message = format!(
                "{} cannot be replaced or removed while {} imports the export {}.",
                pinned.resource,
                listed(importers, 5),
                output.export
            );
            findings
                .on_id(id, Note, message)
                .at(output.place.clone())
                .way(Deployment::ImportersBeforeAnyChange);
        }
    }
}
