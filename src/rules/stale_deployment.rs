use foldhash::HashSet;

use super::hazards;
use super::prelude::*;
use crate::analysis::Release;

pub const RULE: Rule = Rule {
    severity: Review,
    summary: "The change is stored but does not take effect.",
    why: "An API deployment and a function version are frozen copies, and user data runs at the \
          first boot only. Editing the original changes nothing that callers see until a new copy \
          is made.",
    safe_way: "Give the deployment or the version a new logical ID in the same update.",
    outcome: Outcome::Will("go on running the old settings"),
    check: Some(check),
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    hazards::report(analysis, findings);

    let releases = analysis.update.new_stack().all().flat_map(Release::all_of);
    let (fresh, kept): (Vec<_>, Vec<_>) = releases.partition(|release| is_fresh(analysis, release));
    let mut settled: HashSet<_> = fresh.iter().filter_map(Release::original).collect();
    // A new release that only a change set tells of may be the one of any original.
    let unseen = fresh
        .iter()
        .filter(|release| release.resource.place.source.is_none());
    let unseen_types: HashSet<_> = unseen.map(|release| &release.resource.kind).collect();

    for release in kept
        .iter()
        .filter(|release| !unseen_types.contains(&release.resource.kind))
    {
        if let Some(original) = release.original()
            && settled.insert(original)
            && let Some(cause) = release.first_edit_behind(analysis.update)
            && !release.is_made_automatically(analysis.update)
        {
            let Release { resource, row } = *release;
            let message = format!(
                "{} changes while {} stays as it is: {}.",
                cause.id(),
                resource.id,
                row.effect
            );
            findings
                .on_resource(resource, Review, message)
                .resting_on(row.basis)
                .because(Some(cause), None)
                .ways_of_row(&row.fix, &Filling::of_id(&resource.id));
        }
    }
}

fn is_fresh(analysis: &Analysis<'_>, release: &Release<'_>) -> bool {
    let impact = analysis.update.impact_of(&release.resource.id);
    matches!(
        impact,
        Some(Impact::Add | Impact::Replace | Impact::MayReplace)
    )
}
