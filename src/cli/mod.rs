//! The command line: arguments, configuration and exit status.

mod audit;
mod comment;
mod common;
mod diff;
mod explain;
mod fix;
mod inputs;
mod output;
mod plan;
mod review;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, Result};

/// Says what a CloudFormation update will destroy, interrupt or break, why, and the safe way to do it.
///
/// It never executes a change set or changes a stack. Exit status: 0 below the --fail-on threshold, 1 at or above it,
/// 2 when the update could not be analyzed.
#[derive(Parser)]
#[command(
    name = "cfnrisk",
    version,
    max_term_width = 100,
    after_help = "Example:\n  cfnrisk diff deployed.yaml proposed.yaml"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Review a change set, on AWS or saved in a file
    #[command(
        after_help = "Examples:\n  cfnrisk review --stack app\n  cfnrisk review change-set.json --old deployed.yaml --new proposed.yaml"
    )]
    Review(review::Args),
    /// Create a change set, review it and delete it
    #[command(
        after_help = "Examples:\n  cfnrisk plan --stack app template.yaml --param Size=large\n  cfnrisk plan cdk.out --s3-bucket my-templates"
    )]
    Plan(plan::Args),
    /// Predict the change set from templates, folders or cdk.out assemblies
    #[command(
        after_help = "Examples:\n  cfnrisk diff deployed.yaml proposed.yaml\n  cfnrisk diff --git-base origin/main infra\n  cfnrisk diff --stack app proposed.yaml\n  cfnrisk diff deployed.yaml --if-deleted"
    )]
    Diff(diff::Args),
    /// Say what is one edit away from data loss or an outage
    #[command(
        after_help = "Examples:\n  cfnrisk audit infra\n  cfnrisk audit app.yaml --what-if Database.DBName\n  cfnrisk audit --all-stacks --regions us-east-1,eu-west-1"
    )]
    Audit(audit::Args),
    /// Create or update the one pull-request comment
    #[command(after_help = "Example:\n  cfnrisk comment dev.json prod.json --forge github --repo acme/shop --pr 12")]
    Comment(comment::Args),
    /// Print, or with --write apply, the edits that make an update safe
    #[command(
        after_help = "Examples:\n  cfnrisk fix deployed.yaml proposed.yaml --write\n  cfnrisk fix app.yaml --stack-policy"
    )]
    Fix(fix::Args),
    /// Look up a resource type, a property or a rule
    #[command(after_help = "Examples:\n  cfnrisk explain AWS::RDS::DBInstance DBName\n  cfnrisk explain data-loss")]
    Explain(explain::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  cfnrisk completions bash > ~/.local/share/bash-completion/completions/cfnrisk")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = "Example:\n  cfnrisk man > ~/.local/share/man/man1/cfnrisk.1")]
    Man,
}

/// How a command ended, as its exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine,
    Risk,
    NotAnalyzed,
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Review(args) => args.run().inspect_err(|error| args.common.output.post_failure(error)),
        Command::Plan(args) => args.run().inspect_err(|error| args.common.output.post_failure(error)),
        Command::Diff(args) => args.run().inspect_err(|error| args.common.output.post_failure(error)),
        Command::Audit(args) => args.run().inspect_err(|error| args.common.output.post_failure(error)),
        Command::Comment(args) => args.run(),
        Command::Fix(args) => args.run(),
        Command::Explain(args) => args.run(),
        Command::Completions { shell } => print_generated(|out| {
            clap_complete::generate(shell, &mut Cli::command(), "cfnrisk", out);
            Ok(())
        }),
        Command::Man => print_generated(man_page),
    };
    ExitCode::from(result.unwrap_or_else(|error| {
        output::tell(&format!("error: {error}"));
        Status::NotAnalyzed
    }) as u8)
}

fn print_generated(generate: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Result<Status> {
    let mut text = Vec::new();
    generate(&mut text).map_err(|error| Error::about("cannot write", error))?;
    output::print(&String::from_utf8_lossy(&text)).map(|()| Status::Fine)
}

/// One page that holds every command's options.
fn man_page(out: &mut Vec<u8>) -> std::io::Result<()> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let page = clap_mangen::Man::new(cli.clone());
    [
        page.render_title(out),
        page.render_name_section(out),
        page.render_synopsis_section(out),
        page.render_description_section(out),
    ]
    .into_iter()
    .collect::<std::io::Result<()>>()?;
    for command in cli.get_subcommands() {
        let (page, mut part) = (clap_mangen::Man::new(command.clone()), Vec::new());
        [
            page.render_description_section(&mut part),
            page.render_synopsis_section(&mut part),
            page.render_options_section(&mut part),
        ]
        .into_iter()
        .collect::<std::io::Result<()>>()?;
        out.extend(
            format!(
                ".SH \"CFNRISK {}\"\n{}",
                command.get_name().to_uppercase(),
                String::from_utf8_lossy(&part).replace(".SH ", ".SS ")
            )
            .bytes(),
        );
    }
    Ok(())
}
