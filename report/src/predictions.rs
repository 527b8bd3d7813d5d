//! What became of a table's rows under a model.

use pipeline::predict::{Agreement, Predictions};

use crate::page::Facts;
use crate::page::number::{count, percent};
use crate::surrogate::{scores_table, unit};

/// How many rows are in range, and how well they agree with any values that the table had.
pub fn text(predictions: &Predictions) -> String {
    let mut facts = Facts::new();
    facts
        .add("Model trained on", &predictions.trained_on)
        .add("Rows", count(predictions.rows))
        .add("In range", count(predictions.in_range));
    for (reason, rows) in &predictions.out_of_range {
        facts.add("Not in range", format!("{}: {reason}", count(*rows)));
    }
    let Some(Agreement {
        rows,
        scores,
        coverage,
    }) = &predictions.comparison
    else {
        return facts.to_string();
    };
    if let Some(coverage) = coverage {
        let share = percent(*coverage, 1);
        facts.add(
            "90% interval",
            format!("covers {share} of the input's own {}", predictions.target),
        );
    }
    let table = scores_table(
        "Rows compared",
        [(count(*rows), scores)],
        unit(&predictions.target),
    );
    format!("{facts}\n{table}")
}
