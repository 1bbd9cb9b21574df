use super::prelude::*;

pub const RULE: Rule = Rule {
    id: "protected-resource",
    severity: Stop,
    summary: "A resource that cfnrisk.toml lists as protected is replaced, renamed or removed.",
    why: "The project has said that this resource must stay, whatever its type and its policies.",
    safe_way: "Undo the edit, or acknowledge this one change with a reason.",
    outcome: "must not be replaced or removed",
    check,
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for (change, old) in analysis.outgoing().filter(|(_, old)| analysis.settings.is_protected(&old.id, &old.kind)) {
        let message =
            format!("{} {}, and cfnrisk.toml lists it as protected.", old.id, advice::event(analysis, change));
        findings
            .on(change, Stop, message)
            .with_policy()
            .fix(advice::avoid(analysis, change))
            .fix(["Or acknowledge this change with a reason."]);
    }
}
