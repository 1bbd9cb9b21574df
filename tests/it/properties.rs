//! Invariants, over generated templates. The seed is fixed.

use cfnrisk::report::{Impact, StackReport};
use cfnrisk::{Options, Template};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

use crate::support::{in_repository, read};

const KINDS: [(&str, &str, &str); 4] = [
    ("AWS::SQS::Queue", "DelaySeconds", "RedrivePolicy"),
    ("AWS::SNS::Topic", "DisplayName", "KmsMasterKeyId"),
    ("AWS::EC2::SecurityGroup", "GroupDescription", "VpcId"),
    ("AWS::Lambda::Function", "Description", "Handler"),
];

/// For each resource: its kind, the earlier one that it refers to, how, and whether it is renamed.
type Plan = Vec<(usize, prop::sample::Index, usize, bool)>;

fn plans() -> impl Strategy<Value = Plan> {
    prop::collection::vec(
        (
            0..KINDS.len(),
            any::<prop::sample::Index>(),
            0..5usize,
            any::<bool>(),
        ),
        1..25,
    )
}

fn id(plan: &Plan, number: usize, is_new: bool) -> String {
    if is_new && plan[number].3 {
        format!("Moved{}", 99 - number)
    } else {
        format!("First{number}")
    }
}

/// With `is_chain` the resources of one kind look alike, and only their place in the chain tells them apart.
fn template(plan: &Plan, is_new: bool, is_chain: bool) -> Json {
    let resource = |(number, &(kind, target, style, _)): (
        usize,
        &(usize, prop::sample::Index, usize, bool),
    )| {
        let (kind, own, link) = KINDS[kind];
        let mut properties = json!({ own: if is_chain { 0 } else { number } });
        if number > 0 {
            let target = id(
                plan,
                if is_chain {
                    number - 1
                } else {
                    target.index(number)
                },
                is_new,
            );
            let styles = [
                json!({ "Ref": target }),
                json!({ "Fn::GetAtt": [target, "Arn"] }),
                json!({ "Fn::Sub": format!("${{Open}}/${{{target}}}") }),
                json!({ "Fn::Join": ["-", [true, { "Ref": target }]] }),
                json!({ "Fn::If": ["Maybe", { "Ref": target }, { "Ref": "AWS::NoValue" }] }),
            ];
            properties[link] = styles[style].clone();
        }
        (
            id(plan, number, is_new),
            json!({ "Type": kind, "Properties": properties }),
        )
    };
    let resources: Json = plan.iter().enumerate().map(resource).collect();
    json!({ "Parameters": { "Open": { "Type": "String" } }, "Conditions": { "Maybe": { "Fn::Equals": [{ "Ref": "Open" }, "x"] } }, "Resources": resources })
}

/// Block YAML with short tags, and with every map's keys in reverse.
fn reversed_yaml(value: &Json, indent: &str) -> String {
    let deeper = format!("{indent}  ");
    match value {
        Json::Object(fields) => {
            match fields
                .iter()
                .next()
                .filter(|(key, _)| *key == "Ref" || key.starts_with("Fn::"))
            {
                Some((function, argument)) => {
                    format!(
                        "!{} {}",
                        function.trim_start_matches("Fn::"),
                        reversed_yaml(argument, indent)
                    )
                }
                None => fields
                    .iter()
                    .rev()
                    .map(|(key, value)| {
                        format!("\n{indent}{key}: {}", reversed_yaml(value, &deeper))
                    })
                    .collect(),
            }
        }
        Json::Array(items) => items
            .iter()
            .map(|item| format!("\n{indent}- {}", reversed_yaml(item, &deeper)))
            .collect(),
        Json::String(text) => format!("'{text}'"),
        other => format!("'{other}'"),
    }
}

fn diff(old: &str, new: &str) -> StackReport {
    let [old, new] = [old, new].map(|text| Template::from_text("template", text).unwrap());
    cfnrisk::diff(&old, &new, &Options::default())
        .unwrap()
        .stacks
        .remove(0)
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_template_equals_itself_reordered_and_in_yaml(plan in plans()) {
        let template = template(&plan, false, false);
        for rewrite in [template.to_string(), reversed_yaml(&template, "")] {
            prop_assert_eq!(diff(&template.to_string(), &rewrite).changes, []);
        }
    }

    #[test]
    fn a_consistent_rename_is_reported_as_exactly_that(plan in plans(), is_chain: bool) {
        let report = diff(&template(&plan, false, is_chain).to_string(), &reversed_yaml(&template(&plan, true, is_chain), ""));
        let mut found: Vec<_> = report.renames.into_iter().map(|rename| (rename.from, rename.to)).collect();
        let mut planted: Vec<_> = (0..plan.len()).filter(|&number| plan[number].3).map(|number| (id(&plan, number, false), id(&plan, number, true))).collect();
        found.sort();
        planted.sort();
        prop_assert_eq!(found, planted);
    }
}

/// Not a sample: every create-only path of every type. Only a sourced row may say otherwise.
#[test]
fn a_change_to_a_create_only_property_is_never_a_mere_update() {
    let (schemas, mut mere_updates) = (read(in_repository("data/schemas.tsv")), Vec::new());
    for (kind, paths) in schemas
        .lines()
        .filter_map(|line| line.split_once("\tcreate-only\t"))
    {
        for path in paths.split(' ') {
            let nested = |value: &str| {
                path.rsplit('/').fold(json!(value), |inner, segment| {
                    if segment == "*" {
                        json!([inner])
                    } else {
                        json!({ segment: inner })
                    }
                })
            };
            let [old, new] = ["a", "b"].map(|value| {
                json!({ "Resources": { "R": { "Type": kind, "Properties": nested(value) } } })
                    .to_string()
            });
            let report = diff(&old, &new);
            if report.changes[0].impact < Impact::MayReplace
                && report
                    .findings
                    .iter()
                    .all(|finding| finding.rule != "update-rejected")
            {
                mere_updates.push(format!("{kind} {path}"));
            }
        }
    }
    assert_eq!(mere_updates, [""; 0]);
}
