//! The options that every command shares.

use clap::Parser;

use crate::commands::Command;
use crate::error::{Error, Result};
use crate::output::Output;

const AFTER_HELP: &str = "\
Example:
  seepwrap init dam > dam.toml
  seepwrap design dam.toml --out design

Exit status: 0 success, 1 the work failed or a criterion cannot be met, 2 bad input.";

/// Seepage in earth dams: how long a wraparound wall must be.
#[derive(Parser)]
#[command(name = "seepwrap", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "General options")]
    json: bool,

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

impl Cli {
    pub fn run(self) -> Result {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.into())
                .build_global()
                .map_err(Error::failed)?;
        }
        self.command.run(Output { json: self.json })
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::Cli;

    #[test]
    fn every_command_has_a_summary_and_an_example() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let name = command.get_name();
            let help = command.clone().render_long_help().to_string();
            assert!(command.get_about().is_some(), "{name} has no summary");
            assert!(help.contains("Example"), "{name} has no example");
        }
    }
}
