use super::prelude::*;
use crate::analysis::Data;

pub const RULE: Rule = Rule {
    id: "data-left-behind",
    severity: Stop,
    summary: "Retain or Snapshot keeps the data, but the application is moved to an empty resource.",
    why: "A policy saves the old resource or a snapshot of it. It does not fill the new one, and everything in the stack \
          is pointed at the new one. A plain removal is a review, since it only leaves an orphan that keeps costing money.",
    safe_way: "Undo the edit, or plan the move: stop writes, update, then restore or copy the data.",
    outcome: "will leave its data behind",
    check,
    audit: None,
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for (change, old) in analysis.outgoing().filter(|(_, old)| !analysis.is_kept_by_collision(&old.id)) {
        let (Some(Data { noun, holds, is_soft }), Some(policy)) = (analysis.data(old), analysis.fate(change)) else {
            continue;
        };
        let (kept, recovery) = match policy.fate {
            Fate::Retained => {
                (format!("the old {noun}, which leaves the stack and keeps costing money"), "copy the data over")
            }
            Fate::Snapshotted if analysis.obstacle(old).is_none() => {
                ("a final snapshot, which is billed until you delete it".to_owned(), "restore the snapshot")
            }
            _ => continue,
        };
        let start = advice::opening(analysis, change);
        let (severity, message, plan) = match analysis.successor(&old.id) {
            Some(_) => (
                if is_soft { Review } else { Stop },
                format!(
                    "{start} the application moves to a new, empty {noun}. What remains of its {holds} is in {kept}."
                ),
                format!("Or plan the move: stop writes, run the update, {recovery}, and only then resume."),
            ),
            None => (
                Review,
                format!("{start} what remains of its {holds} is in {kept}."),
                "Or go ahead, and delete what is left once nobody needs it.".into(),
            ),
        };
        findings.on(change, severity, message).with_policy().fix(advice::avoid(analysis, change)).fix([plan]);
    }
}
