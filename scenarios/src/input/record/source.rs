//! One column of a record, as a dam or model file names it.

use std::fmt::Display;
use std::sync::Arc;

use jiff::SignedDuration;
use tables::{DateTime, Header, Record, TableError, Times};

use super::unit::time_unit;
use super::{MISSING_CODES, RECORD_KEYS};
use crate::input::{Fields, InputError, Value, rounded};

const KEYS: [&str; 5] = ["file", "column", "unit", "missing", "stamp"];

pub(super) const DAY: f64 = 86_400.0;

pub(super) struct Source<'a> {
    pub table: Fields<'a>,
    pub record: Arc<Record>,
    pub header: Header,
    /// Seconds: since the start, or since the epoch if it is dated.
    pub times: Vec<f64>,
    /// As written. One at least is not missing.
    pub numbers: Vec<Option<f64>>,
}

impl<'a> Source<'a> {
    pub fn open(value: &Value<'a>) -> Result<Self, InputError> {
        let table = value.table(&[&KEYS[..], &RECORD_KEYS].concat())?;
        let refused = |error: TableError| value.problem(error);
        let (document, options) = (value.document(), table.record_options()?);
        let path = document.resolve(table.required("file")?.text()?);
        let record = document.shelf.record(path, options).map_err(refused)?;
        let column = match (table.get("column"), record.headers()) {
            (None, [_]) => 0,
            _ => (record.position(&table.required("column")?.name()?)).map_err(refused)?,
        };
        let numbers = record.numbers(column).map_err(refused)?.into_iter();
        let source = Self {
            header: record.headers()[column].clone(),
            numbers: (numbers.map(|own| own.filter(|own| !MISSING_CODES.contains(own)))).collect(),
            times: times_of(&record).map_err(|error| value.problem(error))?,
            record,
            table,
        };
        if source.numbers.iter().all(Option::is_none) {
            return Err(source.problem("it holds no number; fill it in, or name another"));
        }
        Ok(source)
    }

    pub fn is_dated(&self) -> bool {
        matches!(self.record.times(), Times::Dates(_))
    }

    /// Which of `choices` the `missing` key makes, if it is there.
    pub fn missing<'c>(&self, choices: &[&'c str]) -> Result<Option<&'c str>, InputError> {
        self.table.optional("missing", |own| own.choice(choices))
    }

    /// One of its times, for messages.
    pub fn when(&self, time: f64) -> String {
        match self.is_dated() {
            true => date(time)
                .strftime("%F %R")
                .to_string()
                .replace(" 00:00", ""),
            false => duration(time),
        }
    }

    pub fn problem(&self, problem: impl Display) -> InputError {
        let (path, column) = (self.record.path().display(), &self.header.written);
        self.table
            .error(format!("{path}, column {column}: {problem}"))
    }

    pub fn problem_at(&self, row: usize, problem: impl Display) -> InputError {
        let (path, column) = (self.record.path().display(), &self.header.written);
        let place = self.record.place(row);
        self.table
            .error(format!("{path}: {place}, column {column}: {problem}"))
    }
}

/// Each row's seconds: since the start, or since the epoch if it is dated.
pub(super) fn times_of(record: &Record) -> Result<Vec<f64>, String> {
    Ok(match record.times() {
        Times::Dates(dates) => dates.iter().copied().map(seconds).collect(),
        Times::Elapsed(times) => {
            let size = time_unit(record)?.unwrap_or(1.0);
            times.iter().map(|time| size * time).collect()
        }
    })
}

/// Near enough to any record for an `f64` to keep its microseconds.
const EPOCH: DateTime = DateTime::constant(2000, 1, 1, 0, 0, 0, 0);

pub(super) fn seconds(date: DateTime) -> f64 {
    date.duration_since(EPOCH).as_secs_f64()
}

pub(super) fn date(seconds: f64) -> DateTime {
    EPOCH.saturating_add(SignedDuration::from_secs(seconds.round() as i64))
}

/// As a file would have it.
pub(super) fn duration(seconds: f64) -> String {
    let units = [(DAY, "days"), (3600.0, "h")];
    let (size, unit) = (units.into_iter())
        .find(|&(size, _)| seconds.abs() >= size && seconds % size == 0.0)
        .unwrap_or((1.0, "s"));
    format!("{} {unit}", rounded(seconds / size))
}
