//! Tables in Parquet, CSV and workbooks, and files that appear whole or not at all.
//!
//! A [`Table`] reads what spreadsheets and data frames save, and writes it back unchanged beside
//! new columns. A caller with a file format of its own adds its [`Checks`]. A [`Record`] is a
//! table with a date or a time for each row.

mod date;
mod panics;
mod record;
mod table;
mod whole_file;

pub use date::{DateError, DateOrder, parse_date};
pub use jiff::civil::DateTime;
pub use panics::quietly;
pub use record::{Entry, Header, Record, RecordOptions, Times};
pub use table::{
    Cells, Checks, Column, CompleteRows, Footer, Metadata, NumberError, Place, Table, TableError,
    TableFault, column_names, has_parquet_ends, is_parquet, write_parquet,
};
pub use whole_file::{WriteError, remove_drafts, write_file, write_file_with};
