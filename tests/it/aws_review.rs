//! `review --stack` through the real SDK.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::support::aws::{
    Account, Aws, change_set, edit, error, merged, reply, row, set_arn, stack_arn,
};
use crate::support::http::Response;
use crate::support::{Sandbox, table};

/// A stack whose one pending change set replaces its table and adds two topics.
pub fn account() -> Account {
    let mut account = Account::default();
    account.stack("app", &table("Orders", "id"), json!({}));
    let rows = vec![
        row("Add", "A", "SNS::Topic"),
        row("Add", "B", "SNS::Topic"),
        edit("Orders", "DynamoDB::Table", "KeySchema", "True"),
    ];
    let proposed =
        table("Orders", "pk") + "  A: {Type: AWS::SNS::Topic}\n  B: {Type: AWS::SNS::Topic}\n";
    account
        .change_sets
        .push(change_set("app", "update", &proposed, rows));
    account
}

const CHANGES: [&str; 3] = ["A add", "B add", "Orders replace"];

#[test]
fn every_page_is_read_with_and_without_values() {
    let mut account = Account {
        page_size: Some(1),
        ..account()
    };
    account.change_sets[0]["Changes"][2]["ResourceChange"]["PlainOnly"] = true.into();
    let aws = Aws::start(account);
    for arguments in [
        "--stack app".to_owned(),
        "--stack app --change-set update".to_owned(),
        set_arn("update"),
    ] {
        let report = aws.sandbox(&[]).report(&format!("review {arguments}"));
        assert_eq!(report.changes(), CHANGES);
        assert!(
            report
                .finding("data-loss", "policy")
                .contains("UpdateReplacePolicy is not set")
        );
    }
    assert!(
        aws.calls("DescribeChangeSet").iter().any(
            |call| call.contains_key("NextToken") && call.contains_key("IncludePropertyValues")
        )
    );
}

#[test]
fn throttling_and_a_dropped_connection_are_ridden_out() {
    for fault in [error("Throttling", "Rate exceeded"), Response::Dropped] {
        let count = AtomicUsize::new(0);
        let aws = Aws::with_faults(
            Account {
                page_size: Some(1),
                ..account()
            },
            move |_| {
                count
                    .fetch_add(1, Ordering::SeqCst)
                    .is_multiple_of(3)
                    .then(|| fault.clone())
            },
        );
        assert_eq!(
            aws.sandbox(&[]).report("review --stack app").changes(),
            CHANGES
        );
    }
}

#[test]
fn a_set_that_vanishes_while_it_is_read_is_an_error() {
    let vanishes = |call: &crate::support::aws::Call| {
        call.contains_key("NextToken")
            .then(|| error("ChangeSetNotFound", "ChangeSet [update] does not exist"))
    };
    Aws::with_faults(
        Account {
            page_size: Some(1),
            ..account()
        },
        vanishes,
    )
    .sandbox(&[])
    .run("review --stack app")
    .fails_with(&["does not exist", "deletes the stack's others"]);
}

#[test]
fn each_mistake_gets_its_next_step() {
    let mut account = account();
    account
        .change_sets
        .push(change_set("app", "other", "", Vec::new()));
    let aws = Aws::start(account);
    aws.sandbox(&[])
        .run("review --stack app")
        .fails_with(&["update and other", "--change-set"]);
    aws.sandbox(&[])
        .run("review --stack typo")
        .fails_with(&["does not exist", "region"]);
    Aws::with_faults(Account::default(), |_| {
        Some(error("ExpiredToken", "expired"))
    })
    .sandbox(&[])
    .run("review --stack app")
    .fails_with(&["sign in again"]);
    let no_region = Sandbox::with(&[])
        .command("review --stack app")
        .env_remove("AWS_REGION")
        .output()
        .unwrap();
    crate::support::Ran::from(no_region).fails_with(&["--region"]);
}

#[test]
fn enum_values_that_do_not_exist_yet_never_pass() {
    let mut account = account();
    account.change_sets[0]["Changes"] =
        json!([{ "ResourceChange": row("Teleport", "Orders", "DynamoDB::Table") }]);
    let aws = Aws::start(account);
    assert_eq!(
        aws.sandbox(&[]).report("review --stack app").findings(),
        ["review not-analyzed Orders"]
    );
    aws.account().change_sets[0]["Status"] = "PONDERING".into();
    aws.sandbox(&[])
        .run("review --stack app")
        .fails_with(&["PONDERING"]);
}

/// app holds Outer, which holds Inner, which holds Core with the table.
fn three_levels() -> Account {
    let (mut account, names) = (Account::default(), ["app", "Outer", "Inner", "Core"]);
    for pair in names.windows(2) {
        let (name, child) = (pair[0], pair[1]);
        let template = |version| {
            format!(
                "Resources: {{{child}: {{Type: AWS::CloudFormation::Stack, Properties: {{TemplateURL: 'https://s3/{version}'}}}}}}"
            )
        };
        let resources = json!([{ "LogicalResourceId": child, "PhysicalResourceId": stack_arn(child), "ResourceType": "AWS::CloudFormation::Stack" }]);
        account.stack(
            name,
            &template(1),
            json!({ "Resources": resources, "RootId": stack_arn("app") }),
        );
        let row = merged(
            edit(child, "CloudFormation::Stack", "TemplateURL", "False"),
            json!({ "ChangeSetId": set_arn(child) }),
        );
        account
            .change_sets
            .push(change_set(name, name, &template(2), vec![row]));
    }
    account.stack(
        "Core",
        &table("Orders", "id"),
        json!({ "RootId": stack_arn("app") }),
    );
    account.change_sets.push(change_set(
        "Core",
        "Core",
        &table("Sales", "id"),
        vec![
            row("Remove", "Orders", "DynamoDB::Table"),
            row("Add", "Sales", "DynamoDB::Table"),
        ],
    ));
    account
}

#[test]
fn three_levels_of_nesting_are_one_report() {
    let report = Aws::start(three_levels())
        .sandbox(&[])
        .report("review --stack app");
    assert_eq!(
        report.renames(),
        ["Outer/Inner/Core/Orders Outer/Inner/Core/Sales"]
    );
    assert_eq!(
        report.findings(),
        [
            "review logical-id-rename Outer/Inner/Core/Orders",
            "stop data-loss Outer/Inner/Core/Orders"
        ]
    );
}

#[test]
fn a_child_that_cannot_be_read_is_no_pass() {
    let denies = |call: &crate::support::aws::Call| {
        (call.get("ChangeSetName") == Some(&set_arn("Core"))).then(|| error("AccessDenied", "no"))
    };
    let report = Aws::with_faults(three_levels(), denies)
        .sandbox(&[])
        .report("review --stack app");
    assert_eq!(report.findings(), ["review not-analyzed Outer/Inner/Core"]);
    report.mentions("findings", "cloudformation:DescribeChangeSet is denied");
}

#[test]
fn a_phantom_change_is_marked_where_the_templates_prove_it() {
    let mut account = three_levels();
    let target =
        json!({ "Attribute": "Properties", "Name": "KeySchema", "RequiresRecreation": "Always" });
    let details = json!([{ "Target": target, "Evaluation": "Dynamic", "ChangeSource": "ParameterReference", "CausingEntity": "Key" }]);
    let phantom = merged(
        row("Modify", "Orders", "DynamoDB::Table"),
        json!({ "Replacement": "Conditional", "Details": details }),
    );
    account.change_sets[3] = change_set("Core", "Core", &table("Orders", "id"), vec![phantom]);
    let report = Aws::start(account)
        .sandbox(&[])
        .report("review --stack app");
    assert_eq!(report.verdict(), "pass");
    report.mentions("changes", "a phantom change");
}

#[test]
fn a_create_set_and_an_import_set_pass() {
    for (status, action, change) in [
        ("REVIEW_IN_PROGRESS", "Add", "Orders add"),
        ("CREATE_COMPLETE", "Import", "Orders import"),
    ] {
        let mut account = Account::default();
        account.stack("app", "Resources: {}", json!({ "StackStatus": status }));
        account.change_sets.push(change_set(
            "app",
            "new",
            &table("Orders", "id"),
            vec![row(action, "Orders", "DynamoDB::Table")],
        ));
        let report = Aws::start(account)
            .sandbox(&[])
            .report("review --stack app");
        assert_eq!(
            (report.verdict(), report.changes()),
            ("pass", vec![change.to_owned()])
        );
    }
}

#[test]
fn the_registry_describes_a_type_that_the_database_lacks() {
    let widget = |size| {
        format!("Resources: {{Box: {{Type: Acme::Store::Box, Properties: {{Size: {size}}}}}}}")
    };
    let mut account = Account::default();
    account.stack("app", &widget(1), json!({}));
    let schema = json!({ "typeName": "Acme::Store::Box", "properties": { "Size": {} }, "createOnlyProperties": ["/properties/Size"] });
    let aws = Aws::with_faults(account, move |call| {
        (call["Action"] == "DescribeType")
            .then(|| reply("DescribeType", json!({ "Schema": schema.to_string() })))
    });
    assert_eq!(
        aws.sandbox(&[("new.yaml", &widget(2))])
            .report("diff --stack app new.yaml")
            .changes(),
        ["Box replace"]
    );
}

#[test]
fn text_that_get_template_mangles_is_no_change() {
    let template = "Resources: {Group: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: 日本語}}}";
    let mut account = Account::default();
    account.stack("app", template, json!({}));
    assert!(
        Aws::start(account)
            .sandbox(&[("new.yaml", template)])
            .report("diff --stack app new.yaml")
            .changes()
            .is_empty()
    );
}
