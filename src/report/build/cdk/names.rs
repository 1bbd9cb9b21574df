//! The construct path of each logical ID that a stack's report mentions.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::report::StackReport;
use crate::template::Stack;
use crate::words::LogicalId;
use crate::words::text::{before_hash, id_spans};

/// `own` is the report's stack, before and after. `others` may hold resources that use it.
pub fn name_constructs(report: &mut StackReport, own: [&Stack; 2], others: &[&Stack]) {
    if report.is_empty() || !own.iter().any(|stack| stack.is_synthesized()) {
        return;
    }
    let text = serde_json::to_string(report).unwrap_or_default();
    let mut ids: Vec<_> = id_spans(&text).map(|span| &text[span]).collect();
    ids.extend(
        ids.clone()
            .iter()
            .filter_map(|id| Some(id.split_once('/')?.1)),
    );
    ids.sort_unstable();
    ids.dedup();

    let named = ids.into_iter().filter_map(|id| {
        // An ID with no hash in it could be another stack's by chance.
        let others = if is_hashed_id(id) { others } else { &[] };
        let mut stacks = own.iter().rev().chain(others);
        let wanted = id.into();
        let name = stacks.find_map(|stack| name_in(stack, &wanted))?;
        Some((id, name))
    });
    report.constructs = told_apart(named.collect());
}

/// A fingerprint ends in a hash too, but has no name before it.
fn is_hashed_id(word: &str) -> bool {
    before_hash(word).is_some_and(|stem| !stem.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn name_in(stack: &Stack, id: &LogicalId) -> Option<String> {
    if let Some(resource) = stack.resource(id) {
        return stack.construct_name(resource).map(str::to_owned);
    }
    let output = stack
        .outputs
        .get(id)
        .filter(|_| id.is_made_for_another_stack())?;
    let read = output.value.as_reference()?;
    let source = stack.construct_name(stack.resource(&read.resource)?)?;
    let attribute = read.attribute.as_deref().unwrap_or("Ref");
    Some(format!("Exports/{source}.{attribute}"))
}

/// A construct can change its logical ID and stay where it is, as a function's version does.
fn told_apart(named: Vec<(&str, String)>) -> BTreeMap<String, String> {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    for (_, name) in &named {
        *counts.entry(name).or_default() += 1;
    }
    let unique = named.iter().map(|(id, name)| {
        let stem = before_hash(id).unwrap_or_default();
        let name = match counts[name.as_str()] {
            1 => name.clone(),
            _ => format!("{name}#{}", &id[stem.len()..]),
        };
        ((*id).to_owned(), name)
    });
    unique.filter(|(id, name)| id != name).collect()
}
