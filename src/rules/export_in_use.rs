use super::prelude::*;

pub const RULE: Rule = Rule {
    id: "export-in-use",
    severity: Stop,
    summary: "An export that another stack imports changes or goes.",
    why: "CloudFormation lets no imported export change, and finds that out only while the update runs. Replacing the \
          resource behind an export changes its value, even if the Outputs section is untouched.",
    safe_way: "Keep the export. Otherwise first deploy each importer without the import, then this stack.",
    outcome: "cannot change while another stack imports it",
    check,
    audit: Some(audit),
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let (update, changed) = (analysis.update, analysis.changed_exports());
    if !changed.is_empty() && !analysis.surroundings.searched {
        let names = listed(changed.iter().map(|(_, old, _)| &old.export), 5);
        findings.unknowns.push(format!("no consumers were given, so it was not checked who imports {names}"));
    }
    for (id, old, new) in changed {
        let importers: Vec<_> = analysis.importers(id).collect();
        let Some(first) = importers.first() else { continue };
        let is_sure = importers.iter().any(|user| user.certain);
        let stacks = listed(importers.iter().map(|user| &user.stack).collect::<indexmap::IndexSet<_>>(), 8);
        let (name, (event, verb)) =
            (&old.export, if new.is_some() { ("gets a new value", "update") } else { ("goes", "delete") });
        let ending =
            if update.deletes_stack { "The deletion is canceled." } else { "The update fails and rolls back." };
        let claim = if is_sure { "is imported" } else { "may be imported, under a name that is only partly known," };
        let message = format!("The export {name} {event}, and it {claim} by {}. {ending}", listed(&importers, 5));
        let cause = old
            .value
            .references()
            .into_iter()
            .filter_map(|reference| update.changes.get(&reference.resource))
            .max_by_key(|change| change.impact);
        findings
            .on_id(id, if is_sure { Stop } else { Review }, message)
            .headline("export", "cannot change while imported")
            .because(cause, None)
            .at(new.unwrap_or(old).place.clone())
            .with_evidence([name, &old.value].into_iter().chain(new.map(|new| &new.value)))
            .error(Some(format!("Cannot {verb} export {name} as it is in use by {}", first.stack)))
            .fix(cause.filter(|cause| cause.outgoing().is_some()).map_or_else(
                || vec![format!("Keep the output {id} as it is deployed.")],
                |cause| advice::avoid(analysis, cause),
            ))
            .fix([format!(
                "Or deploy {stacks} first, with the import dropped or replaced by its present value. Then deploy {}.",
                update.name
            )])
            .fix(new.map(|_| format!("Last, deploy {stacks} again with the import back in.")));
    }
}

fn audit<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let stack = &analysis.update.new;
    if !analysis.surroundings.searched && stack.outputs.values().any(|output| output.export.is_present()) {
        findings.unknowns.push("no consumers were given, so it was not checked who imports the exports".into());
    }
    for (id, output) in &stack.outputs {
        let importers: Vec<_> = analysis.importers(id).collect();
        if let (false, Some(pinned)) = (importers.is_empty(), output.value.references().first()) {
            let message = format!(
                "{} cannot be replaced or removed while {} imports the export {}.",
                pinned.resource,
                listed(importers, 5),
                output.export
            );
            findings
                .on_id(id, Note, message)
                .at(output.place.clone())
                .fix(["Deploy the importers without the import before any such change."]);
        }
    }
}
