//! Parquet files from any writer, sound or damaged.

use std::fs::File;
use std::io::{Cursor, Read};

use polars::prelude::{PolarsError, PolarsResult};
use polars_arrow::array::Array;
use polars_arrow::datatypes::Field;
use polars_parquet::parquet::page::CompressedPage;
use polars_parquet::read::{
    BasicDecompressor, FileMetadata, ParquetType, column_iter_to_arrays, read_metadata,
};
use rayon::prelude::*;

use super::panics::quietly;
use super::stored::{Chunk, Stored};
use super::{arrow_schema, checksum, values};
use crate::table::{Column, Metadata, Table, TableFault};
use crate::{FORMAT_KEY, FORMAT_VERSION, redundancy};

/// The `created_by` of the datasets that have no checksum.
const UNSIGNED: &str = "Polars";

pub(in crate::table) fn read(bytes: &[u8]) -> Result<Table, TableFault> {
    let (footer, metadata) = checked_footer(bytes)?;
    let kinds = footer.schema().fields();
    // Without them the values are the same, so a schema that cannot be read is no fault.
    let described = decoded(|| Ok(arrow_schema::read(&metadata, kinds.len())));
    let described = described.unwrap_or_default();

    // Columns are found by position, because names may repeat.
    let mut leaves = 0..0;
    let spans = kinds.iter().map(|kind| {
        leaves = leaves.end..leaves.end + leaf_count(kind);
        leaves.clone()
    });
    let spans: Vec<_> = spans.collect();
    let column = |(index, kind): (usize, &ParquetType)| {
        let described = described.get(index).cloned();
        let field = values::field(kind, described.as_ref());
        let field = field.ok_or_else(|| fault("a column has no type"))?;
        let (mut arrays, mut groups) = (Vec::new(), Vec::new());
        for group in &footer.row_groups {
            let chunks = group.parquet_columns()[spans[index].clone()].iter();
            let chunks: Vec<_> = chunks.map(|chunk| Chunk::new(bytes, chunk)).collect();
            let parts = decode(&chunks, &field)?;
            if parts.iter().map(|array| array.len()).sum::<usize>() != group.num_rows() {
                return Err(fault(format!("column {} has lost rows", field.name)));
            }
            arrays.extend(parts);
            groups.push((group.num_rows(), chunks));
        }
        let mut column = Column::new(values::of(kind, &field, &arrays));
        if column.len() != footer.num_rows {
            return Err(fault(MISMATCH));
        }
        column.stored = Some(Stored {
            kind: kind.clone(),
            described,
            groups,
        });
        Ok((kind.name().to_owned(), column))
    };
    let columns = kinds.par_iter().enumerate().with_max_len(1);
    let columns: Vec<_> = columns.map(|entry| decoded(|| column(entry))).collect();
    let table = Table {
        columns: columns.into_iter().collect::<Result<_, _>>()?,
        metadata,
        ..Table::default()
    };
    if footer.created_by.as_deref() == Some(UNSIGNED)
        && let Some(details) = redundancy::contradiction(&table)
    {
        return Err(TableFault::DamagedParquet { details });
    }
    Ok(table)
}

/// The key-value pairs of an undamaged file. Those that another program has copied into a file of
/// its own no longer describe the rows, and are left out.
pub(crate) fn read_parquet_metadata(mut file: File) -> Result<Metadata, TableFault> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)
        .map_err(TableFault::Unreadable)?;
    let (footer, metadata) = checked_footer(&bytes)?;
    match footer.created_by.as_deref() {
        Some(UNSIGNED) => read(&bytes).map(|table| table.metadata),
        Some(writer) if checksum::is_signature(writer) => Ok(metadata),
        _ => Ok(Metadata::new()),
    }
}

fn checked_footer(bytes: &[u8]) -> Result<(FileMetadata, Metadata), TableFault> {
    if checksum::is_broken(bytes) {
        let details = "its checksum does not match".to_owned();
        return Err(TableFault::DamagedParquet { details });
    }
    let footer = decoded(|| read_metadata(&mut Cursor::new(bytes)))?;
    let pairs = footer.key_value_metadata().iter().flatten();
    let metadata: Metadata = pairs
        .filter_map(|pair| Some((pair.key.clone(), pair.value.clone()?)))
        .collect();
    let is_known = |version: &&String| version.parse().is_ok_and(|v: u32| v <= FORMAT_VERSION);
    match metadata.get(FORMAT_KEY) {
        Some(version) if !is_known(&version) => Err(TableFault::NewerFormat(version.clone())),
        _ => Ok((footer, metadata)),
    }
}

fn leaf_count(kind: &ParquetType) -> usize {
    match kind {
        ParquetType::PrimitiveType(_) => 1,
        ParquetType::GroupType { fields, .. } => fields.iter().map(leaf_count).sum(),
    }
}

/// One column of one row group.
fn decode(chunks: &[Chunk], field: &Field) -> PolarsResult<Vec<Box<dyn Array>>> {
    let (mut pages, mut types) = (Vec::new(), Vec::new());
    for chunk in chunks {
        // The decoder allocates by the footer's count, and a wild one would abort the program.
        let mut count = 0;
        for page in chunk.pages() {
            if let CompressedPage::Data(page) = page? {
                count += page.num_values() as i64;
            }
        }
        if count != chunk.about.num_values {
            return Err(fault(MISMATCH));
        }
        pages.push(BasicDecompressor::new(chunk.pages(), Vec::new()));
        types.push(&chunk.about.descriptor.primitive_type);
    }
    Ok(column_iter_to_arrays(pages, types, field.clone(), None)?.0)
}

const MISMATCH: &str = "its data do not match its footer";

fn fault(details: impl Into<String>) -> PolarsError {
    PolarsError::ComputeError(details.into().into())
}

fn decoded<T>(decode: impl FnOnce() -> PolarsResult<T>) -> Result<T, TableFault> {
    let outcome = quietly(decode).unwrap_or_else(|| Err(fault(MISMATCH)));
    outcome.map_err(|error| {
        let details = error.to_string().replace(char::is_control, " ");
        match details.contains("Not yet supported") {
            true => TableFault::UnsupportedParquet { details },
            false => TableFault::DamagedParquet { details },
        }
    })
}
