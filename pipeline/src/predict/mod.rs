//! Applying a model to the rows of a table.
//!
//! ```
//! use pipeline::predict::{PredictOptions, predict};
//! use progress::Progress;
//! # let folder = tempfile::tempdir()?;
//!
//! let input = folder.path().join("dams.csv");
//! std::fs::write(&input, "\
//! km,H,im,ij,Bc,zs,Wa,Lt,E,kf,T,X,Y,Z,Rg
//! 8.25e-5,30,2.5,2,10,26,2,25,1,1e-3,0,93.3,0,0,0.8
//! 8.25e-5,300,2.5,2,10,26,2,25,1,1e-3,0,93.3,0,0,0.8")?;
//!
//! let predictions = predict(&input, &PredictOptions::default(), &Progress::NONE)?;
//! assert!(predictions.warnings.is_empty());
//! assert_eq!((predictions.rows, predictions.in_range), (2, 1));
//!
//! // The second dam is far higher than any that the model has seen.
//! let lengths = predictions.table.numbers("La_predicted")?;
//! assert!(lengths[0].is_some() && lengths[1].is_none());
//! predictions.table.write(folder.path().join("lengths.csv"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod comparison;
mod study;
mod warning;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use progress::{Cancelled, Progress, Tally};
use serde::Serialize;
use surrogate::{CUTOFF_DEPTH, DamColumns, Kind, ModelError, OutOfRange, Prediction, Predictor};
use tables::{Column, Table, TableError};

pub use comparison::Agreement;
pub use warning::PredictWarning;

use crate::dams;

/// The end of the prediction's name, after the target's.
const PREDICTED: &str = "_predicted";
const IN_RANGE: &str = "in_range";

/// The rows between two chances to cancel.
const BATCH_ROWS: usize = 1 << 18;

/// Which model to apply, and how far.
#[derive(Clone, Debug, Default)]
pub struct PredictOptions {
    /// A trained model's file, in place of the built-in model.
    pub model: Option<PathBuf>,
    /// Whether rows out of the model's range get values too. They can be far wrong.
    pub extrapolate: bool,
}

/// A table with its predictions.
#[derive(Debug, Serialize)]
pub struct Predictions {
    /// The input, with columns for the value, the ends of its interval, and whether it is in range.
    #[serde(skip)]
    pub table: Table,
    /// The data that the model was trained on.
    pub trained_on: String,
    /// The name of what is predicted.
    pub target: String,
    /// All the rows.
    pub rows: usize,
    /// Those that are complete, and like the model's own.
    pub in_range: usize,
    /// The number of the others, for each reason.
    pub out_of_range: BTreeMap<String, usize>,
    /// Where the input has the target too.
    pub comparison: Option<Agreement>,
    /// Reasons to trust even the rows in range less.
    #[serde(skip)]
    pub warnings: Vec<PredictWarning>,
}

/// Why a table has no predictions.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum PredictError {
    #[error("cannot read {}: {cause}", path.display())]
    UnreadableModel { path: PathBuf, cause: io::Error },
    #[error("{} {cause}", path.display())]
    UnusableModel {
        path: PathBuf,
        cause: Box<ModelError>,
    },
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl PredictError {
    /// Whether the table or the model's file is at fault.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Cancelled(_))
    }
}

/// Predicts for each row of a CSV or Parquet table that has a column for each of the model's inputs.
pub fn predict(
    input: &Path,
    options: &PredictOptions,
    progress: &Progress,
) -> Result<Predictions, PredictError> {
    predict_table(dataset::read(input)?, options, progress)
}

/// The same for a table in memory.
pub fn predict_table(
    table: Table,
    options: &PredictOptions,
    progress: &Progress,
) -> Result<Predictions, PredictError> {
    let loaded = options.model.as_deref().map(load).transpose()?;
    let model = loaded.as_ref().unwrap_or_else(|| Predictor::built_in());
    let mut warnings = Vec::new();
    let answers = answers(model, &table, &mut warnings, progress)?;
    warnings.extend(PredictWarning::of_interval(model.record()));

    let is_given = |answer: &&Prediction| {
        (answer.in_range() || options.extrapolate) && answer.value.is_finite()
    };
    let given = || answers.iter().map(|answer| Some(answer).filter(is_given));
    let column =
        |pick: fn(&Prediction) -> f64| Column::numbers(given().map(|answer| answer.map(pick)));
    let is_number = |&(index, _): &(usize, _)| !matches!(model.kind(index), Kind::Choice(_));
    let inputs = input_columns(model, &table)
        .into_iter()
        .enumerate()
        .filter(is_number);
    let (target, inputs) = (model.target(), Vec::from_iter(inputs.map(|(_, name)| name)));
    let truth = table.numbers(target).ok();
    let table = table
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
        );
    Ok(Predictions {
        table,
        trained_on: model.record().dataset.clone(),
        target: target.into(),
        rows: answers.len(),
        in_range: answers.iter().filter(|answer| answer.in_range()).count(),
        out_of_range: reasons(model, &answers),
        comparison: truth.and_then(|truth| comparison::compare(given(), truth)),
        warnings,
    })
}

/// Whether a file has the columns that [`predict`] adds.
pub fn holds_predictions(path: &Path) -> bool {
    tables::column_names(path).is_ok_and(|names| {
        names.iter().any(|name| name.eq_ignore_ascii_case(IN_RANGE))
            && names.iter().any(|name| name.ends_with(PREDICTED))
    })
}

fn input_columns(model: &Predictor, table: &Table) -> Vec<String> {
    let inputs = model.features().iter();
    inputs.map(|name| dams::column_for(table, name)).collect()
}

fn load(path: &Path) -> Result<Predictor, PredictError> {
    let path = path.to_owned();
    match std::fs::read(&path) {
        Ok(bytes) => Predictor::from_bytes(&bytes).map_err(|cause| PredictError::UnusableModel {
            path,
            cause: cause.into(),
        }),
        Err(cause) => Err(PredictError::UnreadableModel { path, cause }),
    }
}

/// An answer for each row, complete or not.
fn answers(
    model: &Predictor,
    table: &Table,
    warnings: &mut Vec<PredictWarning>,
    progress: &Progress,
) -> Result<Vec<Prediction>, PredictError> {
    let recalled = dataset::recall_details(table).unwrap_or_else(|cause| {
        warnings.push(PredictWarning::NoDetails(cause));
        None
    });
    let table = recalled.as_ref().unwrap_or(table);
    let inputs = input_columns(model, table);
    let complete = match study::with_choices(model, table)? {
        Some(numbers) => numbers.complete_rows(&inputs)?,
        None => table.complete_rows(&inputs)?,
    };
    let mut answers = vec![Prediction::MISSING; table.row_count()];
    let mut columns = DamColumns::default();
    if model.is_of_dams() {
        dams::read_into(&mut columns, table, &Vec::from_iter(0..answers.len()))?;
    }
    let depths = columns.numbers(CUTOFF_DEPTH);
    let depth = |&row: &usize| depths.map_or(f64::NAN, |depths| depths[row]);
    let predicted = Tally::start(progress, "Rows", complete.rows.len())?;
    let batches = complete.values.chunks(BATCH_ROWS * inputs.len());
    for (rows, values) in complete.rows.chunks(BATCH_ROWS).zip(batches) {
        let depths = Vec::from_iter(rows.iter().map(depth));
        for (&row, answer) in rows.iter().zip(model.predict_with_depths(values, &depths)) {
            answers[row] = answer;
        }
        predicted.add(rows.len())?;
    }
    let unjudged = model.check(&columns, &mut answers);
    if !unjudged.is_empty() {
        warnings.push(PredictWarning::Unjudged(unjudged));
    }
    study::check(model, table, &mut answers, warnings)?;
    Ok(answers)
}

fn reasons(model: &Predictor, answers: &[Prediction]) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::<OutOfRange, usize>::new();
    for reason in answers.iter().filter_map(|answer| answer.out_of_range) {
        *counts.entry(reason).or_default() += 1;
    }
    counts
        .into_iter()
        .map(|(reason, rows)| (model.explain(reason), rows))
        .collect()
}
