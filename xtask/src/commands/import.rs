//! `seepwrap import`.

use std::path::PathBuf;

use scenarios::import::{DrawingUnit, Import, ImportError, ImportFault, ImportOptions};

use crate::error::{Error, Result};
use crate::output::{FileText, Output};

const EXAMPLE: &str = "\
Examples:
  seepwrap import section.dxf > model.toml
  seepwrap import section.dxf --unit ft --skip piezometers > model.toml";

/// Print a model file with a zone for each closed outline of a DXF drawing
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A section, with x across and y up, and each soil on a layer of its own
    file: PathBuf,
    /// The drawing's unit, if it states none or the wrong one: m, cm, mm, ft or in
    #[arg(long, alias = "units", value_name = "UNIT")]
    unit: Option<DrawingUnit>,
    /// Read only this layer; may be repeated
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// Leave out this layer; may be repeated
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
}

pub fn run(args: Args, output: Output) -> Result {
    let options = ImportOptions {
        unit: args.unit,
        layers: args.layer,
        skipped: args.skip,
    };
    let import = Import::read(&args.file, &options).map_err(explain)?;
    import.warnings.iter().for_each(|own| output.warn(own));
    output.print(&FileText { text: &import.text })
}

fn explain(error: ImportError) -> Error {
    let advice = match error.fault {
        ImportFault::DoubtfulUnit { .. } => "give its unit with --unit: m, cm, mm, ft or in",
        ImportFault::Gap { .. } => "if the layer holds no soil, leave it out with --skip",
        ImportFault::TooIntricate => "--layer picks them",
        _ => return Error::bad_input(error),
    };
    Error::bad_input(error).advise(advice)
}
