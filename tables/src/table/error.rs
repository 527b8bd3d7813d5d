//! What can be wrong with a table.

use std::fmt;
use std::path::PathBuf;

use super::NumberError;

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
        "the file is neither Parquet nor plain CSV (a workbook or an archive, perhaps); \
         save it as \"CSV UTF-8\""
    )]
    NotATable,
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
    #[error("line {line} holds the sums of the rows above it, and is not data; delete the line")]
    Totals { line: u64 },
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
}

/// Where a row is, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A line of a CSV file.
    Line(u64),
    /// A row of any other table.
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
