//! Two folders and two revisions give one result, and it blames only the change.

use crate::support::{Report, Sandbox, table};

type Tree<'a> = &'a [(&'a str, &'a str)];

/// Compares two versions both ways, and asserts that the results agree.
#[track_caller]
fn compared(old: Tree<'_>, new: Tree<'_>) -> Report {
    let folders = Sandbox::with(&[]);
    for (side, files) in [("old", old), ("new", new)] {
        for (name, text) in files {
            folders.write(&format!("{side}/{name}"), text);
        }
    }
    let repository = Sandbox::with(old).committed();
    repository.git("rm -qr .");
    for (name, text) in new {
        repository.write(name, text);
    }
    repository.git("add -A");
    let by_git = repository.report("diff --git-base main");
    let by_folders = folders.report("diff old new");
    assert_eq!(by_git.stack_names(), by_folders.stack_names());
    assert_eq!(by_git.findings(), by_folders.findings());
    assert_eq!(by_git.changes(), by_folders.changes());
    assert_eq!(by_git.0["remarks"], by_folders.0["remarks"]);
    by_git
}

fn remarks(report: &Report) -> String {
    report.0["remarks"].to_string()
}

#[test]
fn a_template_that_moves_stays_the_same_stack() {
    let [old, new] = ["id", "pk"].map(|key| table("Orders", key));
    let broken = ("broken.yaml", "Resources:\n  A: [");
    assert!(
        compared(&[("a.yaml", &old), broken], &[("b/c.yaml", &old), broken])
            .changes()
            .is_empty()
    );
    let edited = compared(&[("a.yaml", &old)], &[("b/c.yaml", &new)]);
    assert_eq!(edited.changes(), ["Orders replace"]);
}

#[test]
fn a_base_that_cannot_be_read_does_not_block_its_repair() {
    let good = table("Orders", "id");
    for broken in [
        format!("{good}  - ["),
        good.replace("Type: AWS", "Typ: AWS") + "  B: {Type: A::B::C}",
    ] {
        let report = compared(&[("app.yaml", &broken)], &[("app.yaml", &good)]);
        assert_eq!(report.findings(), ["review not-analyzed app"]);
    }
}

#[test]
fn a_samconfig_that_names_another_stack_starts_it_empty() {
    let template = table("Orders", "id");
    let [old, new] =
        ["shop", "store"].map(|name| format!("[default.deploy.parameters]\nstack_name = '{name}'"));
    let report = compared(
        &[("template.yaml", &template), ("samconfig.toml", &old)],
        &[("template.yaml", &template), ("samconfig.toml", &new)],
    );
    assert_eq!(report.verdict(), "stop");
    assert_eq!(report.renames(), ["Orders template/Orders"]);
}

#[test]
fn a_samconfig_environment_is_the_stack_that_it_deploys() {
    let template = table("Orders", "id");
    let config = |name: &str, region: &str| {
        format!("[{name}.deploy.parameters]\nstack_name = 'shop'\nregion = '{region}'")
    };
    let findings = |new: &str| {
        let template = ("template.yaml", template.as_str());
        compared(
            &[template, ("samconfig.toml", &config("prod", "eu-west-1"))],
            &[template, ("samconfig.toml", new)],
        )
        .findings()
    };
    assert!(findings(&config("production", "eu-west-1")).is_empty());
    assert_eq!(
        findings(&config("prod", "us-east-1")),
        ["stop data-left-behind template@prod (as shop)"]
    );
}

#[test]
fn a_nested_url_is_followed_past_its_prefix() {
    let child = "Parameters: {Key: {Type: String}}\n".to_owned() + &table("Orders", "!Ref Key");
    let parent = |url: &str, key: &str| {
        format!(
            "Parameters: {{Base: {{Type: String}}}}
Resources:
  Data:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: {url}
      Parameters: {{Key: {key}}}"
        )
    };
    let findings = |old: String, new: String| {
        let child = ("stacks/data.yaml", child.as_str());
        compared(
            &[("stacks/root.yaml", &old), child],
            &[("stacks/root.yaml", &new), child],
        )
        .findings()
    };
    for url in [
        "!Sub ${Base}/stacks/data.yaml",
        "!Join ['/', [!Ref Base, v1, data.yaml]]",
        "https://<BUCKET>.s3.amazonaws.com/data.yaml",
        "../out/stacks/data.yaml",
        "https://example.com/stacks/data.yaml",
    ] {
        let found = findings(parent(url, "id"), parent(url, "pk"));
        assert_eq!(found, ["stop data-loss Data/Orders"], "{url}");
    }

    // Another release, and anybody's URL, need not hold the project's file.
    let [first, second] =
        ["v1", "v2"].map(|release| parent(&format!("!Sub ${{Base}}/{release}/data.yaml"), "id"));
    assert_eq!(findings(first, second), ["review not-analyzed Data"]);
    let foreign = "https://example.com/data.yaml";
    assert_eq!(
        findings(parent(foreign, "id"), parent(foreign, "pk")),
        ["review not-analyzed Data"]
    );
}

#[test]
fn a_text_template_is_read_around_its_tags() {
    let jinja = "Resources:
  Alerts: {Type: AWS::SNS::Topic}
{% for id in ids %}
  {{ id }}Jobs:
    Type: AWS::SQS::Queue
    Properties:
      DelaySeconds: 1
{% if large %}
      VisibilityTimeout: 900
{% else %}
      VisibilityTimeout: 30
{% endif %}
{% endfor %}
";
    let erb = jinja
        .replace("{%", "<%")
        .replace("{{", "<%=")
        .replace("%}", "%>")
        .replace("}}", "%>");
    for (name, text) in [("a.yml.j2", jinja), ("a.yaml", jinja), ("a.yml.erb", &erb)] {
        let findings = |new: &str| compared(&[(name, text)], &[(name, new)]).findings();
        assert!(
            findings(&text.replace("Seconds: 1", "Seconds: 2")).is_empty(),
            "{name}"
        );
        assert!(findings(&text.replace("900", "600")).is_empty(), "{name}");

        let longer = text.replace(
            "      DelaySeconds: 1\n",
            "      DelaySeconds: 1\n      ReceiveMessageWaitTimeSeconds: 20\n",
        );
        assert!(findings(&longer).is_empty(), "{name}");

        // What is read gives findings, and none of them is a stop.
        let replaced = findings(&text.replace("DelaySeconds: 1", "FifoQueue: true"));
        assert!(replaced[0].starts_with("review data-loss"), "{replaced:?}");

        let alerts = "  Alerts: {Type: AWS::SNS::Topic}\n";
        let moved_into_the_loop = text
            .replace(alerts, "")
            .replace("Jobs:\n", "Jobs:\n    DependsOn: A\n")
            .replacen("ids %>\n", &format!("ids %>\n{alerts}"), 1)
            .replacen("ids %}\n", &format!("ids %}}\n{alerts}"), 1);
        for unseen in [
            text.replace("30", "60"),
            text.replace("large", "small"),
            moved_into_the_loop,
        ] {
            assert_eq!(
                findings(&unseen),
                ["review not-analyzed Template"],
                "{unseen}"
            );
        }
    }
}

#[test]
fn what_cannot_be_read_before_it_is_rendered_is_a_review_when_it_changes() {
    let looped =
        "Resources:\n{% for id in ids %}\n{{ queue(id, 'AWS::SQS::Queue', Type) }}\n{% endfor %}\n";
    let serverless = "service: shop\nprovider: {name: aws}\nresources: ${file(queues.yml)}\n";
    for (name, text) in [("a.yml.j2", looped), ("serverless.yml", serverless)] {
        let report = compared(&[(name, text)], &[(name, &format!("{text}More: 1\n"))]);
        assert_eq!(
            report.findings(),
            ["review not-analyzed Template"],
            "{name}"
        );
        let commented = compared(&[(name, text)], &[(name, &format!("# Queues.\n{text}"))]);
        assert_eq!(commented.verdict(), "pass", "{name}");
    }

    // It refers to a resource that the framework generates.
    let part = "Resources:\n  A: {Type: AWS::SQS::Queue, DependsOn: IamRoleLambdaExecution}\n";
    let config = ("serverless.yml", serverless);
    let report = compared(
        &[config, ("queues.yml", "Resources: {}")],
        &[config, ("queues.yml", part)],
    );
    assert_eq!(report.findings(), ["review not-analyzed Template"]);
    assert!(
        report
            .finding("not-analyzed", "fix")
            .contains("serverless package")
    );

    let plain = table("Orders", "id");
    let converted = compared(&[("a.yaml", &plain)], &[("a.yaml", looped)]);
    assert_eq!(converted.findings(), ["review not-analyzed Template"]);
}

#[test]
fn a_serverless_package_stands_for_its_source() {
    const TEMPLATE: &str = ".serverless/cloudformation-template-update-stack.json";

    let state = r#"{"service": {"provider": {}}, "package": {"artifactDirectoryName": "serverless/shop/prod/17"}}"#;
    let version = |source: &'static str, name: &str| {
        let queue = r#"{"Resources": {"Jobs": {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": "NAME"}}}}"#;
        (source, queue.replace("NAME", name))
    };
    let report = |old: (&str, String), new: (&str, String)| {
        let [old, new] = [&old, &new].map(|(source, template)| {
            [
                ("serverless.yml", *source),
                (".serverless/serverless-state.json", state),
                (
                    ".serverless/cloudformation-template-create-stack.json",
                    template,
                ),
                (TEMPLATE, template),
            ]
        });
        compared(&old, &new)
    };
    let packaged = report(
        version("provider: aws", "a"),
        version("provider: aws\nb: 1", "b"),
    );
    assert_eq!(packaged.stack_names(), ["shop-prod"]);
    assert_eq!(packaged.changes(), ["Jobs replace"]);
    let stale = report(
        version("provider: aws", "a"),
        version("provider: aws\nb: 1", "a"),
    );
    assert_eq!(stale.findings(), ["review not-analyzed serverless.yml"]);
}

#[test]
fn a_version_is_published_where_the_code_changes() {
    let function = |timeout: u32| {
        format!(
            "Transform: AWS::Serverless-2016-10-31
Resources:
  Worker:
    Type: AWS::Serverless::Function
    Properties: {{CodeUri: src, AutoPublishAlias: live, Timeout: {timeout}}}"
        )
    };
    let verdict = |edited: &str| {
        let old = [
            ("app.yaml", &*function(3)),
            ("src/a.py", "1"),
            ("docs/a.py", "1"),
        ];
        let new = [("app.yaml", &*function(9)), old[1], old[2], (edited, "2")];
        compared(&old, &new).verdict().to_owned()
    };
    assert_eq!(verdict("src/a.py"), "pass");
    assert_eq!(verdict("docs/a.py"), "review");
}

#[test]
fn a_copy_of_a_template_is_flagged_only_for_the_access_that_it_adds() {
    let role = |id: &str| {
        format!(
            "  {id}:\n    Type: AWS::IAM::Role\n    Properties:\n      ManagedPolicyArns: ['arn:aws:iam::aws:policy/AdministratorAccess']\n"
        )
    };
    let first = format!("Resources:\n{}", role("Deployer"));
    let second = first.clone() + &role("Debugger");
    let report = compared(
        &[("v1.yaml", &first)],
        &[("v1.yaml", &first), ("v2.yaml", &second)],
    );
    assert_eq!(report.findings(), ["review access-widened Debugger"]);
    assert_eq!(report.all("access").len(), 2);
}

#[test]
fn a_new_stack_that_nests_known_templates_is_flagged_only_for_its_own_access() {
    let role = |id: &str| {
        format!(
            "Resources:\n  {id}: {{Type: AWS::IAM::Role, Properties: {{ManagedPolicyArns: ['arn:aws:iam::aws:policy/AdministratorAccess']}}}}\n"
        )
    };
    let part = role("Deployer");
    let root = role("Debugger")
        + "  Part:\n    Type: AWS::CloudFormation::Stack\n    Properties:\n      TemplateURL: part.yaml\n";
    let report = compared(
        &[("part.yaml", &part)],
        &[("part.yaml", &part), ("root.yaml", &root)],
    );
    assert_eq!(report.findings(), ["review access-widened Debugger"]);
}

#[test]
fn an_exemption_is_called_out_and_counts_once_it_is_merged() {
    let [old, new] = ["id", "pk"].map(|key| table("Orders", key));
    let plain = ("cfnrisk.toml", "version = 1");
    let excluding = ("cfnrisk.toml", "version = 1\nexclude = ['vendor/**']");
    let [old, new] = [&old, &new].map(|text| ("vendor/a/app.yaml", text.as_str()));

    let asking = compared(&[plain, old], &[excluding, new]);
    assert_eq!(asking.verdict(), "stop");
    assert!(remarks(&asking).contains("adds the exclude of vendor/**"));

    let merged = compared(&[excluding, old], &[excluding, new]);
    assert_eq!(merged.verdict(), "pass");
    assert!(remarks(&merged).contains("excluded by cfnrisk.toml: vendor/a/app.yaml"));

    let allow =
        "version = 1\n[[allow]]\nrule = 'data-loss'\nresource = 'Orders'\nreason = 'A cache.'";
    let alone = compared(&[plain, old], &[("cfnrisk.toml", allow), old]);
    assert_eq!(
        remarks(&alone),
        r#"["this change adds the allow of data-loss on Orders, which counts once it is merged"]"#
    );
}

#[test]
fn a_pattern_that_matches_nothing_in_the_whole_project_is_said() {
    let config = "version = 1\nprotected = ['Ord*', 'Ledgr']\n[[stack]]\nname = 'prdo'";
    let fixed = [
        ("cfnrisk.toml", config),
        ("data.yaml", &*table("Orders", "id")),
    ];
    let topic = "Resources: {A: {Type: AWS::SNS::Topic}}";
    let report = compared(&fixed, &[fixed[0], fixed[1], ("app.yaml", topic)]);
    assert_eq!(
        remarks(&report),
        r#"["the protected pattern Ledgr matches nothing","the [[stack]] named prdo matches nothing"]"#
    );
}

#[test]
fn undoing_a_refused_update_is_no_stop() {
    let role = |id: &str| {
        format!("Resources:\n  {id}: {{Type: AWS::IAM::Role, Properties: {{RoleName: worker}}}}\n")
    };
    let sandbox = Sandbox::with(&[("app.yaml", &role("First"))]).committed();
    sandbox.write("app.yaml", role("Second"));
    sandbox.git("commit -qam refused");

    sandbox.write("app.yaml", role("First"));
    let undone = sandbox.report("diff --git-base HEAD");
    assert_eq!(undone.verdict(), "review");
    assert!(
        undone
            .finding("name-collision", "message")
            .contains("likely to have failed")
    );

    sandbox.write("app.yaml", role("Third"));
    assert_eq!(sandbox.report("diff --git-base HEAD").verdict(), "stop");

    sandbox.write("app.yaml", role("First"));
    sandbox.git("commit -qam undone");
    sandbox.write("app.yaml", role("Second"));
    assert_eq!(sandbox.report("diff --git-base HEAD").verdict(), "stop");
}

#[test]
fn environments_that_share_a_stack_name_stay_apart_when_their_files_move() {
    let template = "Parameters: {Stage: {Type: String}}\n".to_owned()
        + &table("Orders", "id")
        + "      TableName: !Ref Stage\n";
    let config = ["dev", "prod"].map(|stage| {
        format!("[{stage}.deploy.parameters]\nstack_name = 'shop'\nparameter_overrides = 'Stage={stage}'\n")
    });
    let config = config.concat();
    let report = compared(
        &[
            ("infra/template.yaml", &template),
            ("infra/samconfig.toml", &config),
        ],
        &[("template.yaml", &template), ("samconfig.toml", &config)],
    );
    assert_eq!(report.verdict(), "pass");
    assert!(report.changes().is_empty());
}

#[test]
fn a_samconfig_that_was_unreadable_before_does_not_hide_a_change() {
    let broken = (
        "samconfig.toml",
        "[default.deploy.parameters]\nstack_name 'shop'",
    );
    let [old, new] = ["id", "pk"].map(|key| table("Orders", key));
    let report = compared(
        &[("template.yaml", &old), broken],
        &[("template.yaml", &new), broken],
    );
    assert!(report.findings().contains(&"stop data-loss Orders".into()));
}

#[test]
fn the_variables_of_sam_local_are_no_parameter_file() {
    let function = "Transform: AWS::Serverless-2016-10-31\nResources:\n  Api:\n    Type: AWS::Serverless::Function\n    \
                    Properties: {InlineCode: a, Handler: a, Runtime: python3.13, Environment: {Variables: {LEVEL: warn}}}\n";
    let table = table("Orders", "id");
    for (template, key, verdict) in [
        (function, "LEVEL", "pass"),
        (function, "Stage", "review"),
        (&table, "LEVEL", "review"),
    ] {
        let [old, new] =
            ["a", "b"].map(|value| format!(r#"{{"Parameters": {{"{key}": "{value}"}}}}"#));
        let report = compared(
            &[("template.yaml", template), ("dev/env.json", &old)],
            &[("template.yaml", template), ("dev/env.json", &new)],
        );
        assert_eq!(report.verdict(), verdict, "{key} in {template}");
    }
}

#[test]
fn a_resource_that_moves_to_the_code_that_includes_its_template_is_a_doubt() {
    let new = "Resources:\n  Alerts: {Type: AWS::SNS::Topic}\n";
    let old = table("Orders", "id") + "  Alerts: {Type: AWS::SNS::Topic}\n";
    let including = "new CfnInclude(this, 'Old', {templateFile: 'shop.yaml'});\n";
    for (before, added, expected) in [
        (
            including,
            "new CfnTable(this, 'Orders', {});",
            "review not-analyzed Orders",
        ),
        (
            including,
            "new CfnTable(this, 'AllOrders', {});",
            "stop data-loss Orders",
        ),
        (
            "",
            "new CfnTable(this, 'Orders', {});",
            "stop data-loss Orders",
        ),
    ] {
        let report = compared(
            &[("shop.yaml", &old), ("lib/shop.ts", before)],
            &[
                ("shop.yaml", new),
                ("lib/shop.ts", &format!("{before}{added}")),
            ],
        );
        assert_eq!(report.findings(), [expected]);
    }
}

#[test]
fn a_template_that_needs_values_is_no_stack_of_its_own_once_production_has_a_file() {
    let [old, new] = ["id", "pk"]
        .map(|key| "Parameters: {Stage: {Type: String}}\n".to_owned() + &table("Orders", key));
    let dev = ("params/dev.json", r#"{"Stage": "dev"}"#);
    let prod = ("params/prod.json", r#"{"Stage": "prod"}"#);
    let both = compared(
        &[("app.yaml", &old), dev, prod],
        &[("app.yaml", &new), dev, prod],
    );
    assert_eq!(
        both.stack_names(),
        ["app@params/prod.json", "app@params/dev.json"]
    );
    let only_dev = compared(&[("app.yaml", &old), dev], &[("app.yaml", &new), dev]);
    assert_eq!(only_dev.stack_names(), ["app", "app@params/dev.json"]);
}
