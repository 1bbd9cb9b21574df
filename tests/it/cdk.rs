//! CDK apps, as hand-written cloud assemblies: names, lines, the manifest, the gate and `--synth`.

use serde_json::{Value as Json, json};

use crate::support::Sandbox;
use crate::support::aws::{Account, Aws, change_set, error, row};

const ACCOUNT: &str = "123456789012";

/// One stack of an assembly.
#[derive(Clone)]
pub struct CdkStack {
    path: String,
    account: String,
    properties: Json,
    template: Json,
    traces: Json,
}

impl CdkStack {
    pub fn new(path: &str) -> Self {
        let role = |name| format!("arn:${{AWS::Partition}}:iam::${{AWS::AccountId}}:role/{name}");
        Self {
            path: path.into(),
            account: ACCOUNT.into(),
            properties: json!({
                "stackName": path.replace('/', "-"),
                "templateFile": format!("{}.template.json", path.replace('/', "")),
                "lookupRole": { "arn": role("lookup") },
                "assumeRoleArn": role("deploy"),
                "cloudFormationExecutionRoleArn": role("execute"),
            }),
            template: json!({ "Resources": {} }),
            traces: json!({}),
        }
        .traced("", 1)
    }

    /// As another machine has synthesized it.
    fn traced(mut self, below: &str, line: usize) -> Self {
        let frames = [
            "...new Queue in aws-cdk-lib...".to_owned(),
            "make (/build/node_modules/patterns/index.js:3:1)".to_owned(),
            format!("new Shop (/build/my app/lib/shop.ts:{line}:5)"),
        ];
        self.traces[format!("/{}{below}", self.path)] =
            json!([{ "type": "aws:cdk:creationStack", "data": frames }]);
        self
    }

    pub fn queue(mut self, id: &str, path: &str, line: usize) -> Self {
        let metadata = json!({ "aws:cdk:path": format!("{}/{path}/Resource", self.path) });
        self.template["Resources"][id] = json!({ "Type": "AWS::SQS::Queue", "Properties": { "DelaySeconds": line }, "Metadata": metadata });
        self.traced(&format!("/{path}/Resource"), line)
    }

    fn with(mut self, property: &str, value: Json) -> Self {
        self.properties[property] = value;
        self
    }

    pub fn in_account(self, account: &str) -> Self {
        let account = account.into();
        Self { account, ..self }
    }

    fn exporting(mut self, id: &str) -> Self {
        let output = format!("ExportsOutputRef{id}0000000A");
        let name = format!("{}:{output}", self.name());
        self.template["Outputs"][output] =
            json!({ "Value": { "Ref": id }, "Export": { "Name": name } });
        self
    }

    fn reading(mut self, value: Json) -> Self {
        self.template["Resources"]["Reader"] =
            json!({ "Type": "AWS::SQS::Queue", "Properties": { "QueueName": value } });
        self
    }

    pub fn name(&self) -> String {
        self.path.replace('/', "-")
    }

    pub fn template(&self) -> String {
        self.template.to_string()
    }
}

pub fn write_assembly(sandbox: &Sandbox, folder: &str, stacks: &[CdkStack]) {
    let mut artifacts = json!({ "Tree": { "type": "cdk:tree" } });
    for stack in stacks {
        let id = stack.path.replace('/', "");
        sandbox.write(&format!("{folder}/{id}.template.json"), stack.template());
        sandbox.write(
            &format!("{folder}/{id}.metadata.json"),
            stack.traces.to_string(),
        );
        artifacts[&id] = json!({
            "type": "aws:cloudformation:stack",
            "environment": format!("aws://{}/us-east-1", stack.account),
            "displayName": stack.path,
            "properties": stack.properties,
            "additionalMetadataFile": format!("{id}.metadata.json"),
        });
    }
    let manifest = json!({ "version": "48.0.0", "artifacts": artifacts });
    sandbox.write(&format!("{folder}/manifest.json"), manifest.to_string());
}

fn app(old: &[CdkStack], new: &[CdkStack]) -> Sandbox {
    let sandbox = Sandbox::with(&[("lib/shop.ts", "")]);
    write_assembly(&sandbox, "old", old);
    write_assembly(&sandbox, "cdk.out", new);
    sandbox
}

fn data() -> CdkStack {
    CdkStack::new("Prod/Data")
}

fn with_jobs() -> CdkStack {
    data().queue("Jobs1A2B3C4D", "Jobs", 7)
}

fn app_whose_worker_drops_a_queue() -> Sandbox {
    let worker = data().queue("Worker00000001", "Worker", 9);
    app(
        &[worker.clone().queue("WorkerDead00000002", "Worker/Dead", 9)],
        &[worker],
    )
}

const IMPORT: &str = "Prod-Data:ExportsOutputRefJobs1A2B3C4D0000000A";

fn importer() -> CdkStack {
    CdkStack::new("Prod/Web").reading(json!({ "Fn::ImportValue": IMPORT }))
}

#[test]
fn people_read_construct_paths_and_programs_logical_ids() {
    let sandbox = app(
        &[with_jobs()],
        &[data().queue("WorkJobs5E6F7A8B", "Work/Jobs", 7)],
    );
    let report = sandbox.report("diff old cdk.out");
    assert_eq!(report.finding("data-loss", "resource"), "Jobs1A2B3C4D");
    assert_eq!(
        report.0["stacks"][0]["constructs"]["WorkJobs5E6F7A8B"],
        "Work/Jobs"
    );
    assert_eq!(
        report.all("findings")[0]["location"],
        json!({ "file": "lib/shop.ts", "line": 7 })
    );

    for format in ["table", "markdown", "html", "sarif"] {
        let text = sandbox
            .run(&format!("diff old cdk.out --format {format}"))
            .stdout;
        assert!(text.contains("Jobs is renamed to Work/Jobs"), "{text}");
        assert!(!text.contains("WorkJobs5E6F7A8B"), "{text}");
    }
    let entry = crate::config::acknowledgements(&sandbox, "diff old cdk.out");
    assert!(entry.contains("resource = \"Jobs1A2B3C4D\""), "{entry}");
    let pin = "(construct.node.defaultChild as CfnResource).overrideLogicalId(\"Jobs1A2B3C4D\")";
    assert!(report.finding("data-loss", "fix").contains(pin));
}

#[test]
fn a_generated_resource_is_filed_under_the_construct_that_makes_it() {
    let sandbox = app_whose_worker_drops_a_queue();
    let report = sandbox.report("diff old cdk.out");
    assert_eq!(report.finding("data-loss", "generated_by"), "Worker");
    assert!(
        report
            .finding("data-loss", "fix")
            .contains("Undo the edit to Worker that drops Worker/Dead.")
    );
}

#[test]
fn a_helper_that_makes_several_constructs_is_passed_over_for_its_caller() {
    let mut old = with_jobs().queue("Mail", "Mail", 8);
    for path in ["/Prod/Data/Jobs/Resource", "/Prod/Data/Mail/Resource"] {
        let frames = old.traces[path][0]["data"].as_array_mut().unwrap();
        frames.insert(1, json!("makeQueue (/build/my app/lib/shop.ts:99:1)"));
    }
    let report = app(&[old], &[data().queue("Mail", "Mail", 8)]).report("diff old cdk.out");
    assert_eq!(report.all("findings")[0]["location"]["line"], 7);
}

#[test]
fn without_traces_a_finding_stays_in_the_template_and_says_how_to_get_them() {
    let sandbox = app(&[with_jobs()], &[data()]);
    for folder in ["old", "cdk.out"] {
        sandbox.write(&format!("{folder}/ProdData.metadata.json"), "{}");
    }
    let report = sandbox.report("diff old cdk.out");
    assert_eq!(
        report.all("findings")[0]["location"]["file"],
        "old/ProdData.template.json"
    );
    report.mentions("remarks", "CDK_DEBUG");
}

#[test]
fn sarif_and_annotations_give_paths_from_the_top_of_the_repository() {
    let sandbox = Sandbox::with(&[("infra/lib/shop.ts", "")])
        .set("GITHUB_ACTIONS", "true")
        .committed();
    write_assembly(&sandbox, "infra/old", &[with_jobs()]);
    write_assembly(&sandbox, "infra/cdk.out", &[data()]);
    let mut command = sandbox.command("diff old cdk.out --format sarif");
    let ran =
        crate::support::Ran::from(command.current_dir(sandbox.path("infra")).output().unwrap());
    assert!(
        ran.stdout.contains("\"uri\": \"infra/lib/shop.ts\""),
        "{}",
        ran.stdout
    );
    assert!(
        ran.stderr.contains("file=infra/lib/shop.ts,line=7"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_construct_path_works_wherever_an_id_does() {
    let sandbox = app(&[with_jobs()], &[data()]);
    for name in ["Jobs", "Prod/Data/Jobs", "Prod/*/Resource"] {
        let allow = format!(
            "version = 1\n[[allow]]\nrule = 'data-loss'\nresource = '{name}'\nreason = 'idle'"
        );
        sandbox.write("cfnrisk.toml", allow);
        assert_eq!(
            sandbox.report("diff old cdk.out").verdict(),
            "pass",
            "{name}"
        );

        sandbox.write(
            "cfnrisk.toml",
            format!("version = 1\nprotected = ['{name}']"),
        );
        let findings = sandbox.report("diff old cdk.out").findings();
        assert!(
            findings.contains(&"stop protected-resource Jobs1A2B3C4D".into()),
            "{name}"
        );
    }
    let what_if = sandbox.report("audit old --what-if Jobs.QueueName");
    assert_eq!(what_if.changes(), ["Jobs1A2B3C4D replace"]);
}

#[test]
fn an_import_and_a_stack_output_of_one_output_are_one_value() {
    let read = |output: &str| {
        let call = json!({ "StackName": "Prod-Data", "OutputName": output });
        CdkStack::new("Prod/Web").reading(json!({ "Fn::GetStackOutput": call }))
    };
    let same = read("PublishOutputRefJobs1A2B3C4D0000000B");
    for [old, new] in [[importer(), same.clone()], [same, importer()]] {
        assert_eq!(
            app(&[old], &[new]).report("diff old cdk.out").changes(),
            [""; 0]
        );
    }
    let other = app(
        &[importer()],
        &[read("PublishOutputRefCarts1A2B3C4D0000000B")],
    );
    assert_eq!(
        other.report("diff old cdk.out").changes(),
        ["Reader may-replace"]
    );
}

#[test]
fn a_renamed_stack_is_one_finding_and_a_removed_one_a_review() {
    let filled = |stack: CdkStack| {
        stack
            .queue("Jobs1A2B3C4D", "Jobs", 7)
            .queue("Mail1A2B3C4D", "Mail", 8)
    };
    let renamed = app(&[filled(data())], &[filled(CdkStack::new("Prod/Storage"))]);
    assert_eq!(
        renamed.report("diff old cdk.out").findings(),
        ["stop data-left-behind Prod-Data"]
    );

    let web = CdkStack::new("Prod/Web");
    let removed = app(&[filled(data()), web.clone()], &[web]);
    assert_eq!(
        removed.report("diff old cdk.out").findings(),
        ["review data-loss Prod-Data"]
    );
}

#[test]
fn termination_protection_comes_from_the_manifest() {
    let protected = [with_jobs().with("terminationProtection", json!(true))];
    let report = app(&protected, &[with_jobs()]).report("diff old cdk.out");
    assert_eq!(report.findings(), ["review protection-weakened Prod-Data"]);
    assert_eq!(
        app(&[with_jobs()], &protected)
            .report("diff old cdk.out")
            .verdict(),
        "pass"
    );
}

#[test]
fn a_stage_that_is_left_over_in_the_folder_is_no_part_of_the_app() {
    let sandbox = app(&[with_jobs()], &[with_jobs()]);
    write_assembly(
        &sandbox,
        "old/assembly-Gone",
        &[CdkStack::new("Gone/Data").queue("Jobs", "Jobs", 1)],
    );
    assert_eq!(sandbox.report("diff old cdk.out").verdict(), "pass");
}

#[test]
fn stacks_that_are_not_chosen_still_import_as_they_are_deployed() {
    let sandbox = app(
        &[with_jobs().exporting("Jobs1A2B3C4D"), importer()],
        &[
            with_jobs(),
            CdkStack::new("Prod/Web").reading(json!("plain")),
        ],
    );
    let report = sandbox.report("diff old cdk.out --stack-name Prod/D*");
    assert_eq!(report.stack_names(), ["Prod-Data"]);
    assert!(
        report
            .finding("export-in-use", "fix")
            .contains(".exportValue(")
    );
    sandbox
        .run("diff old cdk.out --stack-name Prod")
        .fails_with(&["no stack Prod", "Prod/Data"]);
}

fn deployed(stacks: &[CdkStack]) -> Account {
    let mut account = Account::default();
    for stack in stacks {
        account.stack(&stack.name(), &stack.template(), json!({}));
    }
    account
}

fn gate(aws: &Aws, stacks: &[CdkStack]) -> Sandbox {
    let sandbox = aws.sandbox(&[("lib/shop.ts", "")]);
    write_assembly(&sandbox, "cdk.out", stacks);
    sandbox
}

#[test]
fn the_gate_reads_each_account_through_its_lookup_role() {
    let dev = || CdkStack::new("Dev/Data").in_account("222222222222");
    let aws = Aws::start(deployed(&[with_jobs(), dev().queue("Jobs", "Jobs", 7)]));
    let sandbox = gate(
        &aws,
        &[
            data(),
            dev(),
            CdkStack::new("Prod/New").queue("Mail", "Mail", 3),
        ],
    );

    let report = sandbox.report("diff --deployed cdk.out");
    assert_eq!(
        report.findings(),
        ["stop data-loss Jobs", "stop data-loss Jobs1A2B3C4D"]
    );
    assert_eq!(report.stack_names().len(), 3);
    for call in aws.calls("GetTemplate") {
        let account = if call["StackName"].starts_with("Dev") {
            "222222222222"
        } else {
            ACCOUNT
        };
        assert_eq!(call["AccessKey"], format!("{account}-lookup"));
    }
    assert_eq!(aws.calls("AssumeRole").len(), 2);

    let chosen = sandbox.report("diff cdk.out --stack Prod/*");
    assert_eq!(chosen.stack_names(), ["Prod-Data", "Prod-New"]);
}

#[test]
fn without_the_role_only_credentials_of_the_right_account_serve() {
    let no_roles = |call: &crate::support::aws::Call| {
        (call["Action"] == "AssumeRole").then(|| error("AccessDenied", "no"))
    };
    let aws = Aws::with_faults(deployed(&[with_jobs()]), no_roles);
    assert_eq!(
        gate(&aws, &[with_jobs()])
            .report("diff --deployed cdk.out")
            .verdict(),
        "pass"
    );

    let elsewhere = gate(&aws, &[with_jobs().in_account("222222222222")]);
    for command in ["diff --deployed cdk.out", "plan cdk.out"] {
        elsewhere
            .run(command)
            .fails_with(&["222222222222", ACCOUNT, "sts:AssumeRole is denied"]);
    }
}

#[test]
fn the_gate_compares_termination_protection_and_saves_it() {
    let mut account = Account::default();
    account.stack(
        "Prod-Data",
        &with_jobs().template(),
        json!({ "EnableTerminationProtection": true }),
    );
    let aws = Aws::start(account);
    let sandbox = gate(&aws, &[with_jobs()]);
    for command in [
        "diff --deployed cdk.out --save saved.json",
        "review saved.json",
    ] {
        assert_eq!(
            sandbox.report(command).findings(),
            ["review protection-weakened Prod-Data"]
        );
    }
}

#[test]
fn plan_makes_its_change_set_as_cdk_deploy_would() {
    let new = with_jobs()
        .queue("Mail", "Mail", 3)
        .with("tags", json!({ "team": "shop" }));
    let mut account = deployed(&[with_jobs()]);
    account.to_create = vec![change_set(
        "Prod-Data",
        "",
        &new.template(),
        vec![row("Add", "Mail", "SQS::Queue")],
    )];
    let aws = Aws::start(account);
    assert_eq!(
        gate(&aws, &[new])
            .report("plan cdk.out --stack Prod/Data")
            .verdict(),
        "pass"
    );

    let created = &aws.calls("CreateChangeSet")[0];
    assert_eq!(created["AccessKey"], format!("{ACCOUNT}-deploy"));
    assert_eq!(
        created["RoleARN"],
        format!("arn:aws:iam::{ACCOUNT}:role/execute")
    );
    assert_eq!(created["Tags.member.1.Key"], "team");
    assert_eq!(
        aws.calls("DeleteChangeSet")[0]["AccessKey"],
        created["AccessKey"]
    );
}

#[test]
fn fix_maps_a_move_between_the_stacks_of_an_app() {
    let web = || CdkStack::new("Prod/Web");
    let sandbox = app(
        &[with_jobs(), web()],
        &[data(), web().queue("Jobs1A2B3C4D", "Jobs", 7)],
    );
    let ran = sandbox.run("fix old cdk.out --keep-renames --write");
    assert!(
        ran.stderr.contains("cdk refactor --unstable=refactor"),
        "{ran:?}"
    );
    assert!(!ran.stderr.contains("would be refused"), "{ran:?}");
    let overrides: Json = serde_json::from_str(&sandbox.read("cdk-refactor.json")).unwrap();
    assert_eq!(
        overrides["environments"][0]["resources"],
        json!({ "Prod-Data.Jobs1A2B3C4D": "Prod-Web.Jobs1A2B3C4D" })
    );
}

/// A repository whose "synthesis" copies `source` to `cdk.out`, with a pull request that edits it.
fn pull_request(old: CdkStack, new: CdkStack) -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("cdk.json", "{}"),
        ("lib/shop.ts", ""),
        (".gitignore", "cdk.out"),
    ]);
    write_assembly(&sandbox, "source", &[old]);
    let sandbox = sandbox.committed();
    write_assembly(&sandbox, "source", &[new]);
    sandbox
}

#[test]
fn synth_runs_on_both_revisions_and_leaves_no_work_tree() {
    let sandbox = pull_request(with_jobs(), data()).set("CFNRISK_TOKEN", "s3cret");
    let ran = sandbox.run("diff --git-base main --format json --synth 'echo \"noise $CFNRISK_TOKEN\"; cp -r source cdk.out'");
    assert!(
        ran.stderr.contains("noise") && !ran.stderr.contains("s3cret"),
        "{ran:?}"
    );
    let report = ran.report();
    assert_eq!(report.findings(), ["stop data-loss Jobs1A2B3C4D"]);
    assert_eq!(
        report.all("findings")[0]["location"],
        json!({ "file": "lib/shop.ts", "line": 7 })
    );
    assert!(!sandbox.path(".git/worktrees").exists());
}

#[test]
fn a_base_that_cannot_be_synthesized_is_a_review_and_a_work_tree_an_error() {
    let sandbox = pull_request(with_jobs(), with_jobs());
    sandbox.write("only-here", "");
    let report =
        sandbox.report("diff --git-base main --synth 'test -f only-here && cp -r source cdk.out'");
    assert_eq!(report.findings(), ["review not-analyzed cdk.out"]);

    sandbox
        .run("diff --git-base main --synth 'exit 3'")
        .fails_with(&["--synth command failed"]);
    sandbox
        .run("diff --git-base main --synth true out")
        .fails_with(&["wrote no out"]);
}

#[test]
fn a_feature_flag_that_changes_is_named_as_a_possible_cause() {
    let sandbox = app_whose_worker_drops_a_queue();
    for (folder, flag) in [
        ("old", json!({})),
        ("cdk.out", json!({ "userValue": true })),
    ] {
        let path = format!("{folder}/manifest.json");
        let mut manifest: Json = serde_json::from_str(&sandbox.read(&path)).unwrap();
        manifest["artifacts"]["aws-cdk-lib/feature-flag-report"] = json!({ "type": "cdk:feature-flag-report", "properties": { "flags": { "@aws-cdk/sqs:lean": flag } } });
        sandbox.write(&path, manifest.to_string());
    }
    let text = sandbox.run("diff old cdk.out").stdout;
    assert!(
        text.contains("the changed feature flag @aws-cdk/sqs:lean"),
        "{text}"
    );
}

#[test]
fn stages_share_a_card_though_the_cdk_writes_each_into_a_name() {
    let stack = |stage: &str, hash: &str| {
        let id = format!("From{stage}Orders{hash}");
        CdkStack::new(&format!("{stage}/Data")).queue(&format!("{id}00000001"), &id, 9)
    };
    let sandbox = app(
        &[stack("Prod", "1A2B3C4D"), stack("Dev", "5E6F7A8B")],
        &["Prod/Data", "Dev/Data"].map(CdkStack::new),
    );
    let text = sandbox.run("diff old cdk.out").stdout;
    assert!(
        text.starts_with("STOP  Prod-Data and Dev-Data: FromProdOrders1A2B3C4D"),
        "{text}"
    );
    assert_eq!(text.matches("safe way").count(), 1, "{text}");
}
