//! `plan` through the real SDK. No way out may leave a change set behind.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value as Json, json};

use crate::support::aws::{Account, Aws, Call, change_set, edit, error, merged, reply, set_arn};
use crate::support::{Ran, table};

const HEAD: &str = "Parameters: {Key: {Type: String, Default: other}, Size: {Type: String}}\n";

fn template(key: &str) -> String {
    HEAD.to_owned() + &table("Orders", key)
}

/// The stack, and a change set to come that has these fields.
fn account(fields: Json) -> Account {
    let parameters = json!({ "Parameters": [{ "ParameterKey": "Key", "ParameterValue": "id" }, { "ParameterKey": "Size", "ParameterValue": "1" }] });
    let mut account = Account::default();
    account.stack("app", &template("!Ref Key"), parameters.clone());
    let set = change_set(
        "app",
        "",
        "",
        vec![edit("Orders", "DynamoDB::Table", "KeySchema", "True")],
    );
    account
        .to_create
        .push(merged(merged(set, parameters), fields));
    account
}

fn failed(reason: &str) -> Json {
    json!({ "Status": "FAILED", "ExecutionStatus": "UNAVAILABLE", "StatusReason": reason, "Changes": [] })
}

fn plan(aws: &Aws, template: &str, flags: &str) -> Ran {
    let ran = aws
        .sandbox(&[("new.yaml", template)])
        .run(&format!("plan --stack app new.yaml --format json {flags}"));
    assert_eq!(
        aws.left_behind(),
        usize::from(flags.contains("--keep")),
        "{ran:?}"
    );
    ran
}

fn still_creating(call: &Call) -> Option<crate::support::http::Response> {
    (call["Action"] == "DescribeChangeSet").then(|| {
        reply(
            "DescribeChangeSet",
            json!({ "Status": "CREATE_IN_PROGRESS" }),
        )
    })
}

#[test]
fn it_keeps_parameters_tags_and_notifications() {
    let aws = Aws::start(account(json!({})));
    assert_eq!(
        plan(&aws, &template("pk"), "--param Size=2 --role-arn arn:role")
            .report()
            .findings(),
        ["stop data-loss Orders"]
    );
    let sent = &aws.calls("CreateChangeSet")[0];
    assert_eq!(
        [
            &sent["Parameters.member.1.UsePreviousValue"],
            &sent["Parameters.member.2.ParameterValue"],
            &sent["RoleARN"]
        ],
        ["true", "2", "arn:role"]
    );
    assert!(
        sent.contains_key("ClientToken")
            && !sent
                .keys()
                .any(|key| key.starts_with("Tags") || key.starts_with("NotificationARNs"))
    );
}

#[test]
fn no_changes_is_a_pass_that_says_what_a_default_would_replace() {
    let ran = plan(
        &Aws::start(account(failed(
            "The submitted information didn't contain changes.",
        ))),
        &template("!Ref Key"),
        "",
    );
    assert_eq!((ran.status, ran.report().verdict()), (0, "pass"));
    ran.report()
        .mentions("remarks", "defaults would replace or remove Orders");
}

#[test]
fn a_slow_set_is_waited_for() {
    let polls = AtomicUsize::new(0);
    let aws = Aws::with_faults(account(json!({})), move |call| {
        still_creating(call).filter(|_| polls.fetch_add(1, Ordering::SeqCst) < 2)
    });
    assert_eq!(plan(&aws, &template("pk"), "").status, 1);
}

#[test]
fn a_failed_set_and_a_failed_read_are_errors() {
    plan(
        &Aws::start(account(failed("Template error: nope"))),
        &template("pk"),
        "",
    )
    .fails_with(&["Template error: nope"]);
    let aws = Aws::with_faults(account(json!({})), |call| {
        (call["Action"] == "DescribeChangeSet").then(|| error("AccessDenied", "no"))
    });
    plan(&aws, &template("pk"), "").fails_with(&["cloudformation:DescribeChangeSet"]);
}

#[test]
fn a_set_that_cannot_be_deleted_is_named() {
    let aws = Aws::with_faults(account(json!({})), |call| {
        (call["Action"] == "DeleteChangeSet").then(|| error("AccessDenied", "no"))
    });
    aws.sandbox(&[("new.yaml", &template("pk"))])
        .run("plan --stack app new.yaml")
        .fails_with(&["aws cloudformation delete-change-set"]);
}

#[cfg(unix)]
#[test]
fn a_signal_deletes_the_set_also_while_it_is_being_created() {
    for (signal, during) in [
        ("INT", "DescribeChangeSet"),
        ("TERM", "DescribeChangeSet"),
        ("INT", "CreateChangeSet"),
    ] {
        let deletes = AtomicUsize::new(0);
        let aws = Aws::with_faults(account(json!({})), move |call| {
            match call["Action"].as_str() {
                "CreateChangeSet" => {
                    std::thread::sleep(std::time::Duration::from_millis(300));
                    None
                }
                "DeleteChangeSet" => (deletes.fetch_add(1, Ordering::SeqCst) == 0)
                    .then(|| error("InvalidChangeSetStatus", "busy")),
                _ => still_creating(call),
            }
        });
        let sandbox = aws.sandbox(&[("new.yaml", &template("pk"))]);
        let mut child = sandbox
            .command("plan --stack app new.yaml")
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        while aws.calls(during).is_empty() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        sandbox
            .program("sh", &format!("-c 'kill -{signal} {}'", child.id()))
            .status()
            .unwrap();
        Ran::from(child.wait_with_output().unwrap())
            .fails_with(&["interrupted", "delete-change-set"]);
        assert_eq!(
            (aws.calls("CreateChangeSet").len(), aws.left_behind()),
            (1, 0)
        );
    }
}

#[test]
fn keep_prints_the_command_that_executes_the_reviewed_set() {
    let aws = Aws::start(account(json!({})));
    let ran = plan(&aws, &template("pk"), "--keep");
    let arn = set_arn(&aws.calls("CreateChangeSet")[0]["ChangeSetName"]);
    assert!(
        ran.stderr.contains(&format!(
            "aws cloudformation execute-change-set --region us-east-1 --change-set-name {arn}"
        )),
        "{ran:?}"
    );
}

#[test]
fn a_large_template_goes_through_the_bucket_or_is_predicted() {
    let large = format!("{}# {}\n", template("pk"), "x".repeat(52_000));
    let aws = Aws::start(account(json!({})));
    plan(&aws, &large, "")
        .report()
        .mentions("remarks", "--s3-bucket");
    assert!(aws.calls("CreateChangeSet").is_empty());
    assert_eq!(
        plan(&aws, &large, "--s3-bucket store").report().0["stacks"][0]["source"],
        "change-set"
    );
    assert!(
        aws.calls("CreateChangeSet")[0]["TemplateURL"]
            .ends_with(aws.calls("PutObject")[0]["Key"].split('?').next().unwrap())
    );
}

#[test]
fn an_upload_is_signed_for_s3_and_its_refusal_is_named() {
    let aws = Aws::with_faults(account(json!({})), |call| {
        (call["Action"] == "PutObject").then(|| error("AccessDenied", "Access Denied"))
    });
    let large = template("pk") + &"# padding\n".repeat(6000);
    plan(&aws, &large, "--s3-bucket store")
        .fails_with(&["s3:PutObject failed", "Allow that action"]);

    let signature = &aws.calls("PutObject")[0]["Authorization"];
    assert!(
        signature.contains("/us-east-1/s3/aws4_request"),
        "{signature}"
    );
    assert!(
        signature.contains("host;x-amz-content-sha256;x-amz-date"),
        "{signature}"
    );
}

#[test]
fn where_no_set_can_be_made_it_predicts_and_says_so() {
    let report = plan(&Aws::start(Account::default()), &template("pk"), "").report();
    assert_eq!(report.changes(), ["Orders add"]);
    report.mentions("remarks", "does not exist");
    let report = plan(
        &Aws::start(account(failed("'CodeUri' is not a valid S3 Uri"))),
        &template("pk"),
        "",
    )
    .report();
    assert_eq!(report.findings(), ["stop data-loss Orders"]);
    report.mentions("remarks", "this is a prediction");
}

#[test]
fn early_validation_is_a_finding() {
    let event = json!({ "EventType": "VALIDATION_ERROR", "LogicalResourceId": "Orders", "ValidationName": "NAME_CONFLICT_VALIDATION", "ValidationStatus": "FAILED", "ValidationStatusReason": "already exists", "ValidationFailureMode": "FAIL" });
    let aws = Aws::start(account(merged(
        failed("failed: [AWS::EarlyValidation::ResourceExistenceCheck]"),
        json!({ "Events": [event] }),
    )));
    let report = plan(&aws, &template("!Ref Key"), "").report();
    assert_eq!(
        (
            report.verdict(),
            report.finding("update-rejected", "aws_error")
        ),
        ("stop", "already exists")
    );
}

#[test]
fn a_set_that_fails_only_when_nested_is_made_again_without() {
    let mut account = account(json!({}));
    let parent = json!([{ "ResourceChange": merged(edit("Data", "CloudFormation::Stack", "TemplateURL", "False"), json!({ "ChangeSetId": set_arn("child") })) }]);
    account.change_sets.push(merged(
        change_set("app-Data", "child", "", Vec::new()),
        failed("Fn::Select cannot select"),
    ));
    account.to_create.insert(
        0,
        merged(
            merged(
                account.to_create[0].clone(),
                failed("Nested change set x was not successfully created"),
            ),
            json!({ "Changes": parent }),
        ),
    );
    let aws = Aws::start(account);
    plan(&aws, &template("pk"), "")
        .report()
        .mentions("remarks", "Fn::Select cannot select");
    assert_eq!(
        aws.calls("CreateChangeSet")
            .iter()
            .map(|call| call.contains_key("IncludeNestedStacks"))
            .collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn drift_shows_as_a_reverted_manual_edit() {
    let mut row = edit("Orders", "DynamoDB::Table", "BillingMode", "False");
    row["Details"][0]["Target"]["Drift"] = json!({ "PreviousValue": "PAY_PER_REQUEST", "ActualValue": "PROVISIONED", "DriftDetectionTimestamp": "2026-01-01T00:00:00Z" });
    let aws = Aws::start(account(json!({ "Changes": [{ "ResourceChange": row }] })));
    assert_eq!(
        plan(&aws, &template("!Ref Key"), "--drift")
            .report()
            .findings(),
        ["review silent-overwrite Orders"]
    );
    assert_eq!(
        aws.calls("CreateChangeSet")[0]["DeploymentMode"],
        "REVERT_DRIFT"
    );
}

#[test]
fn a_whole_assembly_is_planned_stack_by_stack() {
    let aws = Aws::start(account(json!({})));
    let manifest = crate::projects::manifest(&["app", "fresh"]);
    let sandbox = aws.sandbox(&[
        ("cdk.out/manifest.json", &manifest),
        ("cdk.out/app.template.json", &template("pk")),
        ("cdk.out/fresh.template.json", &table("Cart", "id")),
    ]);
    assert_eq!(
        sandbox.report("plan cdk.out").changes(),
        ["Cart add", "Orders replace"]
    );
    assert_eq!(aws.left_behind(), 0);
}

#[test]
fn a_mistyped_parameter_a_denied_bucket_and_nothing_to_keep_are_errors() {
    plan(
        &Aws::start(account(json!({}))),
        &template("pk"),
        "--param Sise=2",
    )
    .fails_with(&["no parameter Sise"]);
    plan(
        &Aws::start(account(failed("S3 error: Access Denied"))),
        &template("pk"),
        "",
    )
    .fails_with(&["Access Denied"]);
    Aws::start(Account::default())
        .sandbox(&[("new.yaml", &template("pk"))])
        .run("plan --stack app new.yaml --keep")
        .fails_with(&["none to keep"]);
}
