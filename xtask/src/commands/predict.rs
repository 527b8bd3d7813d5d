//! `predict`: apply a model to the rows of a table.

use std::path::PathBuf;

use pipeline::predict::{PredictOptions, holds_predictions, predict, predict_table};
use report::page::number::count;

use crate::Kept;
use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};

const EXAMPLE: &str = "Example:
  seepwrap predict --input dams.csv --out lengths.csv
  seepwrap predict --input dams.csv --out lengths.csv --model data/surrogate/model.safetensors";

/// Predict the wraparound's length, or a model's own target, with a 90% interval, for each row of a table
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A CSV, Parquet or xlsx table with a column for each of the model's inputs
    #[arg(long, value_name = "FILE")]
    input: PathBuf,
    /// Where to write it with the predictions added: Parquet if it ends in .parquet, else CSV
    #[arg(long, value_name = "FILE", required = true)]
    out: Option<PathBuf>,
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
    if let Some(out) = &args.out {
        (args.overwrite.guard(inputs)).file(out, holds_predictions)?;
    }
    let options = PredictOptions {
        model: args.model,
        extrapolate: args.extrapolate,
    };
    let predictions = match output.caller().table() {
        Some(table) => predict_table(table, &options, &output.bar()),
        None => predict(&args.input, &options, &output.bar()),
    };
    let predictions = predictions.map_err(|error| Error::new(error.is_bad_input(), error))?;
    (args.out.iter()).try_for_each(|out| predictions.table.write(out))?;
    let outside = predictions.rows - predictions.in_range;
    if outside > 0 {
        let fate = match args.extrapolate {
            true => "are not to be trusted",
            false => "have no prediction",
        };
        let (outside, rows) = (count(outside), count(predictions.rows));
        output.warn(format_args!(
            "{outside} of {rows} rows are incomplete or out of the model's range, and {fate}"
        ));
    }
    predictions.warnings.iter().for_each(|own| output.warn(own));
    output.print_as(&predictions, report::predictions::text(&predictions))?;
    output.caller().keep(Kept::Table(predictions.table));
    Ok(())
}
