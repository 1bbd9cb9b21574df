//! `cfnrisk completions` and `cfnrisk man`.

use std::io;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::cli::console::print;
use crate::cli::{Cli, Status};
use crate::words::{Error, ErrorKind, Result};

pub(in crate::cli) fn completions(shell: Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "cfnrisk", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Fine)
}

pub(in crate::cli) fn man_page() -> Result<Status> {
    print(&whole_page().map_err(|cause| Error::about(ErrorKind::Io, "cannot write", cause))?)?;
    Ok(Status::Fine)
}

/// One page that holds every command's options.
fn whole_page() -> io::Result<String> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();

    let man = Man::new(cli.clone());
    let mut head = Vec::new();
    man.render_title(&mut head)?;
    man.render_name_section(&mut head)?;
    man.render_synopsis_section(&mut head)?;
    man.render_description_section(&mut head)?;

    let mut page = String::from_utf8_lossy(&head).into_owned();
    for command in cli.get_subcommands() {
        page += &section_of(command)?;
    }
    Ok(page)
}

fn section_of(command: &clap::Command) -> io::Result<String> {
    let man = Man::new(command.clone());
    let mut parts = Vec::new();
    man.render_description_section(&mut parts)?;
    man.render_synopsis_section(&mut parts)?;
    man.render_options_section(&mut parts)?;

    let subsections = String::from_utf8_lossy(&parts).replace(".SH ", ".SS ");
    Ok(format!(
        ".SH \"CFNRISK {}\"\n{subsections}",
        command.get_name().to_uppercase()
    ))
}
