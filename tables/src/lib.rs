//! Tables in Parquet and CSV, and files that appear whole or not at all.
//!
//! A [`Table`] reads what spreadsheets and data frames save, and writes it back unchanged beside
//! new columns. A caller with a file format of its own adds its [`Checks`].

mod table;
mod whole_file;

pub use table::{
    Checks, Column, CompleteRows, Footer, Metadata, NumberError, Place, Table, TableError,
    TableFault, column_names, has_parquet_ends, is_parquet, write_parquet,
};
pub use whole_file::{WriteError, remove_drafts, write_file, write_file_with};
