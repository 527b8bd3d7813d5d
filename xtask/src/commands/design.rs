//! `seepwrap design`.

use std::path::PathBuf;

use analysis::design::{DesignError, LENGTHS};
use report::folder::Writer;

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite, progress};

const EXAMPLE: &str = "\
Examples:
  seepwrap init dam > dam.toml
  seepwrap design dam.toml --out design
  seepwrap design dam.toml --set criteria.creep_ratio=12";

/// Find the shortest wraparound that meets the criteria of a dam file or a model file
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    #[command(flatten)]
    input: super::Input,
    #[command(flatten)]
    resolution: super::Resolution,
    /// Write report.html, section.dxf and the pore pressures to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(Debug, thiserror::Error)]
#[error("the criteria cannot be met")]
struct NotEnough;

pub fn run(args: Args, output: Output) -> Result {
    let file = args.input.read()?;
    let guard = args.overwrite.guard(report::solution::input_files(&file));
    let claim = |out| guard.folder(out, Writer::Design, report::design::file_names(&file));
    let folder = args.out.as_deref().map(claim).transpose()?;
    // The search has a narrower range of refinements than other commands, and says so itself.
    let options = analysis::Options::refined(args.resolution.refine);
    let outcome = {
        let mut options = options.clone();
        options.progress = progress::counter(LENGTHS);
        pipeline::design::design(&file, &options)
    };
    let outcome = outcome.map_err(|error| match error {
        DesignError::Refine(_) => Error::bad_input(error),
        _ if error.is_bad_input() => Error::bad_input(file.document().place().error(error)),
        _ => Error::failed(error),
    })?;
    output.print_as(&outcome, report::design::Text(&outcome))?;
    if let Some(folder) = folder {
        report::design::record(&file, &outcome, &options, &folder)?.write(folder.draft())?;
        folder.publish()?;
    }
    (outcome.design.is_enough.then_some(())).ok_or(Error::failed(NotEnough))
}
