//! `predict`: apply a model to the rows of a table.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use dataset::{Column, Table};
use serde::Serialize;
use surrogate::{Model, ModelError, OutOfRange, Prediction, Scores};

use super::train_surrogate::{scores_table, unit};
use crate::error::{Error, Result};
use crate::output::{Output, warn};
use crate::report::Facts;
use crate::report::number::{count, percent};

const EXAMPLE: &str = "Example:
  seepwrap predict --input dams.csv --out lengths.csv
  seepwrap predict --input dams.csv --out lengths.csv --model data/surrogate/model.safetensors";

/// Predict the wraparound's length, with a 90% interval, for each row of a table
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
}

#[derive(Serialize)]
struct Summary<'a> {
    /// The data that the model was trained on.
    trained_on: &'a str,
    target: &'a str,
    rows: usize,
    in_range: usize,
    /// The number of rows for each reason.
    out_of_range: BTreeMap<String, usize>,
    /// Where the input has the target too.
    comparison: Option<Comparison>,
}

/// The predictions against the input's own target column.
#[derive(Serialize)]
struct Comparison {
    rows: usize,
    #[serde(flatten)]
    scores: Scores,
    coverage: f64,
}

#[derive(Debug, thiserror::Error)]
enum ModelFileError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} {cause}", path.display())]
    Unusable {
        path: PathBuf,
        cause: Box<ModelError>,
    },
}

pub fn run(args: Args, output: Output) -> Result {
    let loaded = args
        .model
        .as_deref()
        .map(load)
        .transpose()
        .map_err(Error::bad_input)?;
    let model = loaded.as_ref().unwrap_or_else(|| Model::built_in());
    let table = Table::read(&args.input).map_err(Error::bad_input)?;
    let answers = predict(model, &table)?;
    let is_given = |answer: &Prediction| {
        (answer.in_range() || args.extrapolate) && (answer.high - answer.low).is_finite()
    };
    let given = || {
        answers
            .iter()
            .map(|answer| is_given(answer).then_some(answer))
    };
    let summary = Summary {
        trained_on: &model.record().dataset,
        target: model.target(),
        rows: answers.len(),
        in_range: answers.iter().filter(|answer| answer.in_range()).count(),
        out_of_range: reasons(model, &answers),
        comparison: table
            .numbers(model.target())
            .ok()
            .and_then(|truth| compare(given(), truth)),
    };

    let column =
        |pick: fn(&Prediction) -> f64| Column::numbers(given().map(|answer| answer.map(pick)));
    let target = model.target();
    table
        .with(format!("{target}_predicted"), column(|answer| answer.value))
        .with(format!("{target}_low"), column(|answer| answer.low))
        .with(format!("{target}_high"), column(|answer| answer.high))
        .with(
            "in_range",
            Column::flags(answers.iter().map(Prediction::in_range)),
        )
        .write(&args.out)?;
    if summary.in_range < summary.rows {
        let fate = if args.extrapolate {
            "are not to be trusted"
        } else {
            "have no prediction"
        };
        let (outside, rows) = (count(summary.rows - summary.in_range), count(summary.rows));
        warn(format_args!(
            "{outside} of {rows} rows are incomplete or out of the model's range, and {fate}"
        ));
    }
    output.print(&summary)
}

fn load(path: &Path) -> std::result::Result<Model, ModelFileError> {
    let path = path.to_owned();
    match std::fs::read(&path) {
        Ok(bytes) => Model::from_bytes(&bytes).map_err(|cause| ModelFileError::Unusable {
            path,
            cause: cause.into(),
        }),
        Err(cause) => Err(ModelFileError::Unreadable { path, cause }),
    }
}

/// An answer for each row, complete or not.
fn predict(model: &Model, table: &Table) -> Result<Vec<Prediction>> {
    let complete = table
        .complete_rows(model.features())
        .map_err(Error::bad_input)?;
    let mut answers = vec![Prediction::MISSING; table.row_count()];
    for (row, answer) in complete
        .rows
        .into_iter()
        .zip(model.predict(&complete.values))
    {
        answers[row] = answer;
    }
    Ok(answers)
}

fn reasons(model: &Model, answers: &[Prediction]) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::<OutOfRange, usize>::new();
    for reason in answers.iter().filter_map(|answer| answer.out_of_range) {
        *counts.entry(reason).or_default() += 1;
    }
    counts
        .into_iter()
        .map(|(reason, rows)| (model.explain(reason), rows))
        .collect()
}

fn compare<'a>(
    answers: impl Iterator<Item = Option<&'a Prediction>>,
    truth: Vec<Option<f64>>,
) -> Option<Comparison> {
    let pairs: Vec<_> = answers
        .zip(truth)
        .filter_map(|(answer, truth)| answer.zip(truth))
        .collect();
    let covered = pairs
        .iter()
        .filter(|(answer, truth)| answer.covers(*truth))
        .count();
    let (predicted, truth): (Vec<_>, Vec<_>) = pairs
        .iter()
        .map(|(answer, truth)| (answer.value, *truth))
        .unzip();
    (!pairs.is_empty()).then(|| Comparison {
        rows: pairs.len(),
        scores: Scores::new(&truth, &predicted),
        coverage: covered as f64 / pairs.len() as f64,
    })
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut facts = Facts::new();
        facts
            .add("Model trained on", self.trained_on)
            .add("Rows", count(self.rows))
            .add("In range", count(self.in_range));
        for (reason, rows) in &self.out_of_range {
            facts.add("Not in range", format!("{}: {reason}", count(*rows)));
        }
        let Some(Comparison {
            rows,
            scores,
            coverage,
        }) = &self.comparison
        else {
            return facts.fmt(f);
        };
        facts.add(
            "90% interval",
            format!(
                "covers {} of the input's own {}",
                percent(*coverage, 1),
                self.target
            ),
        );
        let table = scores_table("Rows compared", [(count(*rows), scores)], unit(self.target));
        write!(f, "{facts}\n{table}")
    }
}
