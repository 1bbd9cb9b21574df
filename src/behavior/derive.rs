//! Reduces a resource schema to the facts that cfnrisk uses.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

/// The lines of `data/schemas.tsv` for one type, without the type's name.
///
/// `targets` adds, for some paths, the types that they are known to take; `ref_returns` overrides the identifier.
pub fn schema_facts(
    schema: &Json,
    mut targets: BTreeMap<String, BTreeSet<String>>,
    ref_returns: Option<&str>,
) -> String {
    let (read_only, create_only) = (paths(&schema["readOnlyProperties"]), paths(&schema["createOnlyProperties"]));
    let names =
        schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys().map(String::as_str));
    let (fixed, writable): (BTreeSet<_>, BTreeSet<_>) = names.partition(|name| read_only.contains(name));
    let mut arn_only = BTreeSet::new();
    for name in &writable {
        survey(schema, &schema["properties"][name], name, &mut Vec::new(), &mut arn_only, &mut targets);
    }
    let can_be_chosen = |path: &&str| create_only.contains(path) && !read_only.contains(path);
    let others = schema["additionalIdentifiers"].as_array().into_iter().flatten();
    let primary = paths(&schema["primaryIdentifier"]);
    let key = [primary.clone()]
        .into_iter()
        .chain(others.map(paths))
        .find(|key| !key.is_empty() && key.iter().all(can_be_chosen));
    let own_name =
        format!("{}Name", schema["typeName"].as_str().unwrap_or_default().rsplit("::").next().unwrap_or_default());
    let is_a_name = |name: &&str| name.eq_ignore_ascii_case("Name") || name.eq_ignore_ascii_case(&own_name);
    let guessed = writable.iter().copied().filter(can_be_chosen).find(is_a_name).filter(|_| key.is_none());

    let mut lines = format!("properties\t{}", Vec::from_iter(writable).join(" ")).trim_end().to_owned() + "\n";
    let mut add = |fact: &str, words: Vec<&str>| {
        if !words.is_empty() {
            lines += &format!("{fact}\t{}\n", words.join(" "));
        }
    };
    add("read-only", fixed.into_iter().collect());
    add("create-only", create_only.clone());
    add("conditional", paths(&schema["conditionalCreateOnlyProperties"]));
    add("key", key.unwrap_or_default());
    add("guessed-key", guessed.into_iter().collect());
    add("ref", ref_returns.or(primary.first().copied().filter(|_| primary.len() == 1)).into_iter().collect());
    add("arn-only", arn_only.iter().map(String::as_str).collect());
    for (path, types) in &targets {
        add("refers", [path].into_iter().chain(types).map(String::as_str).collect());
    }
    match schema.get("handlers") {
        None => lines += "no-handlers\n",
        Some(handlers) if handlers.get("update").is_none() => lines += "no-update\n",
        Some(_) => {}
    }
    if schema["replacementStrategy"] == "delete_then_create" {
        lines += "deletes-first\n";
    }
    lines
}

fn paths(pointers: &Json) -> Vec<&str> {
    let pointers = pointers.as_array().into_iter().flatten().filter_map(Json::as_str);
    let mut paths: Vec<_> = pointers.map(|pointer| pointer.trim_start_matches("/properties/")).collect();
    paths.sort_unstable();
    paths
}

/// Finds the paths at or below a property that take only an ARN, or an ID of a stated type.
fn survey<'a>(
    schema: &'a Json,
    property: &'a Json,
    path: &str,
    open: &mut Vec<&'a str>,
    arn_only: &mut BTreeSet<String>,
    targets: &mut BTreeMap<String, BTreeSet<String>>,
) {
    // Some schemas nest without end, and references that deep are rare.
    const DEEPEST: usize = 4;
    if path.split('/').filter(|segment| *segment != "*").count() > DEEPEST {
        return;
    }
    if let Some(pointer) = property["$ref"].as_str().filter(|pointer| !open.contains(pointer)) {
        open.push(pointer);
        survey(
            schema,
            schema.pointer(pointer.trim_start_matches('#')).unwrap_or(&Json::Null),
            path,
            open,
            arn_only,
            targets,
        );
        open.pop();
    }
    if property["pattern"].as_str().is_some_and(admits_only_arns) {
        arn_only.insert(path.to_owned());
    }
    if let Some(kind) = property["format"]
        .as_str()
        .and_then(|format| format.strip_suffix(".Id"))
        .filter(|kind| kind.starts_with("AWS::EC2::"))
    {
        targets.entry(path.to_owned()).or_default().insert(kind.to_owned());
    }
    if let Some(items) = property.get("items") {
        survey(schema, items, &format!("{path}/*"), open, arn_only, targets);
    }
    for (name, inner) in property["properties"].as_object().into_iter().flatten() {
        survey(schema, inner, &format!("{path}/{name}"), open, arn_only, targets);
    }
}

/// Whether a pattern starts with `arn:` and has no alternative outside its groups.
fn admits_only_arns(pattern: &str) -> bool {
    let mut depth = 0;
    let is_alternative = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == '|' && depth == 0
    };
    pattern.trim_start_matches('^').starts_with("arn:") && !pattern.chars().any(is_alternative)
}
