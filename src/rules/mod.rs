//! The rules, one a file. Each reads an [`Analysis`] and adds drafts of findings; none does any I/O.

mod advice;
mod findings;
mod hazards;

mod cleanup_deletes_new;
mod data_left_behind;
mod data_loss;
mod delete_blocked;
mod dependents_affected;
mod export_in_use;
mod identity_change;
mod interruption;
mod logical_id_rename;
mod name_collision;
mod not_analyzed;
mod protected_resource;
mod protection_weakened;
mod rollback_fails;
mod secret_regenerated;
mod silent_overwrite;
mod stale_deployment;
mod unprotected;
mod update_policy;
mod update_rejected;
mod wrong_reference;

pub use advice::keeping_policy;
pub use findings::{Draft, Findings};
pub use wrong_reference::{Mistake, Repair, mistakes};

use crate::analysis::Analysis;
use crate::report::{Severity, Source};

type Check = for<'a> fn(&Analysis<'a>, &mut Findings<'a>);

/// A rule with its text. `explain`, the rule reference and SARIF all show this text.
pub struct Rule {
    pub id: &'static str,
    /// A finding may raise or lower it on evidence.
    pub severity: Severity,
    pub summary: &'static str,
    pub why: &'static str,
    pub safe_way: &'static str,
    /// Ends a headline such as "2 databases ...".
    outcome: &'static str,
    check: Check,
    /// Looks for the same trouble in a stack that nobody has edited yet.
    audit: Option<Check>,
}

/// In the order in which findings of one severity are shown.
pub const ALL: &[&Rule] = &[
    &data_loss::RULE,
    &data_left_behind::RULE,
    &name_collision::RULE,
    &cleanup_deletes_new::RULE,
    &export_in_use::RULE,
    &delete_blocked::RULE,
    &update_rejected::RULE,
    &wrong_reference::RULE,
    &protected_resource::RULE,
    &secret_regenerated::RULE,
    &logical_id_rename::RULE,
    &identity_change::RULE,
    &interruption::RULE,
    &update_policy::RULE,
    &protection_weakened::RULE,
    &silent_overwrite::RULE,
    &stale_deployment::RULE,
    &dependents_affected::RULE,
    &unprotected::RULE,
    &not_analyzed::RULE,
    &rollback_fails::RULE,
];

pub fn find(id: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.id == id)
}

/// The findings of all rules, and what they could not decide.
pub fn run<'a>(analysis: &Analysis<'a>) -> (Vec<Draft<'a>>, Vec<String>) {
    let mut findings = Findings::new(ALL[0]);
    for rule in ALL {
        findings.rule = rule;
        if let Some(check) = if analysis.update.source == Source::Audit { rule.audit } else { Some(rule.check) } {
            check(analysis, &mut findings);
        }
    }
    (findings.drafts, findings.unknowns)
}

mod prelude {
    pub(super) use super::{Findings, Rule, advice};
    pub(super) use crate::analysis::Analysis;
    pub(super) use crate::behavior::Impact;
    pub(super) use crate::change::Change;
    pub(super) use crate::report::Fate;
    pub(super) use crate::report::Severity::{self, Note, Review, Stop};
    pub(super) use crate::template::{Resource, Value};
    pub(super) use crate::text::listed;
}
