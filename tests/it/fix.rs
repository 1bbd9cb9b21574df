//! `fix`.

use crate::cases::{certain_cases, flags, template};
use crate::support::{Sandbox, read, table};

#[test]
fn every_rename_in_the_cases_is_fixed_once() {
    for (case, expect) in certain_cases() {
        let name = case.file_name().unwrap().to_str().unwrap();
        let (old, new) = (read(template(&case, "old")), read(template(&case, "new")));
        let is_editable = !new.contains("aws:cdk:path")
            && !new.contains("CloudFormation::Stack")
            && !new.contains("Fn::ForEach")
            && !new.contains("Serverless");
        if !(name.starts_with("rename-") && is_editable) {
            continue;
        }
        let sandbox = Sandbox::pair(&old, &new);
        let named: String = expect["renames"]
            .as_object()
            .unwrap()
            .keys()
            .map(|id| format!(" --rename {id}"))
            .collect();
        let paths = format!(
            "old.yaml new.yaml {}",
            flags(&case, &["old-params.json", "new-params.json"])
        );
        let ran = sandbox.run(&format!("fix {paths} --write{named}"));
        assert!(
            sandbox
                .report(&format!("diff {paths}"))
                .renames()
                .is_empty(),
            "{name}: {ran:?}"
        );
        assert_eq!(
            sandbox.run(&format!("fix {paths} --write")).stdout,
            "",
            "{name}"
        );
    }
}

#[test]
fn every_byte_outside_the_edit_survives() {
    let template = |id: &str| {
        format!(
            "\u{feff}# 注文 Work\r\nResources:\r\n  '{id}':  # Work\r\n    Type: AWS::SQS::Queue\r\n    Properties: {{DelaySeconds: 5}}\r\n  T:\r\n    DependsOn: [{id}]\r\n    \
             Type: AWS::SNS::Topic\r\n    Properties:\r\n      DisplayName: !Sub |\r\n        Work ${{{id}.Arn}} ${{!Work}} ${{{id}}}\r\n      \
             Tags: [{{Key: a, Value: !Sub ['${{Work}}', {{Work: !GetAtt [{id}, Arn]}}]}}]\r\n"
        )
    };
    let sandbox = Sandbox::pair(&template("Jobs"), &template("Work"));
    let diff = sandbox.run("fix old.yaml new.yaml").stdout;
    assert!(
        diff.lines().all(|line| line.starts_with(['-', '+', '@']))
            && diff.contains("+    DependsOn: [Jobs]"),
        "{diff}"
    );
    assert_eq!(sandbox.read("new.yaml"), template("Work"));
    sandbox.run("fix old.yaml new.yaml --write");
    assert_eq!(sandbox.read("new.yaml"), template("Jobs"));
}

#[test]
fn a_possible_rename_is_undone_only_when_named() {
    let sandbox = Sandbox::pair(
        "Resources: {A: {Type: AWS::SNS::Topic}}",
        "Resources: {B: {Type: AWS::SNS::Topic}}",
    );
    assert!(
        sandbox
            .run("fix old.yaml new.yaml --write")
            .stderr
            .contains("--rename A")
    );
    assert_eq!(sandbox.diff().renames(), ["A B"]);
    sandbox.run("fix old.yaml new.yaml --write --rename A");
    assert_eq!(sandbox.read("new.yaml"), sandbox.read("old.yaml"));
}

#[test]
fn what_sam_generates_follows_its_function() {
    let template = |id| {
        format!(
            "Transform: AWS::Serverless-2016-10-31\nResources:\n  {id}: {{Type: AWS::Serverless::Function, Properties: {{InlineCode: x}}}}\nOutputs: {{R: {{Value: !Ref {id}Role}}}}\n"
        )
    };
    let sandbox = Sandbox::pair(&template("Api"), &template("Web"));
    sandbox.run("fix old.yaml new.yaml --write");
    assert_eq!(sandbox.read("new.yaml"), template("Api"));
}

#[test]
fn an_edit_that_raises_something_worse_is_refused() {
    let role = |id, path| {
        format!(
            "Resources: {{{id}: {{Type: AWS::SQS::Queue, Properties: {{{path}DelaySeconds: 1, VisibilityTimeout: 2, MaximumMessageSize: 3, KmsMasterKeyId: k}}}}}}"
        )
    };
    let retained = |text: String| text.replace("Type:", "DeletionPolicy: Retain, Type:");
    let sandbox = Sandbox::pair(
        &retained(role("A", "")),
        &retained(role("B", "FifoQueue: true, ")),
    );
    sandbox.write(
        "cfnrisk.toml",
        "version = 1\n[severity]\ndata-left-behind = 'review'\n",
    );
    let ran = sandbox.run("fix old.yaml new.yaml --write");
    assert!(
        ran.stderr
            .contains("refused, since it would raise data-loss on A")
            && ran.stdout.is_empty(),
        "{ran:?}"
    );
}

#[test]
fn what_cannot_be_edited_is_described() {
    let cdk = |id| table(id, "id") + "    Metadata: {'aws:cdk:path': app/Orders/Resource}\n";
    let aliased = "Resources:\n  A: &queue {Type: AWS::SQS::Queue}\n  B: *queue\n";
    let looped = "Resources:\n  Fn::ForEach::Q: [N, [a], {'Q${N}': {Type: AWS::SQS::Queue}}]\n";
    let sandbox = Sandbox::with(&[
        ("old.yaml", &cdk("Old")),
        ("new.yaml", &cdk("New")),
        ("aliased.yaml", aliased),
        ("looped.yaml", looped),
    ]);
    sandbox.write(
        "wide.yaml",
        format!("\u{feff}{}", table("A", "id"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    for (paths, words) in [
        (
            "old.yaml new.yaml",
            "at app/Orders/Resource, call overrideLogicalId(\"Old\")",
        ),
        ("aliased.yaml", "alias"),
        ("looped.yaml", "a loop"),
        ("wide.yaml", "not UTF-8"),
    ] {
        let ran = sandbox.run(&format!("fix {paths} --write"));
        assert!(
            ran.stdout.is_empty() && ran.stderr.contains(words),
            "{ran:?}"
        );
    }
}

#[test]
fn policies_are_added_in_the_files_own_style() {
    for (before, after) in [
        (
            "Resources:\n  A:\n    Type: AWS::EC2::Volume # disk",
            "Resources:\n  A:\n    Type: AWS::EC2::Volume # disk\n    DeletionPolicy: Snapshot\n    UpdateReplacePolicy: Snapshot",
        ),
        (
            "Resources: {A: {Type: AWS::SQS::Queue, DeletionPolicy: 'Retain'}}",
            "Resources: {A: {UpdateReplacePolicy: Retain, Type: AWS::SQS::Queue, DeletionPolicy: 'Retain'}}",
        ),
        (
            "Resources: {A: {Type: AWS::SQS::Queue, DeletionPolicy: Delete}}",
            "Resources: {A: {Type: AWS::SQS::Queue, DeletionPolicy: Delete}}",
        ),
        (
            "{\"Resources\": {\"A\": {\n\t\"Type\": \"AWS::S3::Bucket\"}}}",
            "{\"Resources\": {\"A\": {\n\t\"DeletionPolicy\": \"Retain\",\n\t\"UpdateReplacePolicy\": \"Retain\",\n\t\"Type\": \"AWS::S3::Bucket\"}}}",
        ),
    ] {
        let sandbox = Sandbox::with(&[("app", before)]);
        sandbox.run("fix app --write");
        assert_eq!(sandbox.read("app"), after);
    }
}

#[test]
fn a_policy_that_must_be_deployed_first_is_left_to_the_steps() {
    let sandbox = Sandbox::pair(&table("Orders", "id"), &table("Orders", "pk"));
    let ran = sandbox.run("fix old.yaml new.yaml --write");
    assert!(ran.stderr.contains("--steps"), "{}", ran.stderr);
    assert_eq!(sandbox.read("old.yaml"), table("Orders", "id"));
    assert_eq!(sandbox.read("new.yaml"), table("Orders", "pk"));
}

#[test]
fn wrong_references_are_moved_or_rewritten() {
    let template = |properties: [&str; 3]| {
        let [route, role, profile] = properties;
        format!(
            "Resources:\n  Nat: {{Type: AWS::EC2::NatGateway}}\n  Role: {{Type: AWS::IAM::Role}}\n  Route: {{Type: AWS::EC2::Route, Properties: {{{route}: !Ref Nat}}}}\n  \
             Api:\n    Type: AWS::Lambda::Function\n    Properties:\n      Role:\n        {role}\n  Profile: {{Type: AWS::IAM::InstanceProfile, Properties: {{Roles: [{profile}]}}}}\n"
        )
    };
    let sandbox = Sandbox::with(&[(
        "app.yaml",
        &template(["GatewayId", "Ref: Role", "!GetAtt [Role, Arn]"]),
    )]);
    sandbox.run("fix app.yaml --write");
    assert_eq!(
        sandbox.read("app.yaml"),
        template(["NatGatewayId", "Fn::GetAtt: [Role, Arn]", "!Ref Role"])
    );
}

#[test]
fn a_rename_can_be_kept_and_the_data_guarded() {
    let sandbox = Sandbox::pair(
        &table("Orders", "id"),
        &(table("Sales", "id") + "  T: {Type: AWS::SNS::Topic}\n"),
    );
    let ran = sandbox
        .run("fix old.yaml new.yaml --keep-renames --write --stack-name app --region us-east-1 --account 123456789012");
    assert!(
        ran.stderr
            .contains("would be refused, since the update also changes T"),
        "{ran:?}"
    );
    let file = |name| serde_json::from_str::<serde_json::Value>(&sandbox.read(name)).unwrap();
    assert_eq!(
        file("resource-mappings.json")[0]["Destination"],
        serde_json::json!({ "StackName": "app", "LogicalResourceId": "Sales" })
    );
    assert_eq!(
        file("cdk-refactor.json")["environments"][0]["resources"]["app.Orders"],
        "app.Sales"
    );
    assert_eq!(
        sandbox.run("fix new.yaml --stack-policy").report().0["Statement"][1]["Resource"],
        serde_json::json!(["LogicalResourceId/Sales"])
    );
}

#[test]
fn the_old_side_can_come_from_git() {
    let sandbox = Sandbox::with(&[("infra/app.yaml", &table("Orders", "id"))]).committed();
    sandbox.write("infra/app.yaml", table("Purchases", "id"));
    assert_eq!(sandbox.run("fix --git-base main --steps steps").status, 0);
    assert!(sandbox.read("steps/steps.json").contains("refactor"));

    assert_eq!(sandbox.run("fix --git-base main infra --write").status, 0);
    assert_eq!(sandbox.read("infra/app.yaml"), table("Orders", "id"));
}
