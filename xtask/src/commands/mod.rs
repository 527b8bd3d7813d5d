//! One module per command, each with its `Args` and a `run`.

mod calibrate;
mod completions;
mod design;
mod expand;
mod import;
mod init;
mod pinn;
mod predict;
mod risk;
mod solve;
mod sweep;
mod train_surrogate;
mod verify;

use std::path::PathBuf;

use scenarios::ModelFile;
use scenarios::input::Setting;

use crate::error::{Error, Result};
use crate::output::Output;

/// The option of every command that meshes.
#[derive(Clone, Copy, clap::Args)]
struct Resolution {
    /// Divide every element size by R, from 0.25 to 16
    #[arg(long, value_name = "R", default_value_t = 1.0)]
    #[arg(allow_negative_numbers = true)]
    refine: f64,
}

impl Resolution {
    /// With a progress bar.
    fn options(self, output: Output) -> Result<analysis::Options> {
        analysis::check_refine(self.refine).map_err(Error::bad_input)?;
        Ok(analysis::Options {
            progress: output.bar(),
            ..analysis::Options::refined(self.refine)
        })
    }
}

/// The arguments of every command that reads a dam file or a model file.
#[derive(clap::Args)]
struct Input {
    /// A dam file or a model file
    file: PathBuf,
    /// Use this value in place of the file's, as in zone.core.soil.ks=1e-8; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
}

impl Input {
    fn read(&self, output: Output) -> Result<ModelFile> {
        let settings: std::result::Result<Vec<Setting>, _> =
            self.set.iter().map(|own| own.parse()).collect();
        let read = |settings: Vec<Setting>| match output.caller().document() {
            Some(document) => ModelFile::from_document(&document, &settings),
            None => ModelFile::read(&self.file, &settings),
        };
        settings.and_then(read).map_err(Error::bad_input)
    }
}

#[derive(clap::Subcommand)]
pub enum Command {
    Init(init::Args),
    Import(import::Args),
    Expand(expand::Args),
    Solve(solve::Args),
    Design(design::Args),
    Risk(risk::Args),
    Calibrate(calibrate::Args),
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
            Self::Import(args) => import::run(args, output),
            Self::Expand(args) => expand::run(args, output),
            Self::Solve(args) => solve::run(args, output),
            Self::Design(args) => design::run(args, output),
            Self::Risk(args) => risk::run(args, output),
            Self::Calibrate(args) => calibrate::run(args, output),
            Self::Sweep(args) => sweep::run(args, output),
            Self::TrainSurrogate(args) => train_surrogate::run(args, output),
            Self::Predict(args) => predict::run(args, output),
            Self::Pinn(args) => pinn::run(args, output),
            Self::Verify(args) => verify::run(args, output),
            Self::Completions(args) => completions::run(args, output),
        }
    }
}
