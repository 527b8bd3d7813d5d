//! `predict`: apply a model to the rows of a table.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use report::page::Facts;
use report::page::number::{count, percent};
use serde::Serialize;
use surrogate::{
    DamColumns, LEAST_INTERVAL_DAMS, Model, ModelError, OutOfRange, Prediction, Scores,
};
use tables::{Column, Table};

use super::train_surrogate::{dams, scores_table, unit};
use crate::error::{Error, Result};
use crate::output::{Output, Overwrite, warn};

const EXAMPLE: &str = "Example:
  seepwrap predict --input dams.csv --out lengths.csv
  seepwrap predict --input dams.csv --out lengths.csv --model data/surrogate/model.safetensors";

/// The end of the prediction's name, after the target's.
const PREDICTED: &str = "_predicted";
const IN_RANGE: &str = "in_range";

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
    #[command(flatten)]
    overwrite: Overwrite,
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
    /// Of those of the rows that have an interval.
    coverage: Option<f64>,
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
    let inputs = std::iter::once(&args.input).chain(&args.model);
    (args.overwrite.guard(inputs)).file(&args.out, is_prediction)?;
    let loaded = args
        .model
        .as_deref()
        .map(load)
        .transpose()
        .map_err(Error::bad_input)?;
    let model = loaded.as_ref().unwrap_or_else(|| Model::built_in());
    let table = dataset::read(&args.input).map_err(Error::bad_input)?;
    let answers = predict(model, &table)?;
    let is_given =
        |answer: &Prediction| (answer.in_range() || args.extrapolate) && answer.value.is_finite();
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
    let inputs = input_columns(model, &table);
    table
        .with_numbers(inputs)
        .with_numbers([target])
        .with(
            format!("{target}{PREDICTED}"),
            column(|answer| answer.value),
        )
        .with(format!("{target}_low"), column(|answer| answer.low))
        .with(format!("{target}_high"), column(|answer| answer.high))
        .with(
            IN_RANGE,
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
    if args.model.is_some() {
        warn_of_interval(model);
    }
    output.print(&summary)
}

/// Whether this command wrote the file.
fn is_prediction(path: &Path) -> bool {
    dataset::read(path).is_ok_and(|table| {
        table.has(IN_RANGE) && table.names().any(|name| name.ends_with(PREDICTED))
    })
}

fn input_columns(model: &Model, table: &Table) -> Vec<String> {
    let inputs = model.features().iter();
    inputs.map(|name| dams::column_for(table, name)).collect()
}

fn warn_of_interval(model: &Model) {
    let record = model.record();
    match (record.coverage, record.interval_dams) {
        (None, _) => warn(format_args!(
            "the model gives no interval: it was trained on {} dams, and it takes at least \
             {LEAST_INTERVAL_DAMS} to calibrate one",
            record.dams
        )),
        (Some(_), None) => warn(
            "this model's interval was calibrated on rows and not on dams, so it may cover far \
             less than 90%; train the model again",
        ),
        _ => {}
    }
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
    let recalled = dataset::recall_details(table).unwrap_or_else(|cause| {
        warn(format_args!(
            "only the table's own columns are checked for range: {cause}"
        ));
        None
    });
    let table = recalled.as_ref().unwrap_or(table);
    let inputs = input_columns(model, table);
    let complete = table.complete_rows(&inputs).map_err(Error::bad_input)?;
    let mut answers = vec![Prediction::MISSING; table.row_count()];
    for (row, answer) in complete
        .rows
        .into_iter()
        .zip(model.predict(&complete.values))
    {
        answers[row] = answer;
    }
    if model.is_of_dams() {
        let mut columns = DamColumns::default();
        dams::read_into(&mut columns, table, &Vec::from_iter(0..answers.len()))?;
        let unjudged = model.check(&columns, &mut answers);
        if !unjudged.is_empty() {
            warn(format_args!(
                "the model does not record what its dams had in {}, so no row is checked against \
                 that; train it again on data with those columns",
                unjudged.join(", ")
            ));
        }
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
    let with_interval = pairs
        .iter()
        .filter(|(answer, _)| answer.has_interval())
        .count();
    let (predicted, truth): (Vec<_>, Vec<_>) = pairs
        .iter()
        .map(|(answer, truth)| (answer.value, *truth))
        .unzip();
    (!pairs.is_empty()).then(|| Comparison {
        rows: pairs.len(),
        scores: Scores::new(&truth, &predicted),
        coverage: (with_interval > 0).then(|| covered as f64 / with_interval as f64),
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
        if let Some(coverage) = coverage {
            let share = percent(*coverage, 1);
            facts.add(
                "90% interval",
                format!("covers {share} of the input's own {}", self.target),
            );
        }
        let table = scores_table("Rows compared", [(count(*rows), scores)], unit(self.target));
        write!(f, "{facts}\n{table}")
    }
}
