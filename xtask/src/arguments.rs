//! The options that every command shares.

use std::ffi::OsString;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::Caller;
use crate::commands::Command;
use crate::error::{Error, Result};
use crate::output::Output;

const AFTER_HELP: &str = "\
Example:
  seepwrap init dam --out dam.toml
  seepwrap design dam.toml --out design

Exit status: 0 success, 1 the work failed or a criterion cannot be met, 2 bad input.";

/// Seepage in earth dams: how long a wraparound wall must be.
#[derive(Parser)]
#[command(name = "seepwrap", version, after_help = AFTER_HELP)]
pub struct Invocation {
    #[command(subcommand)]
    command: Command,

    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "General options")]
    pub(crate) json: bool,

    /// Threads to use; results do not depend on it [default: every core]
    #[arg(
        long,
        global = true,
        help_heading = "General options",
        value_name = "N"
    )]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Invocation {
    /// Prints any help or fault, and then exits.
    pub(crate) fn from_terminal(line: impl IntoIterator<Item = OsString>) -> Self {
        Self::parse_from(line)
    }

    /// From a program's arguments, which start with the command's name. As a program is handed
    /// the predictions, it need not say where to write them.
    pub fn from_program(arguments: impl IntoIterator<Item = OsString>) -> Result<Self> {
        let optional = |predict: clap::Command| predict.mut_arg("out", |out| out.required(false));
        let parser = Self::command().mut_subcommand("predict", optional);
        let matches = parser.no_binary_name(true).try_get_matches_from(arguments);
        (matches.and_then(|mut matches| Self::from_arg_matches_mut(&mut matches))).map_err(
            |error| {
                // The paragraphs after the first are on using a terminal.
                let message = error.to_string();
                let fault = message.split("\n\n").next().unwrap_or_default();
                Error::new(true, fault.trim_start_matches("error: "))
            },
        )
    }

    /// How many threads were asked for. Whoever calls [`run`](Self::run) provides them.
    pub fn threads(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }

    /// Does the work, on the current pool of threads.
    pub fn run(self, caller: &Arc<dyn Caller>) -> Result {
        self.command.run(Output(caller))
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::Invocation;

    #[test]
    fn every_command_has_a_summary_and_an_example() {
        Invocation::command().debug_assert();
        for command in Invocation::command().get_subcommands() {
            let name = command.get_name();
            let help = command.clone().render_long_help().to_string();
            assert!(command.get_about().is_some(), "{name} has no summary");
            assert!(help.contains("Example"), "{name} has no example");
        }
    }
}
