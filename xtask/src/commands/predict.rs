//! `predict`: apply a model to the rows of a table.

use std::path::PathBuf;

use pipeline::predict::{PredictOptions, holds_predictions, predict};
use report::page::number::count;

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite, progress, warn};

const EXAMPLE: &str = "Example:
  seepwrap predict --input dams.csv --out lengths.csv
  seepwrap predict --input dams.csv --out lengths.csv --model data/surrogate/model.safetensors";

/// Predict the wraparound's length, or a model's own target, with a 90% interval, for each row of a table
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A CSV or Parquet table with a column for each of the model's inputs
    #[arg(long, value_name = "FILE")]
    input: PathBuf,
    /// Where to write it with the predictions added: Parquet if it ends in .parquet, else CSV
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A model.safetensors from train-surrogate [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Give values for rows out of the model's range too. They can be far wrong
    #[arg(long)]
    extrapolate: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(args: Args, output: Output) -> Result {
    let inputs = std::iter::once(&args.input).chain(&args.model);
    (args.overwrite.guard(inputs)).file(&args.out, holds_predictions)?;
    let options = PredictOptions {
        model: args.model,
        extrapolate: args.extrapolate,
    };
    let predictions = predict(&args.input, &options, &progress::bar())
        .map_err(|error| Error::new(error.is_bad_input(), error))?;
    predictions.table.write(&args.out)?;
    let outside = predictions.rows - predictions.in_range;
    if outside > 0 {
        let fate = match args.extrapolate {
            true => "are not to be trusted",
            false => "have no prediction",
        };
        let (outside, rows) = (count(outside), count(predictions.rows));
        warn(format_args!(
            "{outside} of {rows} rows are incomplete or out of the model's range, and {fate}"
        ));
    }
    predictions.warnings.iter().for_each(warn);
    output.print_as(&predictions, report::predictions::text(&predictions))
}
