//! The crate, used as a library.

mod csv;
mod parquet;
mod records;
