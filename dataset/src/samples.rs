//! The dataset of samples of one file, as a study of it or an analysis of its risk draws them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::Path;

use scenarios::input::Dimension;
use serde::{Deserialize, Serialize};
use tables::{Column, Metadata, Table, WriteError, write_file_with, write_parquet};

use crate::format::{FORMAT_KEY, FORMAT_VERSION, SOLVER_KEY, UNITS_KEY, with_pairs};

/// The column that numbers the samples.
pub const SAMPLE: &str = "sample";
/// The column that names each row's load case.
pub const LOAD_CASE: &str = "load_case";

/// The key, in a study's metadata, of a hash of the file that it varies.
pub const BASE_KEY: &str = "seepwrap.base";

const INPUTS_KEY: &str = "seepwrap.inputs";

/// The table is written this many rows at a time, so that memory does not grow with them.
const ROW_GROUP: usize = 2048;

/// A path that the samples vary.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The name of its column.
    pub path: String,
    /// Empty if it has none.
    pub unit: String,
    /// Whether it was drawn in the logarithm.
    pub is_log: bool,
    /// The labels of its values, if they are not numbers. A value is then a position among them.
    pub choices: Vec<String>,
}

/// One sample in one load case.
#[derive(Clone, Debug)]
pub struct SampleRow {
    /// Its number.
    pub sample: u64,
    /// The case's name.
    pub load_case: String,
    /// A value for each [`Input`].
    pub inputs: Vec<f64>,
    /// Each result under its name, or why there are none.
    pub results: Result<Vec<(String, Option<f64>)>, String>,
}

/// Takes rows one at a time, and keeps them on disk until they are written as Parquet.
#[derive(Debug)]
pub struct SampleWriter {
    inputs: Vec<Input>,
    /// Every name that a row has had so far. The first rows may have failed, or lack some.
    results: Vec<String>,
    spool: BufWriter<File>,
}

/// A row whose results are in the order of the columns.
#[derive(Serialize, Deserialize)]
struct Spooled(u64, String, Vec<f64>, Result<Vec<Option<f64>>, String>);

impl Input {
    /// A number in SI units.
    pub fn number(path: &str, dimension: Dimension, is_log: bool) -> Self {
        let unit = match dimension {
            Dimension::Length | Dimension::Suction => "m",
            Dimension::Velocity => "m/s",
            Dimension::PerLength => "1/m",
            Dimension::Time => "s",
            Dimension::UnitWeight => "kN/m3",
            Dimension::Stress => "Pa",
            Dimension::Discharge => "m3/s",
            Dimension::Angle => "deg",
            Dimension::Ratio => "",
        };
        Self {
            path: path.to_owned(),
            unit: unit.to_owned(),
            is_log,
            choices: Vec::new(),
        }
    }

    /// What the samples of a dataset vary; `None` for any other table.
    pub fn all_of(table: &Table) -> Option<Vec<Self>> {
        serde_json::from_str(table.metadata(INPUTS_KEY)?).ok()
    }
}

impl SampleWriter {
    /// Starts a dataset with a column for each of `inputs`.
    pub fn new(inputs: Vec<Input>) -> io::Result<Self> {
        Ok(Self {
            inputs,
            results: Vec::new(),
            spool: BufWriter::new(tempfile::tempfile()?),
        })
    }

    /// Adds a row.
    pub fn push(&mut self, row: &SampleRow) -> io::Result<()> {
        let results = row.results.as_ref().map_err(String::clone).map(|results| {
            let mut cells = Vec::new();
            for (name, value) in results {
                let known = self.results.iter().position(|known| known == name);
                let column = known.unwrap_or(self.results.len());
                self.results.extend(known.is_none().then(|| name.clone()));
                cells.resize(self.results.len(), None);
                cells[column] = *value;
            }
            cells
        });
        let row = Spooled(
            row.sample,
            row.load_case.clone(),
            row.inputs.clone(),
            results,
        );
        serde_json::to_writer(&mut self.spool, &row)?;
        self.spool.write_all(b"\n")
    }

    /// Writes the dataset, whole or not at all. Its inputs and versions are added to `metadata`.
    pub fn finish(mut self, path: &Path, metadata: Metadata) -> Result<(), WriteError> {
        let units = self.inputs.iter().filter(|own| !own.unit.is_empty());
        let units: serde_json::Value = units.map(|own| (&own.path, &*own.unit)).collect();
        let pairs = [
            (FORMAT_KEY, FORMAT_VERSION.to_string()),
            (SOLVER_KEY, analysis::SOLVER_VERSION.to_string()),
            (INPUTS_KEY, serde_json::json!(self.inputs).to_string()),
            (UNITS_KEY, units.to_string()),
        ];
        let metadata = with_pairs(metadata, pairs);
        write_file_with(path, |file| {
            self.spool.rewind()?;
            let mut lines = BufReader::new(self.spool.get_ref()).lines().peekable();
            let parts = std::iter::from_fn(|| {
                lines.peek()?;
                let rows = lines.by_ref().take(ROW_GROUP);
                let rows = rows.map(|line| Ok(serde_json::from_str(&line?)?));
                Some(
                    rows.collect::<io::Result<Vec<_>>>()
                        .map(|rows| self.table(&rows)),
                )
            });
            write_parquet(file, parts, metadata)
        })
    }

    fn table(&self, rows: &[Spooled]) -> Table {
        let reasons = || {
            rows.iter()
                .map(|Spooled(.., results)| results.as_ref().err())
        };
        let statuses = reasons().map(|reason| reason.map_or("ok", |_| "failed"));
        let mut table = Table::new()
            .with(
                SAMPLE,
                Column::integers(rows.iter().map(|row| row.0.cast_signed())),
            )
            .with(LOAD_CASE, Column::texts(rows.iter().map(|row| &row.1)))
            .with("status", Column::texts(statuses))
            .with(
                "reason",
                Column::texts(reasons().map(|own| own.map_or("", String::as_str))),
            );
        for (index, input) in self.inputs.iter().enumerate() {
            let values = rows.iter().map(|Spooled(_, _, inputs, _)| inputs[index]);
            let column = match input.choices.is_empty() {
                true => Column::numbers(values),
                false => Column::texts(values.map(|value| &input.choices[value as usize])),
            };
            table = table.with(&input.path, column);
        }
        for (index, name) in self.results.iter().enumerate() {
            let cell = |Spooled(.., results): &Spooled| *results.as_ref().ok()?.get(index)?;
            table = table.with(name, Column::numbers(rows.iter().map(cell)));
        }
        table
    }
}
