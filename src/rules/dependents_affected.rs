use super::prelude::*;

pub const RULE: Rule = Rule {
    id: "dependents-affected",
    severity: Review,
    summary: "A resource is replaced, and other resources or outputs depend on it.",
    why: "Each dependent in the stack is updated, or replaced in turn. One in another stack is not: it goes on pointing at \
          a resource that is gone. It is a note where nothing depends on the resource or it only may be replaced, and \
          nothing for a routine or intended replacement.",
    safe_way: "Check that each dependent can take the switch, and deploy other stacks with the new value afterwards.",
    outcome: "will be replaced under its dependents",
    check,
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for (change, old) in analysis.outgoing().filter(|(change, _)| !change.is_routine()) {
        let start = format!("{} {}", old.id, advice::event(analysis, change));
        let is_kept = analysis.is_retained(change);
        let outsiders: Vec<_> = analysis.outside_users(&old.id).filter(|user| is_kept || !user.holds(old)).collect();
        if !outsiders.is_empty() {
            let outcome = if is_kept { "goes on using the old one" } else { "is not repointed, and breaks" };
            findings
                .on(change, Review, format!("{start}{} {} {outcome}.", advice::so(change), listed(&outsiders, 5)))
                .headline(old.noun(), "will go while another stack uses it")
                .fix(advice::avoid(analysis, change))
                .fix([format!(
                    "Or keep the old one until {} has been deployed with the new value.",
                    outsiders[0].stack
                )]);
        } else if change.impact.replaces() {
            let has_dependents = !analysis.dependents(&old.id, 1).is_empty();
            let gap = if old.behavior.schema.deletes_first {
                " The old one is deleted first, so there is a gap."
            } else {
                ""
            };
            let effect = match has_dependents {
                true => format!("{} what depends on it is switched to the new one", advice::so(change)),
                false => format!(
                    " because of {}",
                    listed(
                        change.deciding_edits().map(|edit| edit.path.property()).collect::<indexmap::IndexSet<_>>(),
                        3
                    )
                ),
            };
            findings
                .on(
                    change,
                    if has_dependents && change.impact == Impact::Replace { Review } else { Note },
                    format!("{start}{}.{gap}", effect.trim_end_matches(" because of ")),
                )
                .fix(advice::avoid(analysis, change))
                .fix(["Or check that each dependent can take the switch."]);
        }
    }
}
