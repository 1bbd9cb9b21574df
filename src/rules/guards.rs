//! Findings on guards that end. A barrier's end widens access, and any other's weakens protection.

use super::prelude::*;
use crate::analysis::{GuardEnds, Unguarded};
use crate::words::RuleId;

/// Reports those that belong to the running rule.
pub fn report<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for Unguarded {
        change,
        guard,
        role,
        how,
    } in analysis.unguarded()
    {
        let (rule, harm) = if role.barrier {
            (RuleId::AccessWidened, "let in what it kept out")
        } else {
            (RuleId::ProtectionWeakened, "stop protecting what it covers")
        };
        if rule != findings.rule {
            continue;
        }
        let id = change.id();
        let (event, edit) = match how {
            GuardEnds::Removed => (phrases::event(analysis, change), None),
            GuardEnds::SwitchedOff { property } => {
                ("is switched off".to_owned(), change.edit_at(property))
            }
            GuardEnds::Dropped(edit) => (
                format!("no longer uses the {} {}", role.noun, guard.id),
                Some(edit),
            ),
        };
        let effect = role
            .unguarded
            .as_deref()
            .unwrap_or("it protects nothing any more");
        let draft = findings.on(change, Review, format!("{id} {event}, so {effect}."));
        draft.because(Some(change), edit).outcome(Harm::Will(harm));
        match edit {
            Some(edit) => draft.way(Keep::value_before(id, edit)),
            None => draft.ways(avoid(analysis, change)),
        };
    }
}
