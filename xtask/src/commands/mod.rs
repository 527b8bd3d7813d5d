//! One module per command, each with its `Args` and a `run`.

mod completions;
mod design;
mod init;
mod pinn;
mod predict;
mod solve;
mod sweep;
mod train_surrogate;
mod verify;

use crate::error::Result;
use crate::output::Output;

/// The option of every command that meshes.
#[derive(Clone, Copy, clap::Args)]
struct Resolution {
    /// Divide every element size by R, from 0.25 to 16 (for `design`, up to 3)
    #[arg(long, value_name = "R", default_value_t = 1.0)]
    #[arg(allow_negative_numbers = true)]
    refine: f64,
}

#[derive(clap::Subcommand)]
pub enum Command {
    Init(init::Args),
    Solve(solve::Args),
    Design(design::Args),
    Sweep(sweep::Args),
    TrainSurrogate(train_surrogate::Args),
    Predict(predict::Args),
    Pinn(pinn::Args),
    Verify(verify::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, output: Output) -> Result {
        match self {
            Self::Init(args) => init::run(args, output),
            Self::Solve(args) => solve::run(args, output),
            Self::Design(args) => design::run(args, output),
            Self::Sweep(args) => sweep::run(args, output),
            Self::TrainSurrogate(args) => train_surrogate::run(args, output),
            Self::Predict(args) => predict::run(args, output),
            Self::Pinn(args) => pinn::run(args, output),
            Self::Verify(args) => verify::run(args, output),
            Self::Completions(args) => completions::run(args, output),
        }
    }
}
