//! `seepwrap design`.

use std::path::PathBuf;

use analysis::design::LENGTHS;
use analysis::risk::{RiskError, SAMPLING};
use report::folder::Writer;
use scenarios::input::Dimension;

use super::risk::{Draws, placed};
use crate::Kept;
use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};

const EXAMPLE: &str = "\
Examples:
  seepwrap init dam --out dam.toml
  seepwrap design dam.toml --out design
  seepwrap design dam.toml --set criteria.creep_ratio=12
  seepwrap design dam.toml --probability 0.05";

const REFINE: &str =
    "Divide every element size by R, from 0.25 to 3. A mesh twice as fine must fit too";

/// Find the shortest wraparound that meets the criteria of a dam file or a model file
#[derive(clap::Args)]
#[command(after_help = EXAMPLE, mut_group("Draws", |draws| draws.requires("probability")))]
#[command(mut_arg("refine", |refine| refine.help(REFINE)))]
pub struct Args {
    #[command(flatten)]
    input: super::Input,
    /// Allow this probability of missing a criterion, given the values in `[uncertain]`: 0.05 or 5%. The next three options need it
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| Dimension::Ratio.parse(text))]
    probability: Option<f64>,
    #[command(flatten)]
    draws: Draws,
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
    let file = args.input.read(output)?;
    let guard = args.overwrite.guard(args.draws.input_files(&file));
    let claim = |out| guard.folder(out, Writer::Design, report::design::file_names(&file));
    let folder = args.out.as_deref().map(claim).transpose()?;
    // The search has a narrower range of refinements than other commands, and says so itself.
    let options = analysis::Options {
        progress: output.unseen(),
        ..analysis::Options::refined(args.resolution.refine)
    };
    let counting = |task| analysis::Options {
        progress: output.counter(task),
        ..options.clone()
    };
    let outcome = match args.probability {
        None => pipeline::design::design(&file, &counting(LENGTHS)).map_err(RiskError::from),
        Some(allowed) => {
            let sampling = args
                .draws
                .sampling(&file, &options, folder.is_some(), output)?;
            pipeline::design::design_within(&file, allowed, &sampling, &counting(SAMPLING))
        }
    };
    let outcome = outcome.map_err(|error| placed(error, &file))?;
    output.print_as(&outcome, report::design::Text(&outcome))?;
    if let Some(folder) = folder {
        let report = report::design::record(&file, &outcome, &options, &folder)?;
        args.draws.identified(report).write(folder.draft())?;
        folder.publish()?;
    }
    let design = outcome.design;
    output
        .caller()
        .keep(Kept::Flow(file.into(), design.solution.into()));
    design
        .is_enough
        .then_some(())
        .ok_or(Error::unmet(NotEnough))
}
