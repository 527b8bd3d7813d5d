//! Tables of named columns, read from and written to Parquet and CSV, and read from workbooks.

mod cells;
mod checks;
mod column;
mod error;
mod folder;
mod header;
mod number;
mod parquet;
mod peek;
mod read_csv;
mod totals;
mod workbook;
mod write_csv;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub use cells::Cells;
pub use checks::Checks;
pub use column::Column;
pub use error::{Place, TableError, TableFault};
pub(crate) use header::Shape;
pub use number::NumberError;
pub use parquet::{Footer, write_parquet};
pub use peek::{column_names, has_parquet_ends};

use crate::{WriteError, write_file_with};

/// A Parquet file's key-value pairs.
pub type Metadata = BTreeMap<String, String>;

/// Named columns of equal length, in which any cell may be missing.
///
/// ```
/// use tables::{Column, Table};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("probes.csv");
///
/// Table::new()
///     .with("probe", Column::texts(["crest", "toe"]))
///     .with("head", Column::numbers([None, Some(2.5)]))
///     .write(&path)?;
/// assert_eq!(Table::read(&path)?.numbers("HEAD")?, [None, Some(2.5)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<(String, Column)>,
    metadata: Metadata,
    path: PathBuf,
    files: Vec<PathBuf>,
    /// For a CSV file or a sheet, each row's line.
    lines: Vec<u64>,
    is_sheet: bool,
}

/// What a caller knows or asks of a file.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    pub shape: Shape,
    pub sheet: Option<&'a str>,
    pub checks: &'a dyn Checks,
}

impl Default for Reading<'_> {
    fn default() -> Self {
        Self {
            shape: Shape::Any,
            sheet: None,
            checks: &checks::NoChecks,
        }
    }
}

/// The rows that have a number in every one of some columns.
#[derive(Clone, Debug, PartialEq)]
pub struct CompleteRows {
    /// Their places in the table, from 0.
    pub rows: Vec<usize>,
    /// Their numbers, row after row.
    pub values: Vec<f64>,
    /// How many rows were left out for a missing value.
    pub dropped: usize,
}

impl Table {
    /// A table with no columns.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, with a name that messages give in place of a file's.
    pub fn named(name: impl Into<PathBuf>) -> Self {
        Self {
            path: name.into(),
            ..Self::new()
        }
    }

    /// Reads a Parquet file, a CSV file or a workbook, whatever its name, or a folder of Parquet
    /// files as one table.
    ///
    /// A CSV file may be as a spreadsheet saves it in any locale: in any encoding, with commas,
    /// semicolons or tabs, decimal commas, blank rows, and titles above the header.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, TableError> {
        Self::read_as(path.as_ref(), Reading::default())
    }

    /// Like [`read`](Self::read), but each Parquet file must also pass `checks`.
    pub fn read_with(path: &Path, checks: &dyn Checks) -> Result<Self, TableError> {
        Self::read_as(
            path,
            Reading {
                checks,
                ..Reading::default()
            },
        )
    }

    pub(crate) fn read_as(path: &Path, reading: Reading) -> Result<Self, TableError> {
        if path.is_dir() {
            return folder::read(path, reading.checks);
        }
        let path = path.to_owned();
        let table = std::fs::read(&path)
            .map_err(TableFault::Unreadable)
            .and_then(|bytes| match &bytes[..] {
                bytes if parquet::has_parquet_magic(bytes) => parquet::read(bytes, reading.checks),
                bytes if workbook::has_magic(bytes) => workbook::read(bytes, reading),
                bytes => read_csv::read(&text::decode(bytes), reading.shape),
            });
        match table {
            Ok(table) => Ok(Self {
                files: vec![path.clone()],
                path,
                ..table
            }),
            Err(fault) => Err(TableError { path, fault }),
        }
    }

    /// The file that the table was read from, or those of a folder.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Writes the table, whole or not at all: as Parquet if the name ends in `.parquet`, else as CSV.
    ///
    /// Columns that were read come out as they went in: a CSV file's cells letter for letter, unless
    /// [`with_numbers`](Self::with_numbers) named them, and a Parquet file's with their types.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), WriteError> {
        let path = path.as_ref();
        write_file_with(path, |file| match is_parquet(path) {
            true => {
                let mut notes = self.metadata.clone();
                notes.retain(|key, _| key == parquet::PANDAS_KEY);
                write_parquet(file, [Ok(self)], notes)
            }
            false => write_csv::write(file, self),
        })
    }

    /// Adds a column at the right, or in the place of one with exactly this name.
    ///
    /// # Panics
    /// If the column's length differs from the others'.
    pub fn with(mut self, name: impl Into<String>, column: Column) -> Self {
        let name = name.into();
        assert!(
            self.columns.is_empty() || column.len() == self.row_count(),
            "column {name} has {} rows in a table of {}",
            column.len(),
            self.row_count()
        );
        match self.columns.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => *old = column,
            None => self.columns.push((name, column)),
        }
        self
    }

    /// Declares that these columns, where the table has them, hold numbers and not labels such as
    /// `007`. They are then written with decimal points, and to Parquet as numbers.
    pub fn with_numbers(mut self, names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        for name in names {
            if let Ok(index) = self.position(name.as_ref()) {
                self.columns[index].1.is_numeric = true;
            }
        }
        self
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, |(_, column)| column.len())
    }

    /// The columns' names, from left to right.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(name, _)| name.as_str())
    }

    /// The columns with their names, from left to right.
    pub fn columns(&self) -> &[(String, Column)] {
        &self.columns
    }

    /// Whether a column has this name, in any letter case.
    pub fn has(&self, name: &str) -> bool {
        self.names().any(|known| alike(known, name))
    }

    /// A value from the metadata of the Parquet file that the table was read from.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.metadata.get(key).map(String::as_str)
    }

    /// A column as finite numbers, with true as 1 and false as 0. Any other cell that is not missing is an error.
    pub fn numbers(&self, name: &str) -> Result<Vec<Option<f64>>, TableError> {
        let column = self.find(name)?;
        (0..self.row_count())
            .map(|row| self.number(column, row))
            .collect()
    }

    /// A column as text.
    pub fn texts(&self, name: &str) -> Result<Vec<Option<String>>, TableError> {
        let (_, column) = self.find(name)?;
        Ok((0..self.row_count())
            .map(|row| column.cell(row).text())
            .collect())
    }

    /// For each row, the rank of its value among a column's distinct values, so that the order of the rows does not matter.
    pub fn groups(&self, name: &str) -> Result<Vec<Option<u32>>, TableError> {
        Ok(self.find(name)?.1.ranks())
    }

    /// The [`numbers`](Self::numbers) of several columns, without the rows that lack any of them.
    pub fn complete_rows(&self, names: &[impl AsRef<str>]) -> Result<CompleteRows, TableError> {
        const BLOCK: usize = 1024;
        let columns: Vec<_> = names
            .iter()
            .map(|name| self.find(name.as_ref()))
            .collect::<Result<_, _>>()?;
        let (count, width) = (self.row_count(), columns.len());
        let mut values = vec![0.0; count * width];
        let blocks = values.par_chunks_mut(BLOCK * width.max(1)).enumerate();
        let fault = blocks.find_map_first(|(block, values)| {
            let filled = columns.iter().enumerate().try_for_each(|(index, column)| {
                for (values, row) in values.chunks_mut(width).zip(block * BLOCK..) {
                    values[index] = self.number(column, row)?.unwrap_or(f64::NAN);
                }
                Ok(())
            });
            filled.err()
        });
        if let Some(fault) = fault {
            return Err(fault);
        }
        let mut rows = Vec::with_capacity(count);
        for row in 0..count {
            let span = row * width..(row + 1) * width;
            if !values[span.clone()].iter().any(|value| value.is_nan()) {
                values.copy_within(span, rows.len() * width);
                rows.push(row);
            }
        }
        values.truncate(rows.len() * width);
        Ok(CompleteRows {
            dropped: count - rows.len(),
            rows,
            values,
        })
    }

    /// Where a row is in the file that the table was read from, for messages.
    pub fn place(&self, row: usize) -> Place {
        match self.lines.get(row) {
            Some(&line) if self.is_sheet => Place::Row(line as usize),
            Some(&line) => Place::Line(line),
            None => Place::Row(row + 1),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// A cell without spaces at its ends, unless that leaves nothing.
    pub(crate) fn text_at(&self, column: usize, row: usize) -> Option<String> {
        let text = self.columns[column].1.cell(row).text()?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub(crate) fn number_at(&self, column: usize, row: usize) -> Result<Option<f64>, TableError> {
        self.number(&self.columns[column], row)
    }

    #[inline(always)]
    fn number(
        &self,
        (name, column): &(String, Column),
        row: usize,
    ) -> Result<Option<f64>, TableError> {
        column.cell(row).number().map_err(|cause| {
            self.error(TableFault::BadCell {
                place: self.place(row),
                column: name.clone(),
                value: column.cell(row).text().unwrap_or_default(),
                cause,
            })
        })
    }

    fn find(&self, name: &str) -> Result<&(String, Column), TableError> {
        Ok(&self.columns[self.position(name)?])
    }

    /// The column with exactly this name or, failing that, with this name in another letter case.
    fn position(&self, name: &str) -> Result<usize, TableError> {
        let exact = self.names().any(|known| known == name);
        let mut found = self.names().enumerate().filter(|(_, known)| match exact {
            true => *known == name,
            false => alike(known, name),
        });
        match (found.next(), found.next()) {
            (Some((index, _)), None) => Ok(index),
            (Some(_), Some(_)) => Err(self.error(TableFault::RepeatedColumn(name.to_owned()))),
            (None, _) => Err(self.error(TableFault::MissingColumn {
                name: name.to_owned(),
                known: self.names().map(str::to_owned).collect(),
            })),
        }
    }

    pub(crate) fn error(&self, fault: TableFault) -> TableError {
        TableError {
            path: self.path.clone(),
            fault,
        }
    }
}

/// Whether a table of this name is written as Parquet.
pub fn is_parquet(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("parquet"))
}

/// Whether two names are the same but for letter case.
pub(crate) fn alike(known: &str, asked: &str) -> bool {
    known.trim().to_lowercase() == asked.trim().to_lowercase()
}
