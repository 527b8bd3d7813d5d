//! One module per command, each with its `Args` and a `run`.

mod completions;
mod init;
mod solve;
pub mod sweep;
mod verify;

use crate::error::Result;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    Solve(solve::Args),
    Verify(verify::Args),
    Sweep(sweep::Args),
    Init(init::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, output: Output) -> Result {
        match self {
            Self::Solve(args) => solve::run(args, output),
            Self::Verify(args) => verify::run(args, output),
            Self::Sweep(args) => sweep::run(args, output),
            Self::Init(args) => init::run(args, output),
            Self::Completions(args) => completions::run(args, output),
        }
    }
}
