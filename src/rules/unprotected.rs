use super::prelude::*;
use crate::analysis::{DELETION_POLICY, REPLACE_POLICY, policy_of};

pub const RULE: Rule = Rule {
    id: "unprotected",
    severity: Review,
    summary: "In an audit: a resource holds data, and no policy covers its replacement or its removal.",
    why: "The two policies are separate, and one edit is enough to need either. Data that can usually be rebuilt raises \
          nothing, and is still listed among the exposures.",
    safe_way: "Set both UpdateReplacePolicy and DeletionPolicy. `cfnrisk fix TEMPLATE` adds them.",
    outcome: "could lose its data by one edit",
    check: |_, _| {},
    audit: Some(audit),
};

fn audit<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for resource in analysis.valuables() {
        let Some(data) = analysis.data(resource).filter(|data| !data.is_soft) else { continue };
        let ways = [(REPLACE_POLICY, "a replacement"), (DELETION_POLICY, "a removal or rename")];
        let open: Vec<_> =
            ways.into_iter().filter(|(policy, _)| policy_of(resource, policy).fate <= Fate::Unknown).collect();
        if open.is_empty() {
            continue;
        }
        let guard = resource.protection().map(|path| format!(" Only {path} stands in the way.")).unwrap_or_default();
        let events: Vec<_> = open.iter().map(|(_, event)| *event).collect();
        let message =
            format!("No policy keeps the {} of {} through {}.{guard}", data.holds, resource.id, events.join(", or "));
        let means =
            if resource.construct_path().is_some() { "`applyRemovalPolicy` on its construct" } else { "`cfnrisk fix`" };
        let policies =
            listed(open.iter().map(|(policy, _)| format!("{policy}: {}", advice::keeping_policy(resource))), 2);
        findings
            .on_resource(resource, Review, message)
            .headline(data.noun, RULE.outcome)
            .fix([format!("Set {policies} on {}; {means} does that.", resource.id)]);
    }
}
