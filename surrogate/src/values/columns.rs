//! The columns of a table that describe its dams.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::seen::Cell;
use super::{DAM_VALUES, DamValue, Nature};
use crate::dam::{DAM_INPUTS, FEATURES};

/// One column's cells.
#[derive(Clone, Debug, PartialEq)]
pub enum Cells {
    /// NaN where a cell is empty.
    Numbers(Vec<f64>),
    /// Empty where a cell is.
    Labels(Vec<String>),
}

/// Those of the [`DAM_VALUES`] that a table has.
#[derive(Clone, Debug, Default)]
pub struct DamColumns {
    rows: usize,
    columns: BTreeMap<&'static str, Cells>,
}

impl DamColumns {
    /// Adds `rows` rows. `read` gives their cells for each value, if it has them.
    ///
    /// # Panics
    /// Unless it gives `rows` cells, which are labels just where the value [is one](DamValue::is_label).
    pub fn extend<E>(
        &mut self,
        rows: usize,
        mut read: impl FnMut(&DamValue) -> Result<Option<Cells>, E>,
    ) -> Result<(), E> {
        let (before, after) = (self.rows, self.rows + rows);
        for value in DAM_VALUES {
            if let Some(cells) = read(value)? {
                let column = self.columns.entry(value.name);
                let column = column.or_insert_with(|| match value.is_label() {
                    true => Cells::Labels(vec![String::new(); before]),
                    false => Cells::Numbers(vec![f64::NAN; before]),
                });
                match (column, cells) {
                    (Cells::Numbers(all), Cells::Numbers(new)) if new.len() == rows => {
                        all.extend(new)
                    }
                    (Cells::Labels(all), Cells::Labels(new)) if new.len() == rows => {
                        all.extend(new)
                    }
                    _ => panic!("the cells of {} are of another kind or number", value.name),
                }
            }
        }
        for column in self.columns.values_mut() {
            match column {
                Cells::Numbers(cells) => cells.resize(after, f64::NAN),
                Cells::Labels(cells) => cells.resize(after, String::new()),
            }
        }
        self.rows = after;
        Ok(())
    }

    /// The cells of a column of numbers.
    pub fn numbers(&self, name: &str) -> Option<&[f64]> {
        match self.columns.get(name)? {
            Cells::Numbers(numbers) => Some(numbers),
            Cells::Labels(_) => None,
        }
    }

    /// The values that have a column.
    pub(crate) fn values(&self) -> impl Iterator<Item = &'static DamValue> {
        let values = DAM_VALUES.iter();
        values.filter(|value| self.has(value))
    }

    pub(super) fn has(&self, value: &DamValue) -> bool {
        self.columns.contains_key(value.name)
    }

    /// Whether the table is one of dams. Any other may use the same names for other things.
    pub(crate) fn are_dams(&self) -> bool {
        let mut inputs = FEATURES[DAM_INPUTS].iter();
        inputs.all(|name| self.columns.contains_key(name))
    }

    /// The stretches of rows that are alike. A dam's rows usually stand together.
    pub(crate) fn runs(&self) -> Vec<Range<usize>> {
        let mut is_new: Vec<bool> = (0..self.rows).map(|row| row == 0).collect();
        for column in self.columns.values() {
            for (row, is_new) in is_new.iter_mut().enumerate().skip(1) {
                *is_new |= match column {
                    Cells::Numbers(cells) => cells[row].to_bits() != cells[row - 1].to_bits(),
                    Cells::Labels(cells) => cells[row] != cells[row - 1],
                };
            }
        }
        let starts = (0..self.rows).filter(|&row| is_new[row]);
        let bounds: Vec<usize> = starts.chain([self.rows]).collect();
        bounds
            .array_windows()
            .map(|&[start, end]| start..end)
            .collect()
    }

    /// One row for each different dam.
    pub(super) fn dams(&self) -> Vec<usize> {
        let mut known = HashSet::new();
        let key = |row: usize| -> Vec<(u64, &str)> {
            let cells = self.columns.values().map(|column| match column {
                Cells::Numbers(cells) => (cells[row].to_bits(), ""),
                Cells::Labels(cells) => (0, cells[row].as_str()),
            });
            cells.collect()
        };
        let rows = self.runs().into_iter().map(|run| run.start);
        rows.filter(|&row| known.insert(key(row))).collect()
    }

    /// Gives a row's number in a column, or NaN if there is none.
    pub(super) fn number(&self, name: &str) -> impl Fn(usize) -> f64 + use<'_> {
        let cells = self.numbers(name);
        move |row| cells.map_or(f64::NAN, |cells| cells[row])
    }

    /// Gives a row's cell of a value.
    pub(super) fn cell<'a>(&'a self, value: DamValue) -> impl Fn(usize) -> Cell<'a> {
        let column = self.columns.get(value.name);
        move |row| match column {
            Some(Cells::Labels(cells)) if !cells[row].is_empty() => Cell::Label(&cells[row]),
            Some(Cells::Numbers(cells)) if !cells[row].is_nan() => match value.nature {
                Nature::Part(_) if cells[row] == 0.0 => Cell::Absent,
                Nature::Usually(usual) if cells[row] == usual => Cell::Absent,
                _ => Cell::of(cells[row]),
            },
            _ => value.blank(),
        }
    }
}
