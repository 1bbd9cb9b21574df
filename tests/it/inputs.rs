//! Files as people really save them, files that are broken, and files that are too much.

use crate::support::{Ran, Sandbox, in_repository, read, table};

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .replace('\n', "\r\n")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let files = [
        (
            "set.txt",
            read(in_repository("examples/shop/change-set.json")).replace("  ", "\t"),
        ),
        (
            "old",
            format!(
                "# 注文\n{}",
                read(in_repository("examples/shop/deployed.yaml"))
            ),
        ),
        (
            "new.cfn",
            read(in_repository("examples/shop/proposed.yaml")),
        ),
        ("values", "{\n\"Unused\": \"日本語\"\n}".into()),
        (
            "cfnrisk.toml",
            "version = 1\n[severity]\ndata-loss = 'review' # 確認\n".into(),
        ),
    ];
    let sandbox = Sandbox::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    let command = "review set.txt --old old --new new.cfn --new-params values";
    let clean = sandbox.report(command);
    for (name, text) in &files {
        for bytes in encodings(text) {
            sandbox.write(name, bytes);
            assert_eq!(sandbox.report(command), clean, "{name}");
        }
    }
}

#[test]
fn the_aws_clis_yaml_and_get_template_output_are_read() {
    let set = "Changes:\n- ResourceChange:\n    Action: Modify\n    LogicalResourceId: Orders\n    Replacement: 'True'\n    ResourceType: AWS::DynamoDB::Table\n\
               Description: null\nIncludeNestedStacks: false\nStackName: app\nStatus: CREATE_COMPLETE\n";
    let fetched = serde_json::json!({ "TemplateBody": table("Orders", "id") }).to_string();
    let sandbox = Sandbox::with(&[
        ("set.yaml", set),
        ("old.yaml", &fetched),
        ("new.yaml", &table("Orders", "pk")),
    ]);
    assert_eq!(
        sandbox.report("review set.yaml").changes(),
        sandbox.diff().changes()
    );
}

#[test]
fn aliases_merge_keys_and_duplicates_read_as_cloudformation_reads_them() {
    let new = "Metadata: {Base: &base {Type: AWS::DynamoDB::Table}}\nResources:\n  Orders: {Type: AWS::SNS::Topic}\n  Orders:\n    <<: *base\n";
    let report = Sandbox::pair("Resources: {Orders: {Type: AWS::DynamoDB::Table}}", new).diff();
    assert!(report.changes().is_empty());
    report.mentions("remarks", "new.yaml:3: this key is written again");
}

fn audit(content: impl AsRef<[u8]>) -> Ran {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("app.yaml", content);
    sandbox.run("audit app.yaml")
}

#[test]
fn errors_show_the_line_with_a_marker() {
    audit("{\n  \"Resources\": {\"A\": 1,}\n}").fails_with(&[
        "app.yaml:2:24",
        "stray comma",
        "|   \"Resources\": {\"*\": *,}\n",
        "|                        ^",
    ]);
    audit("Resources:\n  A:\n    Type: x\n   B: 1\n").fails_with(&["app.yaml:4", "indentation"]);
    audit("Resources:\n  A:\n  Type: x\n").fails_with(&["app.yaml:2", "has no Type"]);
    audit(b"Resources: {}\n# caf\xe9\n").fails_with(&["app.yaml:2", "save the file as UTF-8"]);
    audit("Resources: {}\n---\nResources: {}\n")
        .fails_with(&["app.yaml:3", "second YAML document"]);
    audit("").fails_with(&["no Resources section"]);
}

#[test]
fn bombs_are_refused_with_the_limit_that_they_pass() {
    let with_value = |value: String| {
        format!("Resources: {{A: {{Type: AWS::SNS::Topic, Properties: {{TopicName: {value}}}}}}}")
    };
    let aliases: String = (1..12)
        .map(|level| {
            format!(
                "a{level}: &a{level} [{}]\n",
                format!("*a{}, ", level - 1).repeat(9)
            )
        })
        .collect();
    audit(format!("a0: &a0 [x]\n{aliases}")).fails_with(&["1,000,000 nodes"]);
    audit("a: &a [*a]").fails_with(&["contains it"]);
    for deep in [
        "[".repeat(100_000),
        format!("a: {}", "[".repeat(100_000)),
        "- ".repeat(100_000),
    ] {
        audit(deep).fails_with(&["128 levels"]);
    }
    let doubled = |inner: String, _| format!("!Sub ['{}', {{a: {inner}}}]", "${a}".repeat(16));
    audit(with_value((0..12).fold("xxxxxxxx".into(), doubled))).fails_with(&["64 MiB"]);
    audit(with_value(
        (0..12).fold("!Ref 'AWS::Region'".into(), doubled),
    ))
    .fails_with(&["expands past the limit"]);
    audit(with_value(format!("!Sub '{}'", "${A}".repeat(1_100_000))))
        .fails_with(&["1,000,000 nodes"]);
    audit(format!(
        "Parameters: {{P: {{Type: CommaDelimitedList, Default: '{}'}}}}\nResources: {{}}",
        ",".repeat(1_100_000)
    ))
    .fails_with(&["1,000,000 nodes"]);
    let looped = |inner: String, level| {
        format!(
            "{{'Fn::ForEach::L': [V{level}, [{}], {inner}]}}",
            "a, ".repeat(50)
        )
    };
    audit(format!(
        "Resources: {}",
        (0..6).fold("{'R${V0}': {Type: AWS::SNS::Topic}}".into(), looped)
    ))
    .fails_with(&["1,000,000 nodes"]);
    let conditions: String = (1..100)
        .map(|level| {
            format!(
                "  C{level}: !And [!Condition C{0}, !Condition C{0}]\n",
                level - 1
            )
        })
        .collect();
    let undecided = "Conditions:\n  C0: !Equals [!Ref 'AWS::Region', x]\n";
    audit(format!(
        "{undecided}{conditions}Resources: {{A: {{Type: AWS::SNS::Topic, Condition: C50}}}}"
    ))
    .fails_with(&["the limit"]);
    audit(
        "Resources: {A: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: app.yaml}}}",
    )
    .fails_with(&["includes itself"]);

    let sandbox = Sandbox::with(&[]);
    std::fs::File::create(sandbox.path("huge.yaml"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    sandbox.run("audit huge.yaml").fails_with(&["16 MiB"]);
    for level in 0..20 {
        sandbox.write(
            &format!("{level}.yaml"),
            format!(
                "Resources: {{A: {{Type: AWS::CloudFormation::Stack, Properties: {{TemplateURL: {}.yaml}}}}}}",
                level + 1
            ),
        );
    }
    sandbox.run("audit 0.yaml").fails_with(&["limit of 16"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_no_error_and_a_full_disk_leaves_no_half_written_file() {
    let sandbox = Sandbox::pair(&table("Orders", "id"), &table("Orders", "pk"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::from(
        sandbox
            .command("diff old.yaml new.yaml")
            .stdout(writer)
            .output()
            .unwrap(),
    );
    assert_eq!((ran.status, ran.stderr.as_str()), (1, ""));
    let full = std::fs::File::create("/dev/full").unwrap();
    Ran::from(
        sandbox
            .command("diff old.yaml new.yaml")
            .stdout(full)
            .output()
            .unwrap(),
    )
    .fails_with(&["No space left"]);

    // A limit on file size fails a write halfway, as a full disk does.
    sandbox.write("out/report.html", "earlier");
    let script = format!(
        "-c \"trap '' XFSZ; ulimit -f 1; '{}' diff old.yaml new.yaml --format html -o out/report.html\"",
        env!("CARGO_BIN_EXE_cfnrisk")
    );
    Ran::from(sandbox.program("sh", &script).output().unwrap())
        .fails_with(&["cannot write out/report.html"]);
    assert_eq!(
        (
            sandbox.read("out/report.html").as_str(),
            sandbox.path("out").read_dir().unwrap().count()
        ),
        ("earlier", 1)
    );
}
