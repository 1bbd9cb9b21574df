use foldhash::HashSet;

use super::Draft;
use super::prelude::*;
use crate::analysis::{Mistake, Problem, mistakes};

pub const RULE: Rule = Rule {
    severity: Stop,
    summary: "A property is given the wrong kind of resource or identifier.",
    why: "Ref gives a name for some types, and an ARN, an ID or a URL for others. CloudFormation \
          passes on whatever it gets, and the service refuses it or waits for something that \
          never comes.",
    safe_way: "Use the property or the attribute that the finding names. `cfnrisk fix` makes the \
               edit.",
    outcome: Harm::Will("get the wrong kind of reference"),
    check: Some(check),
    audit: Some(audit),
};

fn check<'a>(analysis: &Analysis<'a>, findings: &mut Findings<'a>) {
    let update = analysis.update;
    for change in analysis.changes() {
        let Some(new) = change.new.as_deref() else {
            continue;
        };
        let found = mistakes(new, update.new_stack());
        if found.is_empty() {
            continue;
        }
        // What is deployed and unchanged evidently works.
        let deployed = update
            .old_stack()
            .resource(analysis.renames.old_id(&new.id));
        let known = deployed
            .into_iter()
            .flat_map(|old| mistakes(old, update.old_stack()));
        let (paths, values): (HashSet<_>, HashSet<_>) =
            known.map(|mistake| (mistake.path, mistake.value)).unzip();
        // A statement is the same wherever it stands.
        let has_moved = |own: &Mistake<'_>| is_in_policy(own) && values.contains(own.value);

        for mistake in found
            .into_iter()
            .filter(|own| !paths.contains(&own.path) && !has_moved(own))
        {
            let edit = change
                .property_edits()
                .find(|edit| mistake.path.0.starts_with(&edit.path.0));
            report(new, mistake, findings).because(Some(change), edit);
        }
    }
}

/// AWS takes such a policy, and the harm comes when it is needed.
fn is_in_policy(mistake: &Mistake<'_>) -> bool {
    matches!(mistake.problem, Problem::InsideArn { .. })
}

fn audit<'a>(survey: &Survey<'a>, findings: &mut Findings<'a>) {
    for resource in survey.stack.all() {
        for mistake in mistakes(resource, survey.stack) {
            report(resource, mistake, findings);
        }
    }
}

fn report<'a, 'f>(
    resource: &'a Resource,
    mistake: Mistake<'a>,
    findings: &'f mut Findings<'a>,
) -> &'f mut Draft<'a> {
    let message = message(resource, &mistake);
    let severity = if is_in_policy(&mistake) { Review } else { Stop };
    let Mistake {
        path,
        value,
        repair,
        row,
        ..
    } = mistake;
    findings
        .on_resource(resource, severity, message)
        .resting_on(row.map(|row| row.basis).unwrap_or_default())
        .at(resource.place.moved_to(value.at))
        .with_evidence([value])
        .aws_error(row.and_then(|row| row.error.as_ref()))
        .way(Rewrite::Reference {
            path,
            target: value.target(),
            repair,
        })
}

fn message(
    resource: &Resource,
    Mistake {
        path, problem, row, ..
    }: &Mistake<'_>,
) -> String {
    let id = &resource.id;
    let problem = match problem {
        Problem::Form {
            target,
            given,
            taken,
        } => {
            let taken: Vec<_> = taken.iter().map(|form| form.noun()).collect();
            format!(
                "gets the {} of {target}, but takes its {}",
                given.noun(),
                taken.join(" or ")
            )
        }
        Problem::InsideArn { target, given } => format!(
            "has the {} of {target} where its name belongs, so the statement matches nothing",
            given.noun()
        ),
        Problem::Type { given, taken } => {
            format!("gets an {given}, but takes an {}", taken.join(" or "))
        }
    };
    match row.and_then(|row| row.effect.as_ref()) {
        Some(effect) => {
            let effect = effect
                .replace("{path}", &path.to_string())
                .replace("{id}", id.as_str());
            format!("{id}.{path} {problem}: {effect}.")
        }
        None => format!("{id}.{path} {problem}."),
    }
}
