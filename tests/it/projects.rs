//! Folders and `cdk.out` assemblies.

use serde_json::{Value as Json, json};

use crate::aws_outside::{network, user_of};
use crate::support::{Sandbox, table};

pub fn manifest(stacks: &[&str]) -> String {
    let artifact = |name: &&str| {
        (
            name.to_string(),
            json!({ "type": "aws:cloudformation:stack", "environment": "aws://unknown-account/unknown-region", "properties": { "templateFile": format!("{name}.template.json") } }),
        )
    };
    json!({ "version": "48.0.0", "artifacts": stacks.iter().map(artifact).collect::<Json>() })
        .to_string()
}

#[test]
fn assemblies_are_paired_by_stack_with_stages_and_nested_assets() {
    let sandbox = Sandbox::with(&[]);
    for (side, key) in [("old", "id"), ("new", "pk")] {
        let nested = json!({ "Type": "AWS::CloudFormation::Stack", "Properties": { "TemplateURL": format!("https://s3/{key}") }, "Metadata": { "aws:asset:path": "data.nested.template.json" } });
        sandbox.write(&format!("{side}/manifest.json"), manifest(&["Top"]));
        sandbox.write(
            &format!("{side}/Top.template.json"),
            json!({ "Resources": { "Data": nested } }).to_string(),
        );
        sandbox.write(
            &format!("{side}/data.nested.template.json"),
            table("Orders", key),
        );
        sandbox.write(
            &format!("{side}/assembly-Prod/manifest.json"),
            manifest(&["ProdApp"]),
        );
        sandbox.write(
            &format!("{side}/assembly-Prod/ProdApp.template.json"),
            table("Users", key),
        );
    }
    let report = sandbox.report("diff old new");
    assert_eq!(
        report.changes(),
        ["Data update", "Data/Orders replace", "Users replace"]
    );
    assert_eq!(report.stack_names().len(), 2);
}

#[test]
fn a_resource_that_moves_to_another_stack_is_a_rename() {
    let (topic, named) = (
        "  T: {Type: AWS::SNS::Topic}\n",
        table("Orders", "id") + "      TableName: orders\n    DeletionPolicy: Retain\n",
    );
    let (with, without) = (named + topic, format!("Resources:\n{topic}"));
    let report = Sandbox::with(&[
        ("old/a.yaml", &with),
        ("old/b.yaml", &without),
        ("new/a.yaml", &without),
        ("new/b.yaml", &with),
    ])
    .report("diff old new");
    assert_eq!(report.renames(), ["Orders b/Orders"]);
    assert!(
        report
            .findings()
            .contains(&"stop name-collision Orders".into())
    );
}

#[test]
fn the_deployed_side_of_every_other_stack_is_a_consumer() {
    let files = [
        ("old/net.yaml", network("10.0.1.0/24")),
        ("new/net.yaml", network("10.0.2.0/24")),
        ("old/app.yaml", user_of("!ImportValue net-subnet")),
        ("new/app.yaml", user_of("x")),
    ];
    let report = Sandbox::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())))
        .report("diff old new");
    assert!(
        report
            .finding("export-in-use", "fix")
            .contains("deploy app first")
    );
}

#[test]
fn a_template_that_cannot_be_read_is_reported_beside_the_others() {
    let broken = "AWSTemplateFormatVersion: '2010-09-09'\nResources: [";
    let sandbox = Sandbox::with(&[
        ("old/a.yaml", &table("A", "id")),
        ("new/a.yaml", &table("A", "pk")),
        ("old/b.yaml", &table("B", "id")),
        ("new/b.yaml", broken),
        ("new/README.md", "# Resources"),
    ]);
    let ran = sandbox.run("diff old new --format json");
    ran.fails_with(&["b.yaml:"]);
    assert_eq!(ran.report().changes(), ["A replace"]);
}

#[test]
fn deleting_a_stack_is_reviewed_like_an_update() {
    let sandbox = Sandbox::with(&[(
        "app.yaml",
        &(network("10.0.1.0/24").replace("Resources:\n", &table("Orders", "id"))),
    )]);
    let report = sandbox.report("diff app.yaml --if-deleted");
    assert_eq!(report.findings(), ["stop data-loss Orders"]);
    report.mentions("unknowns", "outside users of Subnet");
}
