//! `train-surrogate`: fit a network to a table, assess it, and save both.

pub(super) mod dams;
mod data;
mod figures;
mod inputs;
mod options;
mod report;
mod summary;

use std::path::PathBuf;

use ::report::folder::Writer;
use surrogate::{Scaling, search, search_grid};

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite, note, progress_bar, warn};
use summary::Summary;

pub(super) use summary::{scores_table, unit};

const EXAMPLE: &str = "Example:
  seepwrap train-surrogate
  seepwrap train-surrogate --recipe paper --search --out data/paper-study
  seepwrap train-surrogate --data wells.csv --features depth,k,head --target flow --group site";

const MODEL: &str = "model.safetensors";
const TEST_ROWS: &str = "test-rows.csv";

/// Train and assess a network that predicts the wraparound's length
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// Where to write model.safetensors, report.html and test-rows.csv
    #[arg(long, value_name = "DIR", default_value = "data/surrogate")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Also rank the paper's 42 configurations of architecture, activation and optimiser
    #[arg(long)]
    search: bool,
    #[command(flatten, next_help_heading = "Data")]
    data: data::Source,
    #[command(flatten, next_help_heading = "Training")]
    options: options::Options,
}

pub fn run(args: Args, output: Output) -> Result {
    let guard = args.overwrite.guard(args.data.paths());
    let names = [MODEL, TEST_ROWS, "report.html"];
    let folder = guard.folder(&args.out, Writer::TrainSurrogate, names)?;
    let data = args.data.read()?;
    let training = args.options.training(data.samples.features().len());
    let training = training.map_err(Error::bad_input)?;
    for value in data.left_out.iter().filter(|value| value.is_needed) {
        warn(format_args!(
            "{} varies between the dams but is not among --features, so the model is blind to it",
            value.column
        ));
    }
    if training.recipe.scaling == Scaling::Dimensionless && !data.samples.are_dams() {
        note(
            "The rows are not all dams with the paper's inputs and target (metres, m/s, Rg as a fraction, X \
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
    let mut trained = trained.map_err(Error::bad_input)?;
    trained.model.record_dams(&data.dams);
    let ranking = search(&data.samples, &training, &grid, fitted).map_err(Error::bad_input)?;
    drop(progress);

    tables::write_file(&folder.draft().join(MODEL), trained.model.to_bytes())?;
    data::table_of(&trained.test).write(folder.draft().join(TEST_ROWS))?;
    let summary = Summary::new(&trained, &ranking, &data, args.out.join(MODEL));
    report::build(&summary, &data).write(folder.draft())?;
    folder.publish()?;
    output.print(&summary)
}
