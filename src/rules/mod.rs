//! The rules, one a file. Each reads an [`Analysis`] and adds drafts of findings. None does I/O.

pub mod advice;
mod certainty;
mod environments;
mod findings;
mod guards;
mod hazards;
mod lost_template;
mod moved_to_code;
mod phrases;

mod access_widened;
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
mod service_lost;
mod silent_overwrite;
mod stale_deployment;
mod unprotected;
mod update_policy;
mod update_rejected;
mod wrong_reference;

pub use environments::{Elsewhere, check_variants};
pub use findings::{Draft, Findings, Harm};
pub use phrases::Filling;

use crate::analysis::{Analysis, Survey};
use crate::change::Operation;
use crate::words::{RuleId, Severity};

/// A rule with its text. `explain`, the rule reference and SARIF all show this text.
pub struct Rule {
    /// A finding may raise or lower it on evidence.
    pub severity: Severity,
    pub summary: &'static str,
    pub why: &'static str,
    pub safe_way: &'static str,
    outcome: Harm,
    check: Option<for<'a> fn(&Analysis<'a>, &mut Findings<'a>)>,
    /// Looks for the same trouble in a stack that nobody has edited yet.
    audit: Option<for<'a> fn(&Survey<'a>, &mut Findings<'a>)>,
}

impl Rule {
    pub fn of(id: RuleId) -> &'static Self {
        match id {
            RuleId::DataLoss => &data_loss::RULE,
            RuleId::DataLeftBehind => &data_left_behind::RULE,
            RuleId::NameCollision => &name_collision::RULE,
            RuleId::CleanupDeletesNew => &cleanup_deletes_new::RULE,
            RuleId::ExportInUse => &export_in_use::RULE,
            RuleId::DeleteBlocked => &delete_blocked::RULE,
            RuleId::UpdateRejected => &update_rejected::RULE,
            RuleId::WrongReference => &wrong_reference::RULE,
            RuleId::ProtectedResource => &protected_resource::RULE,
            RuleId::SecretRegenerated => &secret_regenerated::RULE,
            RuleId::AccessWidened => &access_widened::RULE,
            RuleId::ServiceLost => &service_lost::RULE,
            RuleId::LogicalIdRename => &logical_id_rename::RULE,
            RuleId::IdentityChange => &identity_change::RULE,
            RuleId::Interruption => &interruption::RULE,
            RuleId::UpdatePolicy => &update_policy::RULE,
            RuleId::ProtectionWeakened => &protection_weakened::RULE,
            RuleId::SilentOverwrite => &silent_overwrite::RULE,
            RuleId::StaleDeployment => &stale_deployment::RULE,
            RuleId::DependentsAffected => &dependents_affected::RULE,
            RuleId::Unprotected => &unprotected::RULE,
            RuleId::NotAnalyzed => &not_analyzed::RULE,
            RuleId::RollbackFails => &rollback_fails::RULE,
        }
    }
}

/// The findings of all rules on an update, and every doubt about it.
pub fn check<'a>(analysis: &Analysis<'a>) -> Findings<'a> {
    /// These read what the others have found.
    const LAST: [RuleId; 2] = [RuleId::NotAnalyzed, RuleId::RollbackFails];

    let independent = RuleId::ALL.iter().filter(|id| !LAST.contains(id)).collect();
    let by_rule = analysis.update.load().map(independent, |&id| {
        let mut own = Findings::new(Vec::new());
        run(id, analysis, &mut own);
        own
    });

    let mut findings = Findings::new(analysis.doubts());
    for own in by_rule {
        findings.drafts.extend(own.drafts);
        findings.doubts.extend(own.doubts);
    }
    service_lost::report_unseen_callers(analysis, findings.for_rule(RuleId::ServiceLost));
    LAST.into_iter()
        .for_each(|id| run(id, analysis, &mut findings));
    weighed(analysis, findings)
}

fn run<'a>(id: RuleId, analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    if let Some(check) = Rule::of(id).check {
        check(analysis, findings.for_rule(id));
    }
}

/// What only all findings together show.
fn weighed<'a>(analysis: &Analysis<'a>, mut findings: Findings<'a>) -> Findings<'a> {
    logical_id_rename::quiet_harmless(analysis, &mut findings);
    findings.lead_with_the_harm();
    certainty::weigh(analysis, &mut findings);
    moved_to_code::fold(analysis, &mut findings);
    if matches!(
        analysis.update.sides.operation,
        Operation::Abandon | Operation::Relocate
    ) {
        lost_template::fold(analysis, &mut findings);
    }
    findings
        .doubts
        .extend(analysis.doubts_about_the_unchanged());
    findings
}

/// The same for an audit.
pub fn audit<'a>(survey: &Survey<'a>) -> Findings<'a> {
    let mut findings = Findings::new(survey.doubts());
    for &id in RuleId::ALL {
        if let Some(audit) = Rule::of(id).audit {
            audit(survey, findings.for_rule(id));
        }
    }
    findings.doubts.extend(survey.doubts_about_the_unseen());
    findings
}

mod prelude {
    pub(super) use super::advice::{Chore, Deployment, Keep, Rewrite, avoid};
    pub(super) use super::{Filling, Findings, Harm, Rule, phrases};
    pub(super) use crate::analysis::{Analysis, Survey};
    pub(super) use crate::change::{Doubt, Reason, ResourceChange};
    pub(super) use crate::template::Resource;
    pub(super) use crate::value::Value;
    pub(super) use crate::words::Severity::{self, Note, Review, Stop};
    pub(super) use crate::words::text::listed;
    pub(super) use crate::words::{Fate, Impact, LogicalId, distinct};
}
