//! What can be wrong with a table.

use std::fmt;
use std::path::PathBuf;

use jiff::civil::Date;

use super::NumberError;
use crate::date::{DateError, spelled};

/// A table cannot be read, or lacks what was asked of it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct TableError {
    /// The table's file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub fault: TableFault,
}

/// The cause of a [`TableError`].
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum TableFault {
    #[error("cannot read the file: {0}")]
    Unreadable(std::io::Error),
    #[error("the file is empty, but needs a header and rows")]
    Empty,
    #[error(
        "the file is not Parquet, plain CSV or a workbook that opens without a password; \
         save it as \"CSV UTF-8\""
    )]
    NotATable,
    #[error("the workbook is damaged ({details}); save it again, or as \"CSV UTF-8\"")]
    DamagedWorkbook { details: String },
    #[error("no sheet is named {name:?}; the sheets are {}", known.join(", "))]
    MissingSheet { name: String, known: Vec<String> },
    #[error(
        "several sheets hold tables ({}); save one alone or, in a dam or model file, add sheet = {:?}",
        .0.join(", "), .0[0]
    )]
    SeveralSheets(Vec<String>),
    #[error("the Parquet file is cut short or damaged ({details}); copy or write it again")]
    DamagedParquet { details: String },
    #[error(
        "the Parquet file has a type or an encoding that cannot be read ({details}); \
         write it again with default options, or as CSV"
    )]
    UnsupportedParquet { details: String },
    #[error("the folder holds no Parquet files; name the table's own file")]
    NoParts,
    #[error(
        "the columns differ from those of {}, so the folder is not one table; name one of its files",
        .0.display()
    )]
    UnlikePart(PathBuf),
    /// By the caller's [`Checks`](super::Checks).
    #[error(transparent)]
    Refused(Box<dyn std::error::Error + Send + Sync>),
    #[error(
        "line {line} has {cells} cells but the header on line {header_line} has {columns}; \
         delete the line if it is not data, and quote any cell that holds the separator {separator:?}"
    )]
    RaggedRow {
        line: u64,
        cells: usize,
        header_line: u64,
        columns: usize,
        separator: char,
    },
    #[error("{0} holds the sums of the rows above it, and is not data; delete it")]
    Totals(Place),
    #[error("line {line} opens a quotation mark that is never closed")]
    OpenQuote { line: u64 },
    #[error("no column is named {name:?}; the columns are {}", known.join(", "))]
    MissingColumn { name: String, known: Vec<String> },
    #[error("more than one column is named {0:?}; rename the others")]
    RepeatedColumn(String),
    #[error("{place}, column {column}: {value:?} {cause}")]
    BadCell {
        place: Place,
        column: String,
        value: String,
        cause: NumberError,
    },
    #[error("a record needs a header, and below it rows that start with a date or a time")]
    NotARecord,
    #[error("{0} has no date or time; fill it in, or delete the row")]
    Undated(Place),
    #[error("{place}, column {column}: {value:?} {cause}")]
    BadDate {
        place: Place,
        column: String,
        value: String,
        cause: DateError,
    },
    #[error(
        "{place}, column {column}: {value:?} could be {} or {}; write dates as {}, \
         or add dates = \"day-first\", \"month-first\" or \"year-first\"",
        spelled(&readings[0]), spelled(&readings[1]), readings[0]
    )]
    AmbiguousDates {
        place: Place,
        column: String,
        value: String,
        readings: [Date; 2],
    },
    #[error(
        "{place}: {value:?} is unlike the other dates, and the rows are out of order, so a \
         spreadsheet may have swapped some days and months; write all dates in one form"
    )]
    PartlyConverted { place: Place, value: String },
}

/// Where a row is, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A line of a CSV file.
    Line(u64),
    /// A row of a sheet, or of any other table.
    Row(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Row(row) => write!(f, "row {row}"),
        }
    }
}
