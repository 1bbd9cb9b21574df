use super::hazards;
use super::prelude::*;

pub const RULE: Rule = Rule {
    id: "secret-regenerated",
    severity: Review,
    summary: "A generated secret gets a new value.",
    why: "Any edit to how a secret is generated generates it again. A resource that took the old value through a dynamic \
          reference reads it again only when it changes itself, so it keeps the old one. That is a stop.",
    safe_way: "Leave the generator alone, and change the stored value through the service.",
    outcome: "will get a new value",
    check,
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for hazard in hazards::matching(analysis, findings) {
        let keepers = keepers(analysis, hazard.change.resource());
        let draft = hazard.report(findings, if keepers.is_empty() { Review } else { Stop });
        if !keepers.is_empty() {
            draft.message += &format!(
                " {} took the old value through a dynamic reference and keeps it, so logins fail.",
                listed(keepers, 5)
            );
        }
    }
    for (change, old) in analysis.outgoing().filter(|(_, old)| !analysis.is_kept_by_collision(&old.id)) {
        let mut generators =
            old.behavior.overlay.hazard.iter().filter(|row| row.rule == RULE.id).flat_map(|row| &row.paths);
        if generators.any(|path| analysis.successor(&old.id).is_some_and(|new| new.get(path).is_surely_set())) {
            let message = format!("{} the new secret gets a new generated value.", advice::opening(analysis, change));
            findings.on(change, Review, message).fix(advice::avoid(analysis, change));
        }
    }
}

/// The unchanged resources that read the secret through a dynamic reference.
fn keepers<'a>(analysis: &Analysis<'a>, secret: &Resource) -> Vec<&'a str> {
    const START: &str = "{{resolve:secretsmanager:";
    let by_name = secret.get("Name").known().map(|name| [":", "}"].map(|end| format!("{START}{name}{end}")));
    let reads_it = |value: &Value| {
        let names_it = |text: &str| by_name.iter().flatten().any(|start| text.contains(start));
        value
            .parts()
            .iter()
            .filter_map(Value::written)
            .any(|text| text.contains(START) && (value.refers_to(&secret.id) || names_it(text)))
    };
    let is_unchanged = |resource: &&Resource| {
        analysis
            .update
            .changes
            .get(&resource.id)
            .is_none_or(|change| change.both().is_some() && change.property_edits().next().is_none())
    };
    analysis
        .update
        .new
        .resources
        .values()
        .filter(is_unchanged)
        .filter(|resource| resource.properties.any(&reads_it))
        .map(|resource| resource.id.as_str())
        .collect()
}
