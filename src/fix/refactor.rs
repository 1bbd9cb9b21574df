//! Keeps renames: the mapping files for CloudFormation's stack refactor and for `cdk refactor`.

use serde_json::{Value as Json, json};

use super::State;
use crate::report::Impact;
use crate::text::listed;

/// The two files by name, and the reasons for which AWS would refuse the refactor.
pub fn refactor_files(State { update, report, .. }: &State) -> ([(&'static str, String); 2], Vec<String>) {
    let root = update.environment.stack_name.as_deref().unwrap_or("<stack name>");
    let place = |id: &'_ str| match id.rsplit_once('/') {
        Some((nested, id)) => (format!("<the name of the nested stack {nested}>"), id.to_owned()),
        None => (root.to_owned(), id.to_owned()),
    };
    let moves = || report.renames.iter().map(|rename| [place(&rename.from), place(&rename.to)]);
    let located = |(stack, id): &(String, String)| json!({ "StackName": stack, "LogicalResourceId": id });
    let mappings: Json =
        moves().map(|[from, to]| json!({ "Source": located(&from), "Destination": located(&to) })).collect();
    let resources: Json =
        moves().map(|[from, to]| (format!("{}.{}", from.0, from.1), format!("{}.{}", to.0, to.1))).collect();
    let (account, region) = (update.environment.account.as_deref(), update.environment.region.as_deref());
    let overrides = json!({ "environments": [{ "account": account.unwrap_or("<account>"), "region": region.unwrap_or("<region>"), "resources": resources }] });

    let is_renamed = |id: &str| report.renames.iter().any(|rename| rename.from == id || rename.to == id);
    let follows_rename = |change: &&crate::change::Change| {
        change.both().is_some()
            && change.edits.iter().all(|edit| edit.path.property() == "Metadata" || edit.upstream().next().is_some())
    };
    let others: Vec<_> = update
        .changes
        .values()
        .filter(|change| !is_renamed(change.id()) && !follows_rename(change))
        .map(|change| change.id())
        .collect();
    let edited: Vec<_> = report
        .renames
        .iter()
        .filter(|rename| !rename.evidence.starts_with("identical"))
        .map(|rename| &rename.from)
        .collect();
    let going = || {
        update
            .changes
            .values()
            .filter(|change| change.impact == Impact::Remove && is_renamed(change.id()))
            .map(|change| change.resource())
    };
    let immutable: Vec<_> = going()
        .filter(|old| {
            old.behavior.is_custom || old.behavior.schema.has_no_update || old.behavior.schema.has_no_handlers
        })
        .map(|old| &old.kind)
        .collect();
    let inputs: Vec<_> = update
        .new
        .inputs
        .iter()
        .filter(|(name, value)| !name.contains('/') && update.old.inputs.get(*name) != Some(value))
        .map(|(name, _)| name)
        .collect();
    let mut remarks = [
        (!others.is_empty())
            .then(|| format!("it would be refused, since {} also change; deploy that apart", listed(others, 5))),
        (!edited.is_empty()).then(|| {
            format!("it would be refused, since the properties of {} change too; deploy that apart", listed(edited, 5))
        }),
        (!inputs.is_empty()).then(|| format!("it would be refused, since {} is new or changed", listed(inputs, 5))),
        (!immutable.is_empty())
            .then(|| format!("it may be refused, since {} is not a fully mutable type", listed(immutable, 5))),
    ]
    .into_iter()
    .flatten()
    .collect::<Vec<_>>();
    if account.is_none()
        || region.is_none()
        || update.environment.stack_name.is_none()
        || moves().flatten().any(|(stack, _)| stack != root)
    {
        remarks.push("check the stack names, and fill in what stands in angle brackets; --stack-name, --account and --region give them".into());
    }
    remarks.push("AWS also refuses a stack with a stack policy, and some types; `aws cloudformation create-stack-refactor` checks without changing anything".into());
    (
        [
            ("resource-mappings.json", crate::report::json(&mappings)),
            ("cdk-refactor.json", crate::report::json(&overrides)),
        ],
        remarks,
    )
}
