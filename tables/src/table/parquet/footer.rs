//! What a Parquet file says of itself.

use std::io::Cursor;

use polars_parquet::read::{FileMetadata, read_metadata};

use super::checksum;
use super::read::decoded;
use crate::table::{Metadata, TableFault};

/// What a Parquet file says of itself.
#[derive(Clone, Debug)]
pub struct Footer {
    /// The program that wrote the file.
    pub created_by: String,
    /// Its key-value pairs. Programs copy them from file to file, whatever becomes of the rows.
    pub metadata: Metadata,
}

impl Footer {
    /// The footer of a whole file, whose checksum must match if it has one.
    pub fn of(file: &[u8]) -> Result<Self, TableFault> {
        Self::with_layout(file).map(|(footer, _)| footer)
    }

    /// Whether this crate wrote the file, which then has a checksum.
    pub fn is_signed(&self) -> bool {
        checksum::is_signature(&self.created_by)
    }

    pub(super) fn with_layout(file: &[u8]) -> Result<(Self, FileMetadata), TableFault> {
        if checksum::is_broken(file) {
            let details = "its checksum does not match".to_owned();
            return Err(TableFault::DamagedParquet { details });
        }
        let layout = decoded(|| read_metadata(&mut Cursor::new(file)))?;
        let pairs = layout.key_value_metadata().iter().flatten();
        let footer = Self {
            created_by: layout.created_by.clone().unwrap_or_default(),
            metadata: pairs
                .filter_map(|pair| Some((pair.key.clone(), pair.value.clone()?)))
                .collect(),
        };
        Ok((footer, layout))
    }
}
