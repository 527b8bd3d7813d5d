//! Predictions against a table's own target column.

use serde::Serialize;
use surrogate::{Prediction, Scores};

/// How well the predictions agree with the table's own target column.
#[derive(Debug, Serialize)]
pub struct Agreement {
    /// The rows that have both.
    pub rows: usize,
    /// On those rows.
    #[serde(flatten)]
    pub scores: Scores,
    /// The share of their intervals that hold the table's value, if they have any.
    pub coverage: Option<f64>,
}

pub(super) fn compare<'a>(
    answers: impl Iterator<Item = Option<&'a Prediction>>,
    truth: Vec<Option<f64>>,
) -> Option<Agreement> {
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
    (!pairs.is_empty()).then(|| Agreement {
        rows: pairs.len(),
        scores: Scores::new(&truth, &predicted),
        coverage: (with_interval > 0).then(|| covered as f64 / with_interval as f64),
    })
}
