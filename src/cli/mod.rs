//! The command line: arguments, the files that it reads and writes, and the exit status.

mod commands;
mod console;
mod disk;
mod flags;
mod invocation;

use clap::{Parser, Subcommand};

use crate::words::{Result, parallel};
use commands::{
    AcceptArgs, AuditArgs, CommentArgs, DiffArgs, ExplainArgs, FixArgs, PlanArgs, ReviewArgs,
    StacksArgs, manual,
};

/// Says what a CloudFormation update will destroy, interrupt or break, why, and the safe way to do
/// it.
///
/// It never executes a change set or changes a stack. Exit status: 0 below the --fail-on threshold,
/// 1 at or above it, 2 when the update could not be analyzed.
#[derive(Parser)]
#[command(name = "cfnrisk", version, max_term_width = 100)]
#[command(after_help = examples(&["diff deployed.yaml proposed.yaml"]))]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Review a change set, on AWS or saved in a file
    #[command(after_help = examples(&[
        "review --stack app",
        "review change-set.json --old deployed.yaml --new proposed.yaml",
    ]))]
    Review(ReviewArgs),
    /// Create a change set, review it and delete it
    #[command(after_help = examples(&[
        "plan --stack app template.yaml --param Size=large",
        "plan cdk.out --s3-bucket my-templates",
    ]))]
    Plan(PlanArgs),
    /// Predict the change set from templates, folders or cdk.out assemblies
    #[command(after_help = examples(&[
        "diff deployed.yaml proposed.yaml",
        "diff --git-base origin/main infra",
        "diff --stack app proposed.yaml",
        "diff deployed.yaml --if-deleted",
    ]))]
    Diff(DiffArgs),
    /// Say what is one edit away from data loss or an outage
    #[command(after_help = examples(&[
        "audit infra",
        "audit app.yaml --what-if Database.DBName",
        "audit --all-stacks --regions us-east-1,eu-west-1",
    ]))]
    Audit(AuditArgs),
    /// List the stacks of a project, and where each one's values come from
    #[command(after_help = examples(&["stacks", "stacks infra --format json"]))]
    Stacks(StacksArgs),
    /// Create or update the one pull-request comment
    #[command(after_help = examples(&[
        "comment dev.json prod.json --forge github --repo acme/shop --pr 12",
    ]))]
    Comment(CommentArgs),
    /// Accept a report's risks, by adding them to cfnrisk.toml with a reason
    #[command(after_help = examples(&[
        "diff --git-base origin/main --format json | cfnrisk accept - --reason 'The queue is drained.'",
        "accept report.json Jobs --reason 'The queue is drained.'",
    ]))]
    Accept(AcceptArgs),
    /// Print, or with --write apply, the edits that make an update safe
    #[command(after_help = examples(&[
        "fix deployed.yaml proposed.yaml --write",
        "fix app.yaml --stack-policy",
    ]))]
    Fix(FixArgs),
    /// Look up a resource type, a property or a rule
    #[command(after_help = examples(&["explain AWS::RDS::DBInstance DBName", "explain data-loss"]))]
    Explain(ExplainArgs),
    /// Print a shell's completion script
    #[command(after_help = examples(&[
        "completions bash > ~/.local/share/bash-completion/completions/cfnrisk",
    ]))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = examples(&["man > ~/.local/share/man/man1/cfnrisk.1"]))]
    Man,
}

/// How a command ended, as its exit status.
#[derive(Clone, Copy)]
enum Status {
    Fine = 0,
    Risk = 1,
    NotAnalyzed = 2,
}

/// Runs the command that the process was started with, and gives its exit status.
pub fn run() -> u8 {
    console::keep_panics_discreet();
    parallel::join_the_pool();
    let status = Cli::parse().command.run().unwrap_or_else(|error| {
        console::tell(&format!("error: {error}"));
        Status::NotAnalyzed
    });
    status as u8
}

impl Command {
    fn run(&self) -> Result<Status> {
        match self {
            Self::Review(args) => args.common.report.posting_failure(args.run()),
            Self::Plan(args) => args.common.report.posting_failure(args.run()),
            Self::Diff(args) => args.common.report.posting_failure(args.run()),
            Self::Audit(args) => args.common.report.posting_failure(args.run()),
            Self::Stacks(args) => args.run(),
            Self::Comment(args) => args.run(),
            Self::Accept(args) => args.run(),
            Self::Fix(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Completions { shell } => manual::completions(*shell),
            Self::Man => manual::man_page(),
        }
    }
}

fn examples(commands: &[&str]) -> String {
    let mut text = String::from(if commands.len() == 1 {
        "Example:"
    } else {
        "Examples:"
    });
    for command in commands {
        text += &format!("\n  cfnrisk {command}");
    }
    text
}
