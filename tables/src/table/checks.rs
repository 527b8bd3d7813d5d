//! A caller's own checks of a Parquet file.

use super::{Footer, Table, TableFault};

/// What a file format that is built on Parquet asks of each file. Both checks pass by default.
pub trait Checks {
    /// Called before any row is decoded.
    fn footer(&self, _footer: &Footer) -> Result<(), TableFault> {
        Ok(())
    }

    /// Called with one file's rows, before they join those of a folder's other files.
    fn rows(&self, _footer: &Footer, _table: &Table) -> Result<(), TableFault> {
        Ok(())
    }
}

pub(super) struct NoChecks;

impl Checks for NoChecks {}
