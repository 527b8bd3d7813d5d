//! Parquet files, through polars' Parquet crate.
//!
//! A `DataFrame` is no use in between: it cannot hold two columns of one name, needs a cargo
//! feature for each type, and brings its own threads.

mod arrow_schema;
mod checksum;
mod footer;
mod read;
mod stored;
mod values;
mod write;

pub(super) use arrow_schema::PANDAS_KEY;
pub use footer::Footer;
pub(super) use read::{names, read};
pub(super) use stored::Stored;
pub use write::write_parquet;

/// Whether these bytes start or end as a Parquet file does. A damaged one may do only one.
pub(super) fn has_parquet_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PAR1") || bytes.ends_with(b"\0PAR1")
}
