//! The whole result of every case, example and command, so that any change to one is a diff.
//!
//! After a change that is meant, run the tests with `INSTA_UPDATE=always` and read `git diff`.

use std::path::Path;

use crate::support::{Ran, Sandbox, in_repository};

const SHOP: &str = "examples/shop/deployed.yaml examples/shop/proposed.yaml";
const FORMATS: [&str; 5] = ["table", "markdown", "json", "sarif", "html"];

/// Runs in `folder`, so that the output holds no path of this machine.
fn run_in(folder: impl AsRef<Path>, arguments: &str) -> Ran {
    let sandbox = Sandbox::with(&[]);
    let output = sandbox.command(arguments).current_dir(folder).output();
    output.unwrap().into()
}

fn settings(folder: &str) -> insta::Settings {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(format!("../snapshots/{folder}"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings
}

fn assert_command(name: &str, arguments: &str) {
    let ran = run_in(in_repository(""), arguments);
    let transcript = format!(
        "$ cfnrisk {arguments}\n{}--- standard error\n{}--- status {}",
        ran.stdout, ran.stderr, ran.status
    );
    settings("commands").bind(|| insta::assert_snapshot!(name, transcript));
}

fn arguments_of_case(case: &Path) -> String {
    let ending = if case.join("old.yaml").exists() {
        "yaml"
    } else {
        "json"
    };
    let new_ending = if case.join("new.yaml").exists() {
        "yaml"
    } else {
        "json"
    };
    let mut arguments = format!("diff old.{ending} new.{new_ending} --format json");
    arguments += " --stack-name app --region us-east-1 --account 123456789012";
    for input in [
        "old-params.json",
        "new-params.json",
        "consumers",
        "resources.json",
    ] {
        if case.join(input).exists() {
            arguments += &format!(" --{} {input}", input.trim_end_matches(".json"));
        }
    }
    arguments
}

#[test]
fn cases() {
    insta::glob!("../cases", "*/expect.json", |expectation| {
        let case = expectation.parent().unwrap();
        let name = case.file_name().unwrap().to_str().unwrap();
        let report = run_in(case, &arguments_of_case(case)).report();

        let mut settings = settings("cases");
        settings.remove_snapshot_suffix();
        settings.remove_input_file();
        settings.bind(|| insta::assert_yaml_snapshot!(name, report.0));
    });
}

#[test]
fn examples() {
    for (position, (arguments, _)) in crate::docs::runnable("examples/README.md")
        .iter()
        .enumerate()
    {
        assert_command(&format!("example-{position}"), arguments.trim());
    }
}

#[test]
fn diff_in_every_format() {
    for format in FORMATS {
        assert_command(
            &format!("diff-{format}"),
            &format!("diff {SHOP} --format {format}"),
        );
    }
    assert_command(
        "diff-everything",
        &format!("diff {SHOP} --all --show-values"),
    );
    assert_command(
        "diff-if-deleted",
        "diff examples/shop/deployed.yaml --if-deleted",
    );
}

#[test]
fn audit_in_every_format() {
    let audit = "audit examples/shop/deployed.yaml";
    for format in FORMATS {
        assert_command(
            &format!("audit-{format}"),
            &format!("{audit} --format {format}"),
        );
    }
    assert_command(
        "audit-what-if-edited",
        &format!("{audit} --what-if Database.DBName"),
    );
    assert_command(
        "audit-what-if-removed",
        &format!("{audit} --what-if Database"),
    );
}

#[test]
fn review() {
    let review = "review examples/shop/change-set.json --format json";
    let templates = "--old examples/shop/deployed.yaml --new examples/shop/proposed.yaml";
    assert_command("review-alone", review);
    assert_command("review-with-templates", &format!("{review} {templates}"));
    assert_command(
        "review-saved",
        "review tests/stored/1/saved.json --format json",
    );
}

#[test]
fn comment() {
    for forge in ["github", "bitbucket"] {
        let arguments = format!("comment tests/stored/1/report.json --dry-run --forge {forge}");
        assert_command(&format!("comment-{forge}"), &arguments);
    }
}

#[test]
fn fix() {
    assert_command("fix-update", &format!("fix {SHOP}"));
    assert_command("fix-keep-renames", &format!("fix {SHOP} --keep-renames"));
    assert_command("fix-audit", "fix examples/shop/deployed.yaml");
    assert_command(
        "fix-stack-policy",
        "fix examples/shop/deployed.yaml --stack-policy",
    );
}

#[test]
fn explain() {
    assert_command("explain-type", "explain AWS::RDS::DBInstance");
    assert_command(
        "explain-property",
        "explain AWS::RDS::DBInstance EngineVersion",
    );
    assert_command("explain-rule", "explain data-loss");
}

#[test]
fn help() {
    for command in [
        "review", "plan", "diff", "audit", "comment", "fix", "explain",
    ] {
        assert_command(&format!("help-{command}"), &format!("{command} --help"));
    }
}
