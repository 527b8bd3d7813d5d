//! From the user's tables to samples.

use std::io;
use std::path::{Path, PathBuf};

use dataset::{Column, Table};
use surrogate::{FEATURES, Samples, TARGET};

use crate::commands::sweep::{DEFAULT_DATASET, run_default};
use crate::error::{Error, Result};
use crate::output::note;

const DAM_ID: &str = "dam_id";

#[derive(clap::Args)]
pub struct Source {
    /// A Parquet or CSV table; repeat it to pool several [default: data/paper.parquet, swept if absent]
    #[arg(long, value_name = "FILE")]
    data: Vec<PathBuf>,
    /// The input columns, separated by commas [default: the paper's 15]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', num_args = 1..)]
    features: Vec<String>,
    /// The column to predict
    #[arg(long, value_name = "COLUMN", default_value = TARGET)]
    target: String,
    /// The column that names each row's dam [default: dam_id, or else the dam's inputs]
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
}

pub struct Data {
    pub samples: Samples,
    /// The rows left out for a missing value.
    pub dropped: usize,
    /// Each file's name and contents.
    pub files: Vec<(String, Vec<u8>)>,
    /// The files' names and studies.
    pub description: String,
}

#[derive(Debug, thiserror::Error)]
enum DataError {
    #[error("--group needs a single --data file; without it, rows are grouped by the dam's inputs")]
    GroupAcrossFiles,
    #[error("cannot read {0}: {1}")]
    Unreadable(String, io::Error),
    #[error(
        "{0} has no row with a value in every one of {1}; fill them in, or choose other --features"
    )]
    NoCompleteRow(String, String),
}

impl Source {
    pub fn read(&self) -> Result<Data> {
        let paths = self.paths()?;
        if self.group.is_some() && paths.len() > 1 {
            return Err(Error::bad_input(DataError::GroupAcrossFiles));
        }
        let features = self.features();
        let columns = [&features[..], &[self.target.as_str()]].concat();
        let (mut inputs, mut targets, mut groups) = (Vec::new(), Vec::new(), None);
        let (mut files, mut descriptions, mut rows) = (Vec::new(), Vec::new(), 0);
        for path in &paths {
            let table = Table::read(path).map_err(Error::bad_input)?;
            let complete = table.complete_rows(&columns).map_err(Error::bad_input)?;
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            if complete.rows.is_empty() {
                return Err(Error::bad_input(DataError::NoCompleteRow(
                    name,
                    columns.join(", "),
                )));
            }
            // Ids are unique within a file only, and one dam may be in two files.
            let dam_id = (paths.len() == 1 && table.has(DAM_ID)).then_some(DAM_ID);
            let ids = self
                .group
                .as_deref()
                .or(dam_id)
                .map(|column| table.groups(column));
            let ids = ids.transpose().map_err(Error::bad_input)?;
            for (values, &row) in complete.values.chunks(columns.len()).zip(&complete.rows) {
                if let Some(ids) = &ids {
                    let Some(id) = ids[row] else { continue };
                    groups.get_or_insert_with(Vec::new).push(id);
                }
                inputs.extend_from_slice(&values[..features.len()]);
                targets.push(values[features.len()]);
            }
            rows += table.row_count();
            descriptions.push(describe(&name, &table));
            match std::fs::read(path) {
                Ok(contents) => files.push((name, contents)),
                Err(cause) => return Err(Error::bad_input(DataError::Unreadable(name, cause))),
            }
        }
        let samples = Samples::new(
            &features,
            &self.target,
            &inputs,
            &targets,
            groups.as_deref(),
        );
        Ok(Data {
            samples: samples.map_err(Error::bad_input)?,
            dropped: rows - targets.len(),
            files,
            description: descriptions.join(" and "),
        })
    }

    fn paths(&self) -> Result<Vec<&Path>> {
        if !self.data.is_empty() {
            return Ok(self.data.iter().map(PathBuf::as_path).collect());
        }
        if !Path::new(DEFAULT_DATASET).exists() {
            note(format_args!(
                "There is no dataset at {DEFAULT_DATASET}, so the sweep runs first."
            ));
            run_default()?;
        }
        Ok(vec![Path::new(DEFAULT_DATASET)])
    }

    /// The paper's inputs come first and in its order, which is how the model knows them.
    fn features(&self) -> Vec<&str> {
        if self.features.is_empty() {
            return FEATURES.into();
        }
        let mut features: Vec<&str> = self.features.iter().map(|name| name.trim()).collect();
        let place = |name: &&str| {
            FEATURES
                .iter()
                .position(|known| known.eq_ignore_ascii_case(name))
        };
        features.sort_by_key(|name| place(name).unwrap_or(FEATURES.len()));
        features
    }
}

/// The inputs and the target, so that anyone can repeat the test.
pub fn table_of(samples: &Samples) -> Table {
    let rows = || samples.inputs().chunks(samples.features().len());
    let mut table = Table::new();
    for (index, name) in samples.features().iter().enumerate() {
        table = table.with(name, Column::numbers(rows().map(|row| row[index])));
    }
    table.with(
        samples.target(),
        Column::numbers(samples.targets().iter().copied()),
    )
}

fn describe(name: &str, table: &Table) -> String {
    match (
        table.metadata("seepwrap.study_name"),
        table.metadata("seepwrap.fingerprint"),
    ) {
        (Some(study), Some(fingerprint)) => format!("{name} (study {study}, {fingerprint:.12})"),
        _ => name.to_owned(),
    }
}
