//! `train-surrogate`: fit a network to a table, assess it, and save both.

mod data;
mod figures;
mod options;
mod report;
mod summary;

use std::path::PathBuf;

use surrogate::{Scaling, search, search_grid};

use crate::error::{Error, Result};
use crate::output::{Output, note, progress_bar};
use summary::Summary;

pub(super) use summary::{scores_table, unit};

const EXAMPLE: &str = "Example:
  seepwrap train-surrogate
  seepwrap train-surrogate --recipe paper --search --out data/paper-study
  seepwrap train-surrogate --data wells.csv --features depth,k,head --target flow --group site";

/// Train and assess a network that predicts the wraparound's length
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// Where to write model.safetensors, report.html and test-rows.csv
    #[arg(long, value_name = "DIR", default_value = "data/surrogate")]
    out: PathBuf,
    /// Also rank the paper's 42 configurations of architecture, activation and optimiser
    #[arg(long)]
    search: bool,
    #[command(flatten, next_help_heading = "Data")]
    data: data::Source,
    #[command(flatten, next_help_heading = "Training")]
    options: options::Options,
}

pub fn run(args: Args, output: Output) -> Result {
    let training = args.options.training();
    let data = args.data.read()?;
    if training.recipe.scaling == Scaling::Dimensionless && !data.samples.are_dams() {
        note(
            "The rows are not all dams in the paper's 15 inputs (metres, m/s, Rg as a fraction, X \
             from the upstream toe), so the columns are standardised and not made dimensionless.",
        );
    }
    let grid = match args.search {
        true => search_grid(args.options.search_iterations(), training.recipe.seed),
        false => Vec::new(),
    };
    let progress = progress_bar("Fitting networks", training.fit_count() + grid.len());
    let fitted = || progress.inc(1);
    let trained = training.run(&data.samples, &data.description, fitted);
    let trained = trained.map_err(Error::bad_input)?;
    let ranking = search(&data.samples, &training, &grid, fitted).map_err(Error::bad_input)?;
    drop(progress);

    let model_path = args.out.join("model.safetensors");
    dataset::write_file(&model_path, trained.model.to_bytes())?;
    data::table_of(&trained.test).write(args.out.join("test-rows.csv"))?;
    let summary = Summary::new(&trained, &ranking, data.dropped, model_path);
    report::build(&summary, &data).write(&args.out)?;
    output.print(&summary)
}
