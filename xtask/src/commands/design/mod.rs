//! `seepwrap design`.

mod charts;
mod outcome;
mod report;

use std::path::PathBuf;

use ::report::folder::Writer;
use pipeline::estimate::Surrogate;
use scenarios::dam::DamFile;
use scenarios::design::{Design, DesignError};
use scenarios::input::Document;

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};
use outcome::Outcome;

const EXAMPLE: &str = "\
Example:
  seepwrap init dam > dam.toml
  seepwrap design dam.toml --out design";

/// Find the shortest wraparound that meets a dam file's criteria
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A dam file with criteria and a wraparound width
    dam: PathBuf,
    #[command(flatten)]
    resolution: super::Resolution,
    /// Write report.html to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(Debug, thiserror::Error)]
#[error("the criteria cannot be met")]
struct NotEnough;

pub fn run(args: Args, output: Output) -> Result {
    let document = Document::read(&args.dam).map_err(Error::bad_input)?;
    let file = DamFile::from_document(&document).map_err(Error::bad_input)?;
    let guard = args.overwrite.guard([&args.dam]);
    let claim = |out| guard.folder(out, Writer::Design, ["report.html"]);
    let folder = args.out.as_deref().map(claim).transpose()?;
    let surrogate = Surrogate::built_in();
    let proposal = surrogate.propose(&file.load_cases);
    let proposed = proposal.as_ref().ok().map(|prediction| prediction.value);
    let design =
        Design::find(&file, args.resolution.refine, proposed).map_err(|error| match error {
            DesignError::Refine(_) => Error::bad_input(error),
            _ if error.is_bad_input() => Error::bad_input(document.place().error(error)),
            _ => Error::failed(error),
        })?;
    let outcome = Outcome {
        design: &design,
        proposal: &proposal,
    };
    output.print(&outcome)?;
    if let Some(folder) = folder {
        report::build(&document, &file, &outcome, &surrogate).write(folder.draft())?;
        folder.publish()?;
    }
    if design.is_enough {
        Ok(())
    } else {
        Err(Error::failed(NotEnough))
    }
}
