//! One module per command, each with its `Args` and a `run`.

mod completions;

use crate::error::Result;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, output: Output) -> Result {
        match self {
            Self::Completions(args) => completions::run(args, output),
        }
    }
}
