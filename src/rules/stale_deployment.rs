use foldhash::HashSet;

use super::hazards;
use super::prelude::*;
use crate::analysis::Release;
use crate::behavior::overlay::Role;

pub const RULE: Rule = Rule {
    severity: Review,
    summary: "The change is stored but does not take effect.",
    why: "An API deployment and a function version are frozen copies, user data runs at the \
          first boot only, and some properties stay in force when they are dropped. Editing the original changes nothing that callers see until a new copy \
          is made, and that copy holds only what is done by then: not the cleanup.",
    safe_way: "Give the deployment or the version a new logical ID in the same update. Write a \
               property's default out in place of dropping it.",
    outcome: Harm::Will("go on running the old settings"),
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

    for release in fresh
        .iter()
        .filter(|release| !release.row.members.is_empty())
    {
        check_order(analysis, release, findings);
    }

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
            let is_of_sam = resource.is_sketch && !row.fix_in_sam.is_empty();
            let ways = if is_of_sam { &row.fix_in_sam } else { &row.fix };
            findings
                .on_resource(resource, Review, message)
                .resting_on(row.basis)
                .because(Some(cause), None)
                .ways_of_row(ways, &Filling::of_id(&resource.id));
        }
    }
}

/// A new copy holds what is there when it is made: before the cleanup, and after what it waits for.
fn check_order<'a>(analysis: &Analysis<'a>, release: &Release<'a>, findings: &mut Findings<'a>) {
    let update = analysis.update;
    let id = &release.resource.id;
    let stays = |original| {
        update.old_stack().has(original) && update.impact_of(original) != Some(Impact::Replace)
    };
    if !update.sides.has_templates()
        || !release.original().is_some_and(stays)
        || release.is_made_automatically(update)
    {
        return;
    }
    let awaited = update.new_stack().awaited_by(id);
    let (removed, written): (Vec<_>, Vec<_>) = release
        .member_changes(update)
        .partition(|change| change.impact == Impact::Remove);
    let is_late = |change: &&&ResourceChange| {
        change.id().parent() == id.parent()
            && !awaited.contains(change.id())
            && !change.resource().is_sketch
    };
    let is_served = |change: &&&ResourceChange| {
        change.resource().behavior.has_role(Role::Entry)
            && analysis.successor(change.id()).is_none()
    };

    if let Some(late) = written.iter().find(is_late) {
        let earlier = late.id().clone();
        let message =
            format!("{id} does not wait for {earlier}, so it may be made without that change.");
        findings
            .on_resource(release.resource, Review, message)
            .certain_if(false)
            .because(Some(late), None)
            .way(Rewrite::WaitFor { later: id, earlier });
    } else if let Some(gone) = removed.iter().find(is_served) {
        let message = format!(
            "{} stops serving only with the next deployment of the API, since {id} is made before the cleanup deletes it.",
            gone.id()
        );
        findings
            .on_resource(release.resource, Review, message)
            .because(Some(gone), None)
            .way(Deployment::ReleaseAgain(id));
    }
}

fn is_fresh(analysis: &Analysis<'_>, release: &Release<'_>) -> bool {
    let impact = analysis.update.impact_of(&release.resource.id);
    matches!(
        impact,
        Some(Impact::Add | Impact::Replace | Impact::MayReplace)
    )
}
