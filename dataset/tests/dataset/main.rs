//! The crate, used as a library.

mod formats;
mod parquet;
mod tables;
