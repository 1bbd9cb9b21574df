use super::prelude::*;
use crate::analysis::Data;

pub const RULE: Rule = Rule {
    severity: Stop,
    summary: "Retain or Snapshot keeps the data, but the application is moved to an empty \
              resource.",
    why: "A policy saves the old resource or a snapshot of it. It does not fill the new one, and \
          everything in the stack is pointed at the new one. A plain removal is a review, since \
          it only leaves an orphan that keeps costing money.",
    safe_way: "Undo the edit, or plan the move: stop writes, update, then restore or copy the \
               data.",
    outcome: Harm::Will("leave its data behind"),
    check: Some(check),
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for (change, old) in analysis.deleted_or_left() {
        let Some(Data {
            noun,
            holds,
            is_soft,
            basis,
            ..
        }) = analysis.data(old)
        else {
            continue;
        };
        let (kept_in, recovery) = match analysis.fate(change) {
            Some(Fate::Retained) => (
                format!("the old {noun}, which leaves the stack and keeps costing money"),
                Chore::CopyData,
            ),
            Some(Fate::Snapshotted) if analysis.obstacle(old).is_none() => (
                "a final snapshot, which is billed until you delete it".to_owned(),
                Chore::RestoreSnapshot,
            ),
            _ => continue,
        };
        let opening = phrases::opening(analysis, change);
        let remains = format!("remains of its {holds} is in {kept_in}");

        let (severity, outcome, message, plan) = match analysis.successor(&old.id) {
            Some(_) => (
                if is_soft { Review } else { Stop },
                Harm::Will("start empty and leave its data behind"),
                format!("{opening} the application moves to a new, empty {noun}. What {remains}."),
                recovery,
            ),
            None => (
                Review,
                RULE.outcome,
                format!("{opening} what {remains}."),
                Chore::DeleteLeftovers,
            ),
        };
        findings
            .on(change, severity, message)
            .outcome(outcome)
            .resting_on(basis)
            .with_policy()
            .ways(avoid(analysis, change))
            .way(plan);
    }
}
