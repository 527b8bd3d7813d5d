//! `seepwrap completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Invocation;
use crate::error::Result;
use crate::output::{FileText, Output};

const EXAMPLE: &str = "\
Example:
  seepwrap completions bash > ~/.local/share/bash-completion/completions/seepwrap";

/// Print a script that lets your shell complete commands and options
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args, output: Output) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut Invocation::command(),
        "seepwrap",
        &mut script,
    );
    output.print(&FileText {
        text: &String::from_utf8_lossy(&script),
    })
}
