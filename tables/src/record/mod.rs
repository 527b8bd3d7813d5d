//! Readings over time: a table with a date or a time at the start of each row.

mod header;
mod times;

use std::path::Path;

pub use header::Header;
use jiff::SignedDuration;
pub use times::Times;
use times::{Calendar, Doubt};

use crate::date::{Clock, DateError, DateOrder, Stamp};
use crate::table::{Reading, Shape, alike};
use crate::{NumberError, Place, Table, TableError, TableFault};

/// What a file may not say for itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RecordOptions {
    /// The order of the numbers in its dates.
    pub order: Option<DateOrder>,
    /// The sheet, in a workbook.
    pub sheet: Option<String>,
}

/// One cell of a record.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// Empty, or a word such as `NA`.
    Missing,
    /// A finite number.
    Number(f64),
    /// Anything else, such as `dry`, without spaces at its ends.
    Text(String),
}

/// A table whose rows are in order of time, oldest first.
///
/// ```
/// use tables::{Entry, Record, RecordOptions};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("readings.csv");
///
/// std::fs::write(&path, "North dike\nDate;PZ1 (kPa)\n20/01/24;dry\n13/01/24;3,5\n")?;
/// let record = Record::read(&path, &RecordOptions::default())?;
/// let column = record.position("pz1")?;
/// assert_eq!(record.headers()[column].unit.as_deref(), Some("kPa"));
/// assert_eq!(record.entries(column)?, [Entry::Number(3.5), Entry::Text("dry".into())]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    table: Table,
    /// The table's row for each time, and its column for each header.
    rows: Vec<usize>,
    columns: Vec<usize>,
    headers: Vec<Header>,
    time_header: Header,
    times: Times,
    order: Option<DateOrder>,
    offset: Option<SignedDuration>,
}

impl Record {
    /// Reads a CSV file, a workbook or a Parquet file, as [`Table::read`] does.
    pub fn read(path: impl AsRef<Path>, options: &RecordOptions) -> Result<Self, TableError> {
        let reading = Reading {
            shape: Shape::Timed,
            sheet: options.sheet.as_deref(),
            ..Reading::default()
        };
        let table = Table::read_as(path.as_ref(), reading)?;
        let width = table.names().count();
        let has_text = |row| (0..width).any(|column| table.text_at(column, row).is_some());
        let mut rows: Vec<usize> = (0..table.row_count())
            .filter(|&row| has_text(row))
            .collect();
        // Loggers put units, and more, in rows of their own below the header.
        let is_value = |cell: String| {
            let unsigned = cell.trim_start_matches(['-', '+', '.']);
            unsigned.starts_with(|c: char| c.is_ascii_digit()) || Stamp::parse(&cell).is_some()
        };
        let is_data = |&row: &usize| {
            (0..width)
                .filter_map(|column| table.text_at(column, row))
                .any(is_value)
        };
        let first = rows.iter().position(is_data).filter(|_| width >= 2);
        let first = first.ok_or_else(|| table.error(TableFault::NotARecord))?;
        let units = rows.drain(..first).next();
        let headers = table.names().enumerate().map(|(column, name)| {
            let below = units.and_then(|row| table.text_at(column, row));
            Header::new(name, below.as_deref())
        });
        let headers: Vec<Header> = headers.collect();
        let mut record = Self {
            time_header: headers[0].clone(),
            columns: (0..width).collect(),
            times: Times::Elapsed(Vec::new()),
            order: options.order,
            offset: None,
            table,
            rows,
            headers,
        };
        record.read_times()?;
        let order = record.times.sort();
        record.rows = order.into_iter().map(|index| record.rows[index]).collect();
        Ok(record)
    }

    /// The file.
    pub fn path(&self) -> &Path {
        self.table.path()
    }

    /// When each row was read.
    pub fn times(&self) -> &Times {
        &self.times
    }

    /// The order of the numbers in its dates, if they proved one or it was given.
    pub fn order(&self) -> Option<DateOrder> {
        self.order
    }

    /// How far its clock is ahead of UTC, if it says so. All its dates are on the oldest one's clock.
    pub fn offset(&self) -> Option<SignedDuration> {
        self.offset
    }

    /// The header of the dates or times.
    pub fn time_header(&self) -> &Header {
        &self.time_header
    }

    /// The headers of the other columns.
    pub fn headers(&self) -> &[Header] {
        &self.headers
    }

    /// The index of the header with this text or, failing that, this name, in any letter case.
    pub fn position(&self, name: &str) -> Result<usize, TableError> {
        let tests: [fn(&Header, &str) -> bool; 3] = [
            |header, name| header.written == name,
            |header, name| alike(&header.written, name),
            |header, name| alike(&header.name, name),
        ];
        for test in tests {
            let mut found = (0..self.headers.len()).filter(|&own| test(&self.headers[own], name));
            match (found.next(), found.next()) {
                (Some(index), None) => return Ok(index),
                (Some(_), _) => {
                    return Err(self.table.error(TableFault::RepeatedColumn(name.into())));
                }
                (None, _) => {}
            }
        }
        Err(self.table.error(TableFault::MissingColumn {
            name: name.to_owned(),
            known: self.headers.iter().map(|own| own.written.clone()).collect(),
        }))
    }

    /// The cells under one of the [`headers`](Self::headers). A number that could be read in two ways is an error.
    pub fn entries(&self, column: usize) -> Result<Vec<Entry>, TableError> {
        let column = self.columns[column];
        let entry = |&row: &usize| match self.table.number_at(column, row) {
            Ok(number) => Ok(number.map_or(Entry::Missing, Entry::Number)),
            Err(TableError {
                fault:
                    TableFault::BadCell {
                        value,
                        cause: NumberError::NotANumber,
                        ..
                    },
                ..
            }) => Ok(Entry::Text(value.trim().to_owned())),
            Err(error) => Err(error),
        };
        self.rows.iter().map(entry).collect()
    }

    /// The same as numbers. Text is an error.
    pub fn numbers(&self, column: usize) -> Result<Vec<Option<f64>>, TableError> {
        let rows = self.rows.iter();
        rows.map(|&row| self.table.number_at(self.columns[column], row))
            .collect()
    }

    /// Where the row at an index of [`times`](Self::times) is in the file.
    pub fn place(&self, row: usize) -> Place {
        self.table.place(self.rows[row])
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = String> {
        let cell = move |&row: &usize| self.table.text_at(self.columns[column], row);
        self.rows.iter().map(cell).map(Option::unwrap_or_default)
    }

    /// Takes the times out of the columns.
    fn read_times(&mut self) -> Result<(), TableError> {
        let is_date = |cell: String| Stamp::parse(&cell).is_some() && !is_decimal(&cell);
        let first = self.headers[0].name.to_lowercase();
        let starts_with_times = first == "t" || first.contains("time");
        // Data frames put a row number first, or their index of dates last.
        let is_dates = |&column: &usize| match column {
            0 => self.cells(0).take(1).all(is_date),
            _ => !starts_with_times && self.cells(column).all(is_date),
        };
        let dated = (0..self.columns.len()).find(is_dates);
        let column = dated.unwrap_or(0);
        let cells: Vec<String> = self.cells(column).collect();
        let numbers = dated.is_none().then(|| self.numbers(0).ok()).flatten();
        self.columns.remove(column);
        self.time_header = self.headers.remove(column);
        if is_date(self.time_header.written.clone()) || is_decimal(&self.time_header.written) {
            return Err(self.table.error(TableFault::NotARecord));
        }
        if let Some(row) = cells.iter().position(String::is_empty) {
            return Err(self.table.error(TableFault::Undated(self.place(row))));
        }
        if let Some(numbers) = numbers.and_then(|own| own.into_iter().collect::<Option<Vec<_>>>()) {
            let dates = times::serial_dates(&self.time_header, &numbers);
            self.times = dates.map_or(Times::Elapsed(numbers), Times::Dates);
        } else if let (None, Some((numbers, unit))) = (dated, times::with_one_unit(&cells)) {
            (self.times, self.time_header.unit) = (Times::Elapsed(numbers), Some(unit));
        } else {
            let clocks = self.take_clocks(column);
            let calendar = Calendar::read(&cells, clocks.as_deref(), self.order)
                .map_err(|doubt| self.refusal(doubt, &cells))?;
            self.times = Times::Dates(calendar.dates);
            (self.order, self.offset) = (calendar.order, calendar.offset);
        }
        Ok(())
    }

    /// Takes out a column if it holds times of day. An empty cell is midnight.
    fn take_clocks(&mut self, column: usize) -> Option<Vec<Clock>> {
        self.columns.get(column)?;
        self.cells(column).find(|cell| !cell.is_empty())?;
        let clock = |cell: String| match cell.is_empty() {
            true => Some(Clock::default()),
            false => Clock::parse(&cell),
        };
        let clocks = self.cells(column).map(clock).collect::<Option<_>>()?;
        self.columns.remove(column);
        self.headers.remove(column);
        Some(clocks)
    }

    fn refusal(&self, doubt: Doubt, cells: &[String]) -> TableError {
        let (Doubt::Date(row, _) | Doubt::PartlyConverted(row)) = doubt;
        let (place, value) = (self.place(row), cells[row].clone());
        let column = self.time_header.written.clone();
        self.table.error(match doubt {
            Doubt::PartlyConverted(_) => TableFault::PartlyConverted { place, value },
            Doubt::Date(_, DateError::Ambiguous(one, other)) => TableFault::AmbiguousDates {
                place,
                column,
                value,
                readings: [one, other],
            },
            Doubt::Date(_, cause) => TableFault::BadDate {
                place,
                column,
                value,
                cause,
            },
        })
    }
}

/// Whether a cell is a number such as `1200.5`, which would also pass for a month.
fn is_decimal(cell: &str) -> bool {
    cell.contains(['.', ',']) && cell.replace(',', ".").parse::<f64>().is_ok() || cell == "0"
}
