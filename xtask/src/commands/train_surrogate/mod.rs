//! `train-surrogate`: fit a network to a table, assess it, and save both.

mod options;

use std::path::{Path, PathBuf};

use analysis::SOLVER_VERSION;
use pipeline::sweep::DEFAULT_DATASET;
use pipeline::train::{DataError, DataEvent, DataOptions, TrainOptions, train};

use super::sweep;
use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};

const EXAMPLE: &str = "Example:
  seepwrap train-surrogate
  seepwrap train-surrogate --data site.parquet --target contact_gradient
  seepwrap train-surrogate --recipe paper --search --out data/paper-study
  seepwrap train-surrogate --data wells.csv --features depth,k,head --target flow --group site";

/// Train and assess a network that predicts the wraparound's length, or any result of a study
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
    source: Source,
    #[command(flatten, next_help_heading = "Training")]
    options: options::Options,
}

#[derive(clap::Args)]
struct Source {
    /// A Parquet, CSV or xlsx table; repeat it to pool several [default: data/paper.parquet, swept if absent]
    #[arg(long, value_name = "FILE")]
    data: Vec<PathBuf>,
    /// The input columns, separated by commas [default: the paths that the study varies, or the paper's 15 and any other value that varies]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', num_args = 1..)]
    features: Vec<String>,
    /// The column to predict [default: La, the wraparound's length in a family of dams]
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// Learn only this load case of a study with a base [default: all of them]
    #[arg(long, value_name = "NAME")]
    load_case: Option<String>,
    /// The column that names each row's dam [default: dam_id, or else the dam's inputs]
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
}

pub fn run(args: Args, output: Output) -> Result {
    let source = DataOptions {
        tables: args.source.data,
        features: args.source.features,
        target: args.source.target,
        load_case: args.source.load_case,
        group: args.source.group,
    };
    let folder = report::surrogate::claim(&args.overwrite.guard(source.paths()), &args.out)?;
    let data = source.read(&output.bar(), |event| announce(event, output))?;
    let training = args.options.training(data.samples.network_inputs());
    let training = training.map_err(Error::bad_input)?;
    for value in data.left_out.iter().filter(|value| value.is_needed) {
        output.warn(format_args!(
            "{} varies between the dams but is not among --features, so the model is blind to it",
            value.column
        ));
    }
    if training.scaling_for(&data.samples) != training.recipe.scaling && !data.is_of_one_file {
        output.note(
            "The rows are not all dams with the paper's inputs and target (metres, m/s, Rg as a fraction, X \
             from the upstream toe), so the columns are standardised and not made dimensionless.",
        );
    }
    let options = TrainOptions {
        training,
        search_iterations: args.search.then(|| args.options.search_iterations()),
    };
    let assessment = train(data, &options, &output.bar())
        .map_err(|error| Error::new(error.is_bad_input(), error))?;
    output.print(&report::surrogate::save(&assessment, folder)?)
}

fn announce(event: DataEvent<'_>, output: Output) {
    match event {
        DataEvent::Absent => output.note(format_args!(
            "There is no dataset at {DEFAULT_DATASET}, so the sweep runs first."
        )),
        DataEvent::Sweep(event) => sweep::announce(event, Path::new(DEFAULT_DATASET), output),
        DataEvent::Swept(outcome) => output.note(report::sweep::facts(outcome)),
        DataEvent::OtherSolver { path, version } => output.warn(format_args!(
            "{} was made by solver version {version}, whose results differ from those of \
             this one, version {SOLVER_VERSION}",
            path.display()
        )),
    }
}

impl From<DataError> for Error {
    fn from(error: DataError) -> Self {
        let message = match error {
            DataError::Sweep(error) => return error.into(),
            DataError::GroupAcrossFiles => {
                "--group needs a single --data file; without it, rows are grouped by the dam's inputs".into()
            }
            DataError::NoTarget(ref results) => format!("name the result to learn with --target, from {results}"),
            DataError::NoCompleteRow { .. } => format!("{error}, or choose other --features"),
            DataError::NoDetails { .. } | DataError::UnusableValue { .. } => {
                format!("{error} with --features")
            }
            DataError::OtherSolver { .. } => format!(
                "{error}; replace it with `seepwrap sweep --force`, \
                 or train on it anyway with --data {DEFAULT_DATASET}"
            ),
            _ => error.to_string(),
        };
        Self::new(error.is_bad_input(), message)
    }
}
