//! What a person sees: one card for each root cause, in few lines.

use crate::support::{Sandbox, table};

fn resources(all: impl IntoIterator<Item = String>) -> String {
    let declarations = all.into_iter().map(|own| own.replace("Resources:\n", ""));
    "Resources:\n".to_owned() + &declarations.collect::<String>()
}

/// The lines of a comment that are outside its folds.
fn unfolded(comment: &str) -> usize {
    let parts = comment.split("<details>");
    parts
        .map(|part| part.rsplit("</details>").next().unwrap().lines().count())
        .sum()
}

#[test]
fn environments_share_a_card_and_production_leads() {
    let sandbox = Sandbox::with(&[
        ("shop.yaml", &table("Orders", "id")),
        ("samconfig.toml", "version = 0.1\n[dev.deploy.parameters]\nstack_name = 'a-dev'\ntemplate_file = 'shop.yaml'\n[prod.deploy.parameters]\nstack_name = 'b-prod'\ntemplate_file = 'shop.yaml'\n"),
    ])
    .committed();
    sandbox.write("shop.yaml", table("Orders", "pk"));
    let text = sandbox.run("diff --git-base main").stdout;
    assert!(
        text.starts_with("STOP  shop@prod and shop@dev: Orders will be deleted with its data"),
        "{text}"
    );
    assert_eq!(text.matches("safe way").count(), 1);
    assert!(text.lines().count() <= 40);
}

#[test]
fn the_same_edit_to_many_resources_is_one_card() {
    let tables = |key| resources((0..30).map(|number| table(&format!("T{number:02}"), key)));
    let text = Sandbox::pair(&tables("id"), &tables("pk"))
        .run("diff old.yaml new.yaml")
        .stdout;
    assert!(
        text.contains("T00 and 29 more will be deleted with their data"),
        "{text}"
    );
    assert!(text.lines().count() <= 40, "{text}");
}

#[test]
fn stops_that_get_no_card_are_counted() {
    let kinds = [
        "SQS::Queue",
        "S3::Bucket",
        "DynamoDB::Table",
        "EFS::FileSystem",
        "Kinesis::Stream",
        "KMS::Key",
        "Cognito::UserPool",
        "EC2::Volume",
        "OpenSearchService::Domain",
        "CodeCommit::Repository",
        "Redshift::Cluster",
        "Neptune::DBCluster",
        "DocDB::DBCluster",
        "FSx::FileSystem",
        "MSK::Cluster",
    ];
    let old = (0..2 * kinds.len())
        .map(|number| format!("  R{number}: {{Type: AWS::{}}}\n", kinds[number / 2]));
    let sandbox = Sandbox::pair(
        &resources(old),
        "Resources: {Stays: {Type: AWS::SNS::Topic}}",
    );
    let stops = sandbox
        .diff()
        .findings()
        .into_iter()
        .filter(|own| own.starts_with("stop"));
    let stops = stops.count();
    assert!(stops > 20);

    let text = sandbox.run("diff old.yaml new.yaml").stdout;
    let cards = text.matches("\nstop  ").count();
    assert!(
        text.contains(&format!("Other causes: {} stops", stops - cards)),
        "{text}"
    );
    assert!(text.lines().count() <= 120);

    let comment = sandbox
        .run("diff old.yaml new.yaml --format markdown")
        .stdout;
    let cards = comment.matches("#### ").count();
    assert!(comment.contains(&format!("Other causes: {} stops", stops - cards)));
    assert!(unfolded(&comment) <= 120);
}

#[test]
fn the_edited_line_shows_no_value_that_the_finding_does_not() {
    let database = |name| {
        format!(
            "Resources:\n  Db:\n    Type: AWS::RDS::DBInstance\n    Properties: {{DBName: {name}, MasterUserPassword: \"a: b, c\", Engine: 'mysql'}} # pin 1234\n"
        )
    };
    let report = Sandbox::pair(&database("shop"), &database("store")).diff();
    let commented = |name| {
        format!(
            "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      QueueName: {name}\t# pin 1234\n"
        )
    };
    let other = Sandbox::pair(&commented("a"), &commented("!Ref AWS::Region")).diff();
    assert!(!other.0.to_string().contains("1234"));
    assert_eq!(
        report.finding("data-loss", "excerpt"),
        "Properties: {DBName: store, MasterUserPassword: ..., Engine: ...}"
    );
}

#[test]
fn a_long_name_stays_whole() {
    let id = "Long".repeat(25);
    let text = Sandbox::pair(&table(&id, "id"), &table(&id, "pk"))
        .run("diff old.yaml new.yaml")
        .stdout;
    assert!(
        text.lines()
            .all(|line| line.contains(&id) || !line.contains("Long")),
        "{text}"
    );
}

#[test]
fn a_backtick_in_a_value_stays_in_the_advice() {
    let queue = |name| {
        format!(
            "Resources:\n  Db: {{Type: AWS::RDS::DBInstance, Properties: {{DBName: \"{name}\"}}}}\n"
        )
    };
    let sandbox = Sandbox::pair(&queue("a`b`c"), &queue("d"));
    let run = |format| {
        sandbox
            .run(&format!("diff old.yaml new.yaml --format {format}"))
            .stdout
    };
    assert!(run("html").contains("Keep Db.DBName at &#34;a`b`c&#34;."));
    assert!(run("markdown").contains("Keep Db.DBName at \"a\\`b\\`c\"."));
}

#[test]
fn an_audit_ranks_across_stacks_and_takes_a_delete_in_development_for_a_choice() {
    let stack = |policy: &str| {
        format!(
            "Resources:\n  Jobs: {{Type: AWS::SQS::Queue{policy}}}\n  Main: {{Type: AWS::RDS::DBInstance{policy}}}\n"
        )
    };
    let sandbox = Sandbox::with(&[
        ("a-dev.yaml", &stack(", DeletionPolicy: Delete")),
        ("b-prod.yaml", &stack("")),
    ]);
    let text = sandbox.run("audit .").stdout;
    let ranks = text
        .lines()
        .filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
    let ranks: Vec<_> = ranks
        .map(|line| Vec::from_iter(line.split_whitespace().skip(1).take(2)).join(" "))
        .collect();
    assert_eq!(
        ranks,
        ["b-prod Main", "b-prod Jobs", "a-dev Main", "a-dev Jobs"]
    );
    assert_eq!(sandbox.report("audit a-dev.yaml").verdict(), "pass");
    assert!(
        !sandbox
            .run("audit a-dev.yaml")
            .stdout
            .contains("no data is")
    );
}

#[test]
fn an_audit_that_cannot_read_a_nested_stack_is_no_pass() {
    let parent = "Resources:\n  Child: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: 'https://example.com/a.yaml'}}\n";
    let report = Sandbox::with(&[("app.yaml", parent)]).report("audit app.yaml");
    assert_eq!(report.findings(), ["review not-analyzed app"]);
}

#[test]
fn a_long_value_is_shown_where_it_differs() {
    let template = |version: u32| {
        let filler = "step ".repeat(60);
        format!(
            "Resources:\n  Job: {{Type: Custom::Job, Properties: {{ServiceToken: t, Script: {filler}v{version}}}}}"
        )
    };
    let report = Sandbox::pair(&template(41), &template(42)).report("diff old.yaml new.yaml");
    let why = report.0["stacks"][0]["findings"][0]["why"].to_string();
    assert!(
        why.contains("step v41 -> ...") && why.contains("step v42"),
        "{why}"
    );
}

#[test]
fn the_advice_on_a_rename_covers_an_edit_that_replaces_anyway() {
    let [old, new] = ["old", "new"].map(|side| {
        std::fs::read_to_string(format!(
            "tests/cases/rename-with-a-replacing-edit/{side}.yaml"
        ))
        .unwrap()
    });
    let report = Sandbox::pair(&old, &new).report("diff old.yaml new.yaml");
    assert!(
        report
            .finding("data-loss", "fix")
            .starts_with("Keep Jobs.QueueName at \"jobs\".")
    );
    assert!(
        !report
            .finding("logical-id-rename", "fix")
            .contains("refactor")
    );
}

#[test]
fn a_finding_points_at_the_default_the_mapping_or_the_condition_that_was_edited() {
    let old = "Parameters:
  Name: {Type: String, Default: jobs}
Mappings:
  Names:
    Queue:
      Suffix: one
Conditions:
  Wanted: !Equals [on, on]
Resources:
  Stays: {Type: AWS::SNS::Topic}
  Jobs:
    Type: AWS::SQS::Queue
    Condition: Wanted
    Properties:
      QueueName: !Join ['-', [!Ref Name, !FindInMap [Names, Queue, Suffix]]]";
    for (before, after, line) in [
        ("jobs", "work", 2),
        ("one", "two", 6),
        ("[on, on]", "[on, off]", 8),
        ("'-'", "'_'", 15),
    ] {
        let report = Sandbox::pair(old, &old.replace(before, after)).diff();
        let place = serde_json::json!({"file": "new.yaml", "line": line});
        assert_eq!(report.all("findings")[0]["location"], place, "{after}");
    }
}

#[test]
fn a_function_url_that_sam_opens_is_one_card() {
    let old = "Transform: AWS::Serverless-2016-10-31
Resources:
  Work: {Type: AWS::Serverless::Function, Properties: {FunctionUrlConfig: {AuthType: AWS_IAM}}}";
    let sandbox = Sandbox::pair(old, &old.replace("AWS_IAM", "NONE"));
    let shown = sandbox.run("diff old.yaml new.yaml").stdout;
    assert_eq!(shown.matches("safe way").count(), 1, "{shown}");
    assert!(shown.contains("no longer asks callers"), "{shown}");
}
