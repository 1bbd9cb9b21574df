use super::hazards;
use super::prelude::*;
use crate::behavior::Subject;
use crate::change::Cause;

pub const RULE: Rule = Rule {
    id: "silent-overwrite",
    severity: Review,
    summary: "The update succeeds and resets something that the template does not show.",
    why: "A dropped property falls back to the service's default, a first rule displaces an implicit one, and a \
          drift-aware change set reverts what someone set by hand.",
    safe_way: "Write the value that you want into the template.",
    outcome: "will be reset silently",
    check,
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    hazards::report(analysis, findings);
    for change in analysis.changes() {
        first_rule(analysis, change, findings);
        let reverted: Vec<_> = change.edits.iter().filter(|edit| edit.causes.contains(&Cause::Drift)).collect();
        if let Some(edit) = reverted.first() {
            let message = format!(
                "The update reverts a manual edit of {}: {}.",
                change.id(),
                listed(reverted.iter().map(|edit| &edit.path), 5)
            );
            findings
                .on(change, Review, message)
                .edit(edit)
                .fix(["If the manual edit should stay, write it into the template."]);
        }
    }
}

fn first_rule<'a>(analysis: &Analysis<'a>, change: &'a Change, findings: &mut Findings<'a>) {
    let (update, rule) = (analysis.update, change.resource());
    for row in rule.behavior.overlay.first_rule.iter().filter(|_| change.impact == Impact::Add) {
        let Some(owner) =
            rule.get(&row.of).as_reference().and_then(|reference| update.old.resources.get(&reference.resource))
        else {
            continue;
        };
        let is_rule_of_owner = |other: &&Resource| other.kind == rule.kind && other.get(&row.of).refers_to(&owner.id);
        let had_rules = !owner.select(&format!("{}/*", row.inline)).is_empty()
            || update.old.resources.values().any(|other| is_rule_of_owner(&other));
        let keeps_default = |other: &Resource| Subject::of(other).meets(&row.when, "") == Some(true);
        if !had_rules
            && update.impact_of(&owner.id) != Some(Impact::Replace)
            && !update.new.resources.values().filter(is_rule_of_owner).any(keeps_default)
        {
            findings.on(change, Review, format!("{} is added to {}: {}.", rule.id, owner.id, row.effect)).fix(&row.fix);
        }
    }
}
