//! The docs against the binary.

use crate::support::{Ran, Sandbox, in_repository, read};

fn run_in_repository(arguments: &str) -> Ran {
    Sandbox::with(&[])
        .command(arguments)
        .current_dir(in_repository(""))
        .output()
        .unwrap()
        .into()
}

/// The commands that need no AWS account and no repository of the reader's.
pub fn runnable(page: &str) -> Vec<(String, Option<String>)> {
    let command = |line: &str| {
        let (command, comment) = line
            .split_once(" # ")
            .map_or((line, None), |(command, comment)| {
                (command, Some(comment.trim().to_owned()))
            });
        let arguments = command
            .strip_prefix("cfnrisk ")
            .or(command.strip_prefix("cargo run -q -- "))?;
        (arguments.contains("examples/") || arguments.starts_with("explain"))
            .then(|| (arguments.to_owned(), comment))
    };
    read(in_repository(page))
        .replace("\\\n", "")
        .lines()
        .filter_map(command)
        .collect()
}

#[test]
fn the_examples_give_the_verdicts_that_they_state() {
    let commands = runnable("examples/README.md");
    assert!(commands.len() >= 9);
    for (arguments, verdict) in commands {
        assert_eq!(
            Some(
                run_in_repository(&format!("{arguments} --format json"))
                    .report()
                    .verdict()
            ),
            verdict.as_deref(),
            "{arguments}"
        );
    }
}

#[test]
fn the_readmes_commands_run_and_its_excerpt_is_real() {
    let (readme, commands) = (read(in_repository("README.md")), runnable("README.md"));
    for (arguments, _) in &commands {
        let ran = run_in_repository(arguments);
        assert!(
            ran.status < 2 && !ran.stdout.is_empty(),
            "{arguments}: {ran:?}"
        );
    }
    let excerpt = readme
        .split("```text\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let printed = run_in_repository(&commands[0].0).stdout;
    excerpt
        .lines()
        .filter(|line| *line != "...")
        .for_each(|line| assert!(printed.contains(line), "the report has no line {line:?}"));
    // The rest need AWS or a repository, so it is only checked that they parse.
    for arguments in readme
        .split("```")
        .skip(1)
        .step_by(2)
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("cfnrisk "))
    {
        assert_eq!(
            run_in_repository(&format!(
                "{} --help",
                arguments.split(" # ").next().unwrap()
            ))
            .status,
            0,
            "{arguments}"
        );
    }
}

#[test]
fn generated_pages_are_current() {
    for (arguments, page) in [
        ("explain --rules", "docs/rules.md"),
        ("explain --schema", "docs/report.schema.json"),
    ] {
        assert!(
            run_in_repository(arguments).stdout == read(in_repository(page)),
            "run `cargo run -- {arguments} > {page}`"
        );
    }
}

#[test]
fn every_command_has_an_example_a_completion_and_a_part_of_the_man_page() {
    let (man, completions) = (
        run_in_repository("man").stdout,
        run_in_repository("completions zsh").stdout,
    );
    for command in [
        "review",
        "plan",
        "diff",
        "audit",
        "comment",
        "fix",
        "explain",
        "completions",
        "man",
    ] {
        assert!(
            run_in_repository(&format!("{command} --help"))
                .stdout
                .contains(&format!(":\n  cfnrisk {command}"))
        );
        assert!(
            man.contains(&format!("CFNRISK {}", command.to_uppercase()))
                && completions.contains(&format!("({command})"))
        );
    }
}
