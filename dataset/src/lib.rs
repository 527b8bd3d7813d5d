//! The parallel, resumable seepage sweep and its tables.

mod table;
mod whole_file;

pub use table::{Column, CompleteRows, NumberError, Place, Table, TableError, TableFault};
pub use whole_file::{WriteError, write_file, write_file_with};

/// The layout of the datasets that this version writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;

/// The key of [`FORMAT_VERSION`] in a dataset's metadata.
const FORMAT_KEY: &str = "seepwrap.format_version";
