use foldhash::HashSet;

use super::hazards;
use super::prelude::*;
use crate::behavior::overlay::ReleaseRow;

pub const RULE: Rule = Rule {
    id: "stale-deployment",
    severity: Review,
    summary: "The change is stored but does not take effect.",
    why: "An API deployment and a function version are frozen copies, and user data runs at the first boot only. Editing \
          the original changes nothing that callers see until a new copy is made.",
    safe_way: "Give the deployment or the version a new logical ID in the same update.",
    outcome: "will go on running the old settings",
    check,
    audit: None,
};

/// Whether a change touches anything that a release holds.
pub fn is_edited(change: Option<&Change>, row: &ReleaseRow) -> bool {
    let is_held = |edit: &crate::change::Edit| !row.ignores.iter().any(|ignored| edit.path.is_within(ignored));
    change.is_some_and(|change| change.both().is_none() || change.property_edits().any(is_held))
}

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    hazards::report(analysis, findings);
    let update = analysis.update;
    let releases = || {
        update
            .new
            .resources
            .values()
            .flat_map(|release| release.behavior.overlay.release.iter().map(move |row| (release, row)))
    };
    let original = |(release, row): (&'a Resource, &ReleaseRow)| {
        release.get(&row.of).as_reference().map(|reference| &reference.resource)
    };
    let is_new = |release: &Resource| {
        matches!(update.impact_of(&release.id), Some(Impact::Add | Impact::Replace | Impact::MayReplace))
    };
    let mut settled: HashSet<_> = releases().filter(|(release, _)| is_new(release)).filter_map(original).collect();
    // A new release that only a change set tells of may be the one.
    let unseen: HashSet<_> = releases()
        .map(|(release, _)| release)
        .filter(|release| is_new(release) && release.place.source.is_none())
        .map(|release| &release.kind)
        .collect();
    for (release, row) in releases().filter(|(release, _)| !unseen.contains(&release.kind)) {
        let Some(id) = original((release, row)).filter(|id| settled.insert(id)) else { continue };
        let belongs = |resource: &Resource| resource.get(&row.of).refers_to(id);
        let is_member = |change: &&Change| {
            change.id() == id
                || row.members.iter().any(|kind| change.resource().kind == kind) && belongs(change.resource())
        };
        let deploys_itself = |flag: &String| {
            update.new.resources.values().any(|other| other.get(flag).as_truth() == Some(true) && belongs(other))
        };
        if let Some(cause) = analysis.changes().filter(is_member).find(|change| is_edited(Some(change), row))
            && !row.unless_set.as_ref().is_some_and(deploys_itself)
        {
            findings
                .on_resource(
                    release,
                    Review,
                    format!("{} changes while {} stays as it is: {}.", cause.id(), release.id, row.effect),
                )
                .because(Some(cause), None)
                .fix(row.fix.iter().map(|step| step.replace("{id}", &release.id)));
        }
    }
}
