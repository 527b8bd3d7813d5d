//! From the user's tables to samples.

use std::path::{Path, PathBuf};

use analysis::SOLVER_VERSION;
use dataset::{SOLVER_KEY, SweepEvent, SweepOutcome};
use progress::Progress;
use surrogate::{CUTOFF_DEPTH, DamColumns, Samples, TARGET};
use tables::Table;

use super::DataError;
use super::inputs::{self, LeftOut};
use super::pool::Pool;
use super::study;
use crate::sweep::{DEFAULT_DATASET, SweepOptions};

const DAM_ID: &str = "dam_id";

/// Which tables and columns to train on.
#[derive(Clone, Debug, Default)]
pub struct DataOptions {
    /// Parquet or CSV tables to pool. With none it is [`DEFAULT_DATASET`], swept if it is absent.
    pub tables: Vec<PathBuf>,
    /// The input columns. With none they are a study's varied paths, or else the paper's 15 and
    /// any other value that varies.
    pub features: Vec<String>,
    /// The column to predict. By default it is the paper's, `La`.
    pub target: Option<String>,
    /// For a study of one file: the only load case to learn. By default all are learnt.
    pub load_case: Option<String>,
    /// The column that names each row's dam. By default it is `dam_id`, or else the dam's inputs.
    pub group: Option<String>,
}

/// What reading has to tell, besides how far it has come.
#[derive(Clone, Copy, Debug)]
pub enum DataEvent<'a> {
    /// The default dataset is absent, so its sweep starts.
    Absent,
    /// From that sweep.
    Sweep(SweepEvent),
    /// That sweep has ended.
    Swept(&'a SweepOutcome),
    /// A warning: a table holds the results of another version of the solver.
    OtherSolver {
        /// The table.
        path: &'a Path,
        /// That version.
        version: &'a str,
    },
}

/// Samples, and where they came from.
pub struct TrainingData {
    /// The complete rows.
    pub samples: Samples,
    /// All that the rows say about their dams.
    pub dams: DamColumns,
    /// The values that vary between the dams and are no inputs. The model is blind to those that are needed.
    pub left_out: Vec<LeftOut>,
    /// Whether they are samples of one dam or model file.
    pub is_of_one_file: bool,
    /// The load case that all such rows are of, if they are of one.
    pub load_case: Option<String>,
    /// The rows left out for a missing value.
    pub dropped: usize,
    /// Each file's name and contents.
    pub files: Vec<(String, Vec<u8>)>,
    /// The files' names and studies.
    pub description: String,
}

impl TrainingData {
    /// The complete ones among so many `rows`.
    pub(super) fn new(samples: Samples, rows: usize) -> Self {
        Self {
            dropped: rows - samples.row_count(),
            samples,
            dams: DamColumns::default(),
            left_out: Vec::new(),
            is_of_one_file: false,
            load_case: None,
            files: Vec::new(),
            description: String::new(),
        }
    }
}

impl DataOptions {
    /// The files or folders that it reads.
    pub fn paths(&self) -> Vec<&Path> {
        match self.tables.is_empty() {
            true => vec![Path::new(DEFAULT_DATASET)],
            false => self.tables.iter().map(PathBuf::as_path).collect(),
        }
    }

    /// Reads the tables, and chooses the inputs.
    pub fn read(
        &self,
        progress: &Progress,
        mut tell: impl FnMut(DataEvent<'_>),
    ) -> Result<TrainingData, DataError> {
        if self.tables.is_empty() && !Path::new(DEFAULT_DATASET).exists() {
            tell(DataEvent::Absent);
            let sweep = SweepOptions::default().sweep()?;
            let outcome = sweep.run(progress, |event| tell(DataEvent::Sweep(event)))?;
            tell(DataEvent::Swept(&outcome));
            outcome.check()?;
        }
        let paths = self.paths();
        if self.group.is_some() && paths.len() > 1 {
            return Err(DataError::GroupAcrossFiles);
        }
        let (mut tables, mut files, mut descriptions) = (Vec::new(), Vec::new(), Vec::new());
        for (done, path) in paths.iter().enumerate() {
            progress.report("Tables", done, None)?;
            let table = tables.push_mut(self.table(path, &mut tell)?);
            descriptions.push(describe(&name_of(path), table));
            for file in table.files() {
                files.push(named_contents(file, path)?);
            }
        }
        let data = match tables.iter().find_map(study::inputs_of) {
            Some(varied) => self.of_study(&tables, &varied)?,
            None if self.load_case.is_some() => return Err(DataError::NoLoadCases),
            None => self.of_dams(&tables)?,
        };
        Ok(TrainingData {
            files,
            description: descriptions.join(" and "),
            ..data
        })
    }

    /// From the datasets of families of dams, or the user's own tables.
    fn of_dams(&self, tables: &[Table]) -> Result<TrainingData, DataError> {
        let target = self.target.as_deref().unwrap_or(TARGET);
        let mut features = match self.features.is_empty() {
            true => [inputs::usual(target), inputs::of_zones(&tables[0])].concat(),
            false => inputs::in_order(&self.features),
        };
        let (columns, mut pool) = ([&features[..], &[target]].concat(), Pool::default());
        for (table, path) in tables.iter().zip(self.paths()) {
            // Ids are unique within a file only, and one dam may be in two files.
            let dam_id = (tables.len() == 1 && table.has(DAM_ID)).then_some(DAM_ID);
            if pool.add(table, &columns, self.group.as_deref().or(dam_id))? == 0 {
                return Err(DataError::NoCompleteRow {
                    file: name_of(path),
                    columns: columns.into_iter().map(String::from).collect(),
                });
            }
        }
        let (added, left_out) =
            inputs::sort_varied(&pool.dams, &columns, self.features.is_empty())?;
        let (inputs, targets) = pool.inputs_and_targets(columns.len(), &added);
        features.extend(added);
        let (groups, depths) = (pool.groups.as_deref(), pool.dams.numbers(CUTOFF_DEPTH));
        let samples = match depths.filter(|_| left_out.iter().any(|value| value.is_depth)) {
            Some(depths) => {
                Samples::with_depths(&features, target, &inputs, &targets, groups, depths)
            }
            None => Samples::new(&features, target, &inputs, &targets, groups),
        }?;
        Ok(TrainingData {
            dams: pool.dams,
            left_out,
            ..TrainingData::new(samples, tables.iter().map(Table::row_count).sum())
        })
    }

    fn table(&self, path: &Path, tell: impl FnOnce(DataEvent<'_>)) -> Result<Table, DataError> {
        let table = dataset::read(path)?;
        match table.metadata(SOLVER_KEY) {
            Some(version) if version == SOLVER_VERSION.to_string() => {}
            found if self.tables.is_empty() => {
                let version = found.map(String::from);
                return Err(DataError::OtherSolver { version });
            }
            Some(version) => tell(DataEvent::OtherSolver { path, version }),
            None => {}
        }
        match dataset::recall_details(&table) {
            Err(cause) if self.features.is_empty() => {
                let (file, cause) = (name_of(path), cause.into());
                Err(DataError::NoDetails { file, cause })
            }
            recalled => Ok(recalled.ok().flatten().unwrap_or(table)),
        }
    }
}

/// One file of the `table`, named from the table's own name down.
fn named_contents(file: &Path, table: &Path) -> Result<(String, Vec<u8>), DataError> {
    let name = file.strip_prefix(table.parent().unwrap_or(table));
    match std::fs::read(file) {
        Ok(contents) => Ok((name.unwrap_or(file).display().to_string(), contents)),
        Err(cause) => {
            let file = name_of(file);
            Err(DataError::Unreadable { file, cause })
        }
    }
}

fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.to_string_lossy().into_owned()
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
