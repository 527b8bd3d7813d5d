//! What a dataset's file must be, beyond sound Parquet.

use std::fs;
use std::path::Path;

use tables::{Checks, Footer, Metadata, Table, TableError, TableFault};

use crate::redundancy;

/// The layout of the datasets that this version writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;

/// The key of [`FORMAT_VERSION`] in a dataset's metadata.
pub(crate) const FORMAT_KEY: &str = "seepwrap.format_version";

/// The key, in a dataset's metadata, of the version of the solver that made it.
pub const SOLVER_KEY: &str = "seepwrap.solver_version";

/// The key of a JSON object from column to unit.
pub(crate) const UNITS_KEY: &str = "seepwrap.units";

/// The writer of the datasets that have no checksum.
const UNSIGNED: &str = "Polars";

/// A dataset has this format version, which is too new to be read.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "the dataset has format version {0}, but this seepwrap reads up to {FORMAT_VERSION}; \
     install a newer seepwrap"
)]
pub struct NewerFormat(pub String);

/// Reads any table as [`Table::read`] does, but refuses a dataset that has a newer format or
/// contradicts itself.
pub fn read(path: impl AsRef<Path>) -> Result<Table, TableError> {
    Table::read_with(path.as_ref(), &DatasetChecks)
}

/// The key-value pairs of an undamaged file. Those that another program has copied into a file of
/// its own no longer describe the rows, and are left out.
pub(crate) fn read_metadata(path: &Path) -> Result<Metadata, TableFault> {
    let footer = Footer::of(&fs::read(path).map_err(TableFault::Unreadable)?)?;
    DatasetChecks.footer(&footer)?;
    if footer.created_by == UNSIGNED {
        read(path).map_err(|error| error.fault)?;
    } else if !footer.is_signed() {
        return Ok(Metadata::new());
    }
    Ok(footer.metadata)
}

pub(crate) fn with_pairs<const N: usize>(
    mut metadata: Metadata,
    pairs: [(&str, String); N],
) -> Metadata {
    metadata.extend(pairs.map(|(key, value)| (key.to_owned(), value)));
    metadata
}

struct DatasetChecks;

impl Checks for DatasetChecks {
    fn footer(&self, footer: &Footer) -> Result<(), TableFault> {
        let is_known = |version: &str| version.parse().is_ok_and(|v: u32| v <= FORMAT_VERSION);
        match footer.metadata.get(FORMAT_KEY) {
            Some(version) if !is_known(version) => {
                Err(TableFault::Refused(NewerFormat(version.clone()).into()))
            }
            _ => Ok(()),
        }
    }

    fn rows(&self, footer: &Footer, table: &Table) -> Result<(), TableFault> {
        if footer.created_by == UNSIGNED
            && let Some(details) = redundancy::contradiction(table)
        {
            return Err(TableFault::DamagedParquet { details });
        }
        Ok(())
    }
}
