//! Parquet files from any writer, sound or damaged.

use std::fs::File;

use polars::prelude::{PolarsError, PolarsResult};
use polars_arrow::array::Array;
use polars_arrow::datatypes::Field;
use polars_parquet::parquet::page::CompressedPage;
use polars_parquet::read::{BasicDecompressor, ParquetType, column_iter_to_arrays, read_metadata};
use rayon::prelude::*;

use super::stored::{Chunk, Stored};
use super::{Footer, arrow_schema, values};
use crate::quietly;
use crate::table::{Checks, Column, Table, TableFault};

pub(in crate::table) fn read(bytes: &[u8], checks: &dyn Checks) -> Result<Table, TableFault> {
    let (footer, layout) = Footer::with_layout(bytes)?;
    checks.footer(&footer)?;
    let kinds = layout.schema().fields();
    // Without them the values are the same, so a schema that cannot be read is no fault.
    let described = decoded(|| Ok(arrow_schema::read(&footer.metadata, kinds.len())));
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
        for group in &layout.row_groups {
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
        if column.len() != layout.num_rows {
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
        metadata: footer.metadata.clone(),
        ..Table::default()
    };
    checks.rows(&footer, &table)?;
    Ok(table)
}

pub(in crate::table) fn names(file: &mut File) -> Result<Vec<String>, TableFault> {
    let layout = decoded(|| read_metadata(file))?;
    let kinds = layout.schema().fields().iter();
    Ok(kinds.map(|kind| kind.name().to_owned()).collect())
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

pub(super) fn decoded<T>(decode: impl FnOnce() -> PolarsResult<T>) -> Result<T, TableFault> {
    let outcome = quietly(decode).unwrap_or_else(|| Err(fault(MISMATCH)));
    outcome.map_err(|error| {
        let details = error.to_string().replace(char::is_control, " ");
        match details.contains("Not yet supported") {
            true => TableFault::UnsupportedParquet { details },
            false => TableFault::DamagedParquet { details },
        }
    })
}
