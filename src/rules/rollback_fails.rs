use super::hazards;
use super::prelude::*;

pub const RULE: Rule = Rule {
    id: "rollback-fails",
    severity: Review,
    summary: "The update holds a one-way step beside a change that is likely to fail.",
    why: "An engine upgrade or grown storage cannot be undone. If another change fails afterwards, the rollback fails too, \
          and the stack ends in UPDATE_ROLLBACK_FAILED.",
    safe_way: "Deploy the one-way step by itself.",
    outcome: "could not be rolled back",
    check,
    audit: None,
};

const FAILING: [&str; 4] = ["name-collision", "update-rejected", "wrong-reference", "export-in-use"];

/// Runs last, since it reads the other rules' findings.
fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let likely = findings.drafts.iter().filter(|draft| draft.severity == Stop && FAILING.contains(&draft.rule.id));
    let failing: indexmap::IndexSet<_> = likely.map(|draft| draft.resource.clone()).collect();
    if failing.is_empty() {
        return;
    }
    for hazard in hazards::matching(analysis, findings)
        .into_iter()
        .filter(|hazard| !failing.contains(hazard.change.id().as_str()))
    {
        let draft = hazard.report(findings, Review).error(Some("UPDATE_ROLLBACK_FAILED"));
        draft.message += &format!(
            " {} is likely to fail in the same update, and the rollback would then fail too.",
            listed(&failing, 3)
        );
    }
}
