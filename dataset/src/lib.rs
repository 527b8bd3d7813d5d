//! The parallel, resumable seepage sweep and its tables.

mod whole_file;

pub use whole_file::{WriteError, write_file, write_file_with};
