//! A resource that leaves its template for the code of a CDK app may stay in the stack.

use super::prelude::*;
use crate::words::RuleId;

/// Only the synthesized stack can show whether it does, so its findings become one doubt.
pub fn fold<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    for (id, file) in &analysis.surroundings.named_in_code {
        let own = findings
            .drafts
            .extract_if(.., |draft| draft.id == *id && draft.severity > Note);
        let Some(gravest) = own.min_by_key(|draft| std::cmp::Reverse(draft.severity)) else {
            continue;
        };
        let message = format!(
            "{id} leaves the template, and {file}, which includes that, names it. It stays only if \
             the code gives it the same logical ID and type. If not: {}",
            gravest.message
        );
        findings
            .for_rule(RuleId::NotAnalyzed)
            .on_id(id, Review, message)
            .noun(gravest.noun)
            .because(gravest.change, None)
            .outcome(Harm::Is("moved to CDK code, which was not synthesized"))
            .way(Chore::CompareAssemblies);
    }
}
