//! Columns of labels, such as load cases or soils, as a model's inputs.

use std::collections::BTreeSet;

use surrogate::Kind;
use tables::{Table, TableError};

/// The value of a label that a model does not know, which is out of any range.
const UNKNOWN: f64 = -1.0;

/// A column as a model of this `kind` takes it.
pub fn values(table: &Table, name: &str, kind: &Kind) -> Result<Vec<Option<f64>>, TableError> {
    let Kind::Choice(labels) = kind else {
        return table.numbers(name);
    };
    let value = |cell: String| position(labels, &cell).map_or(UNKNOWN, |index| index as f64);
    let cells = table.texts(name)?.into_iter();
    Ok(cells.map(|cell| cell.map(value)).collect())
}

/// Where `label` stands among `labels`, in any letter case unless two differ only in that.
pub fn position(labels: &[String], label: &str) -> Option<usize> {
    let (label, lower) = (label.trim(), label.trim().to_lowercase());
    let exact = labels.iter().position(|known| known == label);
    exact.or_else(|| {
        labels
            .iter()
            .position(|known| known.to_lowercase() == lower)
    })
}

/// The different labels, in order.
pub fn distinct(cells: impl Iterator<Item = Option<String>>) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(cells.flatten()))
}
