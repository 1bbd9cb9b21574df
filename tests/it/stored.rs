//! Files that users store. Those in `tests/stored` are never edited: every later release must open them, whole.

use crate::support::{Sandbox, in_repository, read};

#[test]
fn version_1_files_still_open() {
    let stored = |name| read(in_repository(&format!("tests/stored/1/{name}")));
    let sandbox = Sandbox::with(
        &[
            "report.json",
            "saved.json",
            "cfnrisk.toml",
            "old.yaml",
            "new.yaml",
        ]
        .map(|name| (name, stored(name)))
        .each_ref()
        .map(|(name, text)| (*name, text.as_str())),
    );
    let report = cfnrisk::Report::from_json("report.json", &stored("report.json")).unwrap();
    let then = crate::support::Report(serde_json::from_str(&stored("report.json")).unwrap());
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&report.to_json()).unwrap(),
        then.0
    );
    let now = sandbox.report("review saved.json");
    assert_eq!(
        (now.changes(), now.findings()),
        (then.changes(), then.findings())
    );
    assert_eq!(
        sandbox
            .report("diff old.yaml new.yaml --stack-name shop")
            .verdict(),
        "pass",
        "its acknowledgements no longer match"
    );
}

#[test]
fn a_later_version_is_refused_by_name() {
    let sandbox = Sandbox::with(&[
        ("report.json", r#"{"version": 2}"#),
        ("saved.json", r#"{"cfnrisk_saved": 2, "stacks": 0}"#),
    ]);
    sandbox
        .run("comment report.json --dry-run")
        .fails_with(&["version 2", "upgrade"]);
    sandbox
        .run("review saved.json")
        .fails_with(&["version 2", "upgrade"]);
}
