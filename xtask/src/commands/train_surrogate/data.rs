//! From the user's tables to samples.

use std::io;
use std::path::{Path, PathBuf};

use dataset::{RecallError, SOLVER_KEY};
use pipeline::sweep::DEFAULT_DATASET;
use scenarios::SOLVER_VERSION;
use scenarios::features::DAM_FEATURES;
use surrogate::{DamColumns, FEATURES, Samples, TARGET};
use tables::{Column, Table};

use super::dams;
use super::inputs::{self, LeftOut};
use crate::commands::sweep::run_default;
use crate::error::{Error, Result};
use crate::output::{note, warn};

const DAM_ID: &str = "dam_id";

#[derive(clap::Args)]
pub struct Source {
    /// A Parquet or CSV table; repeat it to pool several [default: data/paper.parquet, swept if absent]
    #[arg(long, value_name = "FILE")]
    data: Vec<PathBuf>,
    /// The input columns, separated by commas [default: the paper's 15, and any other value that varies]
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
    /// All that the rows say about their dams.
    pub dams: DamColumns,
    pub left_out: Vec<LeftOut>,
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
    #[error(
        "{DEFAULT_DATASET} was not made by this solver, version {SOLVER_VERSION}, but by {0}; \
         replace it with `seepwrap sweep --force`, or train on it anyway with --data {DEFAULT_DATASET}"
    )]
    OtherSolver(String),
    #[error(
        "{0} has no columns for the values that its study may vary, and they cannot be worked out \
         ({1}); sweep it again, or name the inputs with --features"
    )]
    NoDetails(String, RecallError),
}

/// The complete rows of the files read so far.
#[derive(Default)]
struct Pool {
    /// Each row's inputs, and then its target.
    values: Vec<f64>,
    groups: Option<Vec<u32>>,
    dams: DamColumns,
}

impl Source {
    pub fn read(&self) -> Result<Data> {
        if self.data.is_empty() && !Path::new(DEFAULT_DATASET).exists() {
            note(format_args!(
                "There is no dataset at {DEFAULT_DATASET}, so the sweep runs first."
            ));
            run_default()?;
        }
        let paths = self.paths();
        if self.group.is_some() && paths.len() > 1 {
            return Err(Error::bad_input(DataError::GroupAcrossFiles));
        }
        let mut features = match self.features.is_empty() {
            true => inputs::usual(&self.target),
            false => inputs::in_order(&self.features),
        };
        let columns = [&features[..], &[self.target.as_str()]].concat();
        let (mut pool, mut files, mut descriptions) = (Pool::default(), Vec::new(), Vec::new());
        let mut rows = 0;
        for path in &paths {
            let table = self.table(path)?;
            // Ids are unique within a file only, and one dam may be in two files.
            let dam_id = (paths.len() == 1 && table.has(DAM_ID)).then_some(DAM_ID);
            if pool.add(&table, &columns, self.group.as_deref().or(dam_id))? == 0 {
                let error = DataError::NoCompleteRow(name_of(path), columns.join(", "));
                return Err(Error::bad_input(error));
            }
            rows += table.row_count();
            descriptions.push(describe(&name_of(path), &table));
            for file in table.files() {
                let unreadable =
                    |cause| Error::bad_input(DataError::Unreadable(name_of(file), cause));
                let name = file
                    .strip_prefix(path.parent().unwrap_or(path))
                    .unwrap_or(file);
                files.push((
                    name.display().to_string(),
                    std::fs::read(file).map_err(unreadable)?,
                ));
            }
        }
        let (added, left_out) = inputs::sort_varied(&pool.dams, &columns, self.features.is_empty())
            .map_err(Error::bad_input)?;
        let (inputs, targets) = pool.inputs_and_targets(columns.len(), &added);
        features.extend(added);
        let groups = pool.groups.as_deref();
        let samples = Samples::new(&features, &self.target, &inputs, &targets, groups);
        Ok(Data {
            samples: samples.map_err(Error::bad_input)?,
            dams: pool.dams,
            left_out,
            dropped: rows - targets.len(),
            files,
            description: descriptions.join(" and "),
        })
    }

    fn table(&self, path: &Path) -> Result<Table> {
        let table = dataset::read(path).map_err(Error::bad_input)?;
        match table.metadata(SOLVER_KEY) {
            Some(version) if version == SOLVER_VERSION.to_string() => {}
            found if self.data.is_empty() => {
                let maker = found.map_or("another program".into(), |n| format!("version {n}"));
                return Err(Error::bad_input(DataError::OtherSolver(maker)));
            }
            Some(version) => warn(format_args!(
                "{} was made by solver version {version}, whose results differ from those of \
                 this one, version {SOLVER_VERSION}",
                path.display()
            )),
            None => {}
        }
        match dataset::recall_details(&table) {
            Err(cause) if self.features.is_empty() => {
                Err(Error::bad_input(DataError::NoDetails(name_of(path), cause)))
            }
            recalled => Ok(recalled.ok().flatten().unwrap_or(table)),
        }
    }

    /// The files or folders that it reads.
    pub fn paths(&self) -> Vec<&Path> {
        match self.data.is_empty() {
            true => vec![Path::new(DEFAULT_DATASET)],
            false => self.data.iter().map(PathBuf::as_path).collect(),
        }
    }
}

impl Pool {
    /// Adds the rows that have all these `columns` and a `group`, and says how many there were.
    fn add(&mut self, table: &Table, columns: &[&str], group: Option<&str>) -> Result<usize> {
        let names: Vec<String> =
            (columns.iter().map(|name| dams::column_for(table, name))).collect();
        let complete = table.complete_rows(&names).map_err(Error::bad_input)?;
        let ids = group.map(|column| table.groups(column));
        let ids = ids.transpose().map_err(Error::bad_input)?;
        let mut kept = Vec::new();
        for (values, &row) in complete.values.chunks(columns.len()).zip(&complete.rows) {
            if let Some(ids) = &ids {
                let Some(id) = ids[row] else { continue };
                self.groups.get_or_insert_with(Vec::new).push(id);
            }
            self.values.extend_from_slice(values);
            kept.push(row);
        }
        // Any other table may use the same names for other things.
        let is_of_dams = FEATURES[..DAM_FEATURES].iter().all(|name| table.has(name));
        let source = if is_of_dams { table } else { &Table::new() };
        dams::read_into(&mut self.dams, source, &kept)?;
        Ok(kept.len())
    }

    /// For rows `width` wide, with the `added` values of their dams as further inputs.
    fn inputs_and_targets(&self, width: usize, added: &[&str]) -> (Vec<f64>, Vec<f64>) {
        let added: Vec<&[f64]> = added
            .iter()
            .flat_map(|name| self.dams.numbers(name))
            .collect();
        let (mut inputs, mut targets) = (Vec::new(), Vec::new());
        for (row, values) in self.values.chunks(width).enumerate() {
            inputs.extend_from_slice(&values[..width - 1]);
            inputs.extend(added.iter().map(|column| column[row]));
            targets.push(values[width - 1]);
        }
        (inputs, targets)
    }
}

fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.to_string_lossy().into_owned()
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
        table.metadata(SOLVER_KEY),
        table.metadata("seepwrap.fingerprint"),
    ) {
        (Some(study), Some(solver), Some(fingerprint)) => {
            format!("{name} (study {study}, solver version {solver}, {fingerprint:.12})")
        }
        _ => name.to_owned(),
    }
}
