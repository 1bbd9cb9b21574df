//! `fix --steps`.

use serde_json::Value as Json;

use crate::cases::{certain_cases, flags, template};
use crate::support::{Sandbox, table};

pub struct Step {
    pub kind: String,
    pub stack: String,
    pub why: String,
    /// Its text, or nothing.
    pub template: String,
}

pub fn series(sandbox: &Sandbox, arguments: &str) -> Vec<Step> {
    let ran = sandbox.run(&format!("fix {arguments} --steps steps"));
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    written_steps(sandbox)
}

fn written_steps(sandbox: &Sandbox) -> Vec<Step> {
    let written: Json = serde_json::from_str(&sandbox.read("steps/steps.json")).unwrap();
    let steps = written["steps"].as_array().unwrap().iter().map(|step| {
        let field = |name: &str| step[name].as_str().unwrap().to_owned();
        let file = step["template"].as_str();
        Step {
            kind: field("kind"),
            stack: field("stack"),
            why: field("why"),
            template: file.map_or_else(String::new, |name| sandbox.read(&format!("steps/{name}"))),
        }
    });
    steps.collect()
}

fn between(old: &str, new: &str) -> Vec<Step> {
    series(&Sandbox::pair(old, new), "old.yaml new.yaml")
}

fn kinds(steps: &[Step]) -> Vec<&str> {
    steps.iter().map(|step| step.kind.as_str()).collect()
}

pub fn indexed(attributes: &[&str]) -> String {
    let mut text = "# The shop's orders.
Resources:
  Orders:
    Type: AWS::DynamoDB::Table # never replace it
    Properties:
      BillingMode: PAY_PER_REQUEST
      KeySchema: [{AttributeName: id, KeyType: HASH}]
      AttributeDefinitions:
        - {AttributeName: id, AttributeType: S}
"
    .to_owned();
    for name in attributes {
        text += &format!("        - {{AttributeName: {name}, AttributeType: S}}\n");
    }
    if !attributes.is_empty() {
        text += "      GlobalSecondaryIndexes:\n";
    }
    for name in attributes {
        text += &format!(
            "        - IndexName: by-{name}
          KeySchema: [{{AttributeName: {name}, KeyType: HASH}}]
          Projection: {{ProjectionType: ALL}}
"
        );
    }
    text
}

pub fn exporter(value: &str) -> String {
    format!(
        "Resources:
  Handle: {{Type: AWS::CloudFormation::WaitConditionHandle}}
Outputs:
  Color: {{Value: {value}, Export: {{Name: shared-color}}}}
"
    )
}

pub const IMPORTER: &str = "Resources:
  News: {Type: AWS::SNS::Topic, Properties: {DisplayName: !ImportValue shared-color}}
";

#[test]
fn a_policy_comes_first_and_the_data_moves_after_the_update() {
    let steps = between(&table("Orders", "id"), &table("Orders", "pk"));
    assert_eq!(kinds(&steps), ["deploy", "manual", "deploy", "manual"]);
    assert!(steps[0].template.contains("UpdateReplacePolicy: Retain"));
    assert!(!steps[0].template.contains("pk"));
    assert!(steps[2].template.contains("UpdateReplacePolicy: Retain"));
    assert!(steps[3].why.contains("items"));
}

#[test]
fn indexes_come_one_at_a_time_with_their_attributes_and_the_comments_stay() {
    let goal = indexed(&["red", "green", "blue"]);
    let steps = between(&indexed(&[]), &goal);
    assert_eq!(steps.len(), 3);
    for (done, Step { template, .. }) in (1..).zip(&steps) {
        assert_eq!(template.matches("IndexName").count(), done);
        assert_eq!(template.matches("AttributeType").count(), done + 1);
        assert!(template.starts_with("# The shop's orders.\n"));
        assert!(template.contains("Table # never replace it\n"));
    }
    assert_eq!(steps[2].template, goal);
}

#[test]
fn windows_line_ends_are_kept() {
    let [old, new] =
        [indexed(&[]), indexed(&["red", "green"])].map(|own| own.replace('\n', "\r\n"));
    let first = &between(&old, &new)[0].template;
    assert_eq!(first.matches('\n').count(), first.matches("\r\n").count());
}

#[test]
fn an_importer_lets_go_before_the_export_changes_and_takes_it_again_after() {
    let sandbox = Sandbox::pair(&exporter("one"), &exporter("two"));
    sandbox.write("others/taker.yaml", IMPORTER);
    let steps = series(&sandbox, "old.yaml new.yaml --consumers others");
    let stacks: Vec<_> = steps.iter().map(|step| step.stack.as_str()).collect();
    assert_eq!(stacks, ["taker", "new", "taker"]);
    assert!(steps[0].template.contains("DisplayName: \"one\""));
    assert_eq!(steps[2].template, IMPORTER);
}

#[test]
fn a_rename_is_a_refactor() {
    let sandbox = Sandbox::pair(&table("Orders", "id"), &table("Sales", "id"));
    let steps = series(&sandbox, "old.yaml new.yaml");
    assert_eq!(steps[0].kind, "refactor");
    assert!(sandbox.read("steps/1-new.mappings.json").contains("Sales"));
    assert!(
        sandbox
            .read("steps/README.md")
            .contains("create-stack-refactor")
    );
}

#[test]
fn a_cluster_goes_up_one_minor_version_at_a_time() {
    let cluster = |version| {
        format!(
            "Resources:\n  Cluster: {{Type: AWS::EKS::Cluster, Properties: {{Version: \"{version}\"}}}}\n"
        )
    };
    let steps = between(&cluster("1.30"), &cluster("1.33"));
    let templates: Vec<_> = steps.into_iter().map(|step| step.template).collect();
    assert_eq!(templates, ["1.31", "1.32", "1.33"].map(cluster));
}

#[test]
fn an_explicit_delete_is_not_overridden_and_nothing_is_written() {
    let doomed = |key| {
        table("Orders", key).replace("Type: AWS", "UpdateReplacePolicy: Delete\n    Type: AWS")
    };
    let sandbox = Sandbox::pair(&doomed("id"), &doomed("pk"));
    let ran = sandbox.run("fix old.yaml new.yaml --steps steps");
    assert_eq!(ran.status, 1);
    assert!(
        ran.stderr
            .contains("UpdateReplacePolicy: Delete, which is yours")
    );
    assert!(!sandbox.path("steps").exists());
}

#[test]
fn a_folder_with_files_in_it_is_left_alone() {
    let sandbox = Sandbox::pair(&indexed(&[]), &indexed(&["red"]));
    sandbox.write("steps/README.md", "mine");
    sandbox
        .run("fix old.yaml new.yaml --steps steps")
        .fails_with(&["not empty"]);
    assert_eq!(sandbox.read("steps/README.md"), "mine");
}

#[test]
fn every_stop_of_the_cases_gets_a_series_or_a_reason() {
    let stops = certain_cases()
        .into_iter()
        .filter(|(_, expect)| expect["verdict"] == "stop");
    let mut planned = 0;
    for (case, _) in stops {
        let sandbox = Sandbox::with(&[]);
        let [old, new] = ["old", "new"].map(|side| template(&case, side));
        let given = [
            "old-params.json",
            "new-params.json",
            "consumers",
            "resources.json",
        ];
        let ran = sandbox.run(&format!(
            "fix '{old}' '{new}' --steps steps {}",
            flags(&case, &given)
        ));
        match ran.status {
            0 => assert_ne!(kinds(&written_steps(&sandbox)), ["deploy"], "{case:?}"),
            _ => assert!(ran.stderr.contains("no safe series"), "{case:?}"),
        }
        planned += usize::from(ran.status == 0);
    }
    assert!(planned >= 94, "only {planned}");
}

#[test]
fn priorities_are_swapped_through_a_free_one_with_no_outage() {
    let rule = |id, priority| {
        format!(
            "  {id}: {{Type: AWS::ElasticLoadBalancingV2::ListenerRule, Properties: {{ListenerArn: l, Priority: {priority}}}}}\n"
        )
    };
    let [old, new] =
        [[1, 2], [2, 1]].map(|[a, b]| format!("Resources:\n{}{}", rule("A", a), rule("B", b)));
    let steps = between(&old, &new);
    assert!(steps.len() > 1);
    assert!(
        steps
            .iter()
            .all(|step| step.template.matches("ListenerRule").count() == 2)
    );
}

#[test]
fn a_rename_with_an_edit_is_a_refactor_and_then_the_edit() {
    let queue = |id, delay| {
        format!(
            "Resources:\n  {id}: {{Type: AWS::SQS::Queue, Properties: {{QueueName: jobs, DelaySeconds: {delay}}}}}\n"
        )
    };
    let steps = between(&queue("Jobs", 1), &queue("Work", 2));
    assert_eq!(kinds(&steps), ["refactor", "deploy"]);
    assert_eq!(steps[0].template, queue("Work", 1));
}

#[test]
fn each_command_has_its_steps_values_but_no_secret() {
    let template = table("Orders", "!Ref Column")
        + "Parameters:\n  Column: {Type: String}\n  Pin: {Type: String, NoEcho: true}\n";
    let sandbox = Sandbox::with(&[
        ("app.yaml", &template),
        ("old.json", r#"{"Column": "id", "Pin": "hunter2"}"#),
        ("new.json", r#"{"Column": "pk", "Pin": "hunter2"}"#),
    ]);
    series(
        &sandbox,
        "app.yaml app.yaml --old-params old.json --new-params new.json --region eu-west-1",
    );
    let page = sandbox.read("steps/README.md");
    let commands: Vec<_> = page
        .lines()
        .filter(|line| line.contains("--stack-name YOUR_STACK --region eu-west-1"))
        .collect();
    assert!(
        commands[0].contains("Column=id") && commands[1].contains("Column=pk"),
        "{page}"
    );
    assert!(page.contains("Pin=YOUR_VALUE") && !page.contains("hunter2"));
}

#[test]
fn no_step_renames_a_resource_to_an_id_that_is_only_switched_off() {
    let case = crate::support::in_repository("tests/cases/condition-swaps-twins-same-name");
    let ran = Sandbox::with(&[]).run(&format!(
        "fix '{case}/old.yaml' '{case}/new.yaml' --old-params '{case}/old-params.json' \
         --new-params '{case}/new-params.json' --steps steps"
    ));
    assert!(
        ran.status == 1 && ran.stderr.contains("no safe series"),
        "{ran:?}"
    );
}
