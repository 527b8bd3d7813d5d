//! A record, open beside the file that says what it means.

use std::fmt::Display;
use std::path::Path;

use tables::{Entry, Header, Record, TableError};

use super::Clock;
use crate::ModelFile;
use crate::input::{Dimension, Fields, InputError, MISSING_CODES, Place, RECORD_KEYS, Value};

const KEYS: [&str; 5] = ["columns", "ignore", "noise", "datum", "length"];

pub(super) struct Sheet<'a> {
    pub file: &'a ModelFile,
    pub record: Record,
    pub clock: Clock,
    /// The elevation, in the record, of the model's zero.
    pub datum: f64,
    /// The file's `[readings]`.
    table: Option<Fields<'a>>,
}

impl<'a> Sheet<'a> {
    pub fn open(file: &'a ModelFile, path: &Path) -> Result<Self, InputError> {
        let keys = [&KEYS[..], &RECORD_KEYS].concat();
        let table = (file.document().top()).optional("readings", |own| own.table(&keys))?;
        let options = table.as_ref().map(Fields::record_options).transpose()?;
        let record = Record::read(path, &options.unwrap_or_default()).map_err(refusal)?;
        let datum = table.as_ref().and_then(|table| table.get("datum"));
        Ok(Self {
            clock: Clock::new(&record, file.document().seconds_of(&record)?),
            datum: datum.map_or(Ok(0.0), |own| own.quantity(Dimension::Length))?,
            file,
            record,
            table,
        })
    }

    /// One of the values of `[readings]`.
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.table.as_ref()?.get(key)
    }

    pub fn header(&self, column: usize) -> &Header {
        &self.record.headers()[column]
    }

    /// A column's unit, in lower case; empty if it has none.
    pub fn unit(&self, column: usize) -> String {
        (self.header(column).unit.as_deref()).map_or_else(String::new, str::to_lowercase)
    }

    /// Metres in the unit of a column of elevations, which may name its datum, as in `m AOD`.
    pub fn metres(&self, column: usize) -> Option<f64> {
        let unit = self.unit(column);
        let first = unit.split([' ', ',']).next().unwrap_or_default();
        match first.replace('.', "").as_str() {
            "masl" | "mamsl" | "msl" | "maod" | "mod" | "mahd" | "msnm" => Some(1.0),
            length => Dimension::Length.unit(length).ok(),
        }
    }

    /// A column's cells, with a logger's codes for no reading as gaps.
    pub fn entries(&self, column: usize) -> Result<Vec<Entry>, InputError> {
        let entries = self.record.entries(column).map_err(refusal)?;
        let gap = |entry| match entry {
            Entry::Number(number) if MISSING_CODES.contains(&number) => Entry::Missing,
            other => other,
        };
        Ok(entries.into_iter().map(gap).collect())
    }

    /// Says which cells of a column hold words that were taken as gaps.
    pub fn note_on_words(&self, column: usize, words: &[(usize, String)]) -> Option<String> {
        let ((row, word), header) = (words.first()?, &self.header(column).written);
        let word: String = word.chars().take(40).collect();
        Some(format!(
            "column {header:?} has words in {} of its cells, such as {word:?} at {}; they are taken as gaps",
            words.len(),
            self.record.place(*row)
        ))
    }

    pub fn error(&self, problem: impl Display) -> InputError {
        Place::named(self.record.path().display().to_string()).error(problem)
    }

    pub fn column_error(&self, column: usize, problem: impl Display) -> InputError {
        let header = &self.header(column).written;
        self.error(format!("column {header:?} {problem}"))
    }
}

fn refusal(error: TableError) -> InputError {
    Place::named(error.path.display().to_string()).error(error.fault)
}
