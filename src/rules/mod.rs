//! The rules, one a file. Each reads an [`Analysis`] and adds drafts of findings; none does any I/O.

mod advice;
mod findings;
mod hazards;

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

macro_rules! rules {
    ($($name:ident),* $(,)?) => {
        $(mod $name;)*
        /// In the order in which findings of one severity are shown.
        pub const ALL: &[&Rule] = &[$(&$name::RULE),*];
    };
}

rules![
    data_loss,
    data_left_behind,
    name_collision,
    cleanup_deletes_new,
    export_in_use,
    delete_blocked,
    update_rejected,
    wrong_reference,
    protected_resource,
    secret_regenerated,
    logical_id_rename,
    identity_change,
    interruption,
    update_policy,
    protection_weakened,
    silent_overwrite,
    stale_deployment,
    dependents_affected,
    unprotected,
    not_analyzed,
    rollback_fails,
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
