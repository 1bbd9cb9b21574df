//! Files that users store. Those in `tests/stored` are never edited: every later release must open
//! them, whole.

use serde_json::Value as Json;

use crate::support::{Report, Sandbox, in_repository, read};

fn stored(name: &str) -> String {
    read(in_repository(&format!("tests/stored/1/{name}")))
}

fn stored_report() -> Report {
    Report(serde_json::from_str(&stored("report.json")).unwrap())
}

/// Each finding by what an acknowledgement names. A severity may be judged anew.
fn identities(report: &Report) -> Vec<[&str; 3]> {
    let findings = report.all("findings").into_iter();
    let fields = ["rule", "resource", "fingerprint"];
    let mut found: Vec<_> = findings
        .map(|finding| fields.map(|field| finding[field].as_str().unwrap()))
        .collect();
    found.sort();
    found
}

#[test]
fn a_version_1_report_opens_whole() {
    let report = cfnrisk::Report::from_json("report.json", &stored("report.json")).unwrap();
    let written: Json = serde_json::from_str(&report.to_json()).unwrap();
    assert_eq!(written, stored_report().0);
}

#[test]
fn a_version_1_saved_review_gives_the_same_changes_and_findings() {
    let now = Sandbox::with(&[("saved.json", &stored("saved.json"))]).report("review saved.json");
    let then = stored_report();
    assert_eq!(now.verdict(), then.verdict());
    assert_eq!(now.changes(), then.changes());
    assert_eq!(identities(&now), identities(&then));
}

#[test]
fn version_1_acknowledgements_still_match() {
    let sandbox = Sandbox::with(&[
        ("cfnrisk.toml", &stored("cfnrisk.toml")),
        ("old.yaml", &stored("old.yaml")),
        ("new.yaml", &stored("new.yaml")),
    ]);
    let report = sandbox.report("diff old.yaml new.yaml --stack-name shop");
    assert_eq!(report.verdict(), "pass");
    assert!(!report.0.to_string().contains("matches no finding"));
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
