//! Tables to Parquet, with a checksum. New columns are compressed with zstd.

use std::borrow::Borrow;
use std::io::{self, Write};

use polars::prelude::{CompatLevel, NamedFrom, PolarsError, PolarsResult, Series};
use polars_arrow::array::Array;
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_parquet::parquet::write::{FileWriter, WriteOptions as FileOptions};
use polars_parquet::read::{ParquetError, ParquetType, fallible_streaming_iterator};
use polars_parquet::write::{
    CompressedPage, CompressionOptions, Compressor, DynIter, DynStreamingIterator, KeyValue,
    SchemaDescriptor, StatisticsOptions, Version, WriteOptions, array_to_columns,
    get_dtype_encoding, to_parquet_type,
};
use rayon::prelude::*;

use super::checksum::{Summing, blank_signature};
use super::{Stored, arrow_schema};
use crate::table::{Cells, Column, Metadata, Table};

/// Writes tables with the same columns, one after another, holding one at a time.
pub fn write_parquet(
    file: impl Write,
    parts: impl IntoIterator<Item = io::Result<impl Borrow<Table>>>,
    mut metadata: Metadata,
) -> io::Result<()> {
    let mut parts = parts.into_iter().map(|part| Part::of(part?.borrow()));
    let first = parts.next().transpose()?.unwrap_or_default();
    let kinds = first.columns.iter().map(Source::kind).cloned();
    let schema = SchemaDescriptor::new("root".into(), kinds.collect());
    if let Some(fields) = first.columns.iter().map(Source::described).collect() {
        let described = arrow_schema::write(fields, &metadata);
        metadata.insert(arrow_schema::KEY.to_owned(), described);
    }
    let pairs = (metadata.into_iter()).map(|(key, value)| KeyValue::new(key, value));

    let options = FileOptions {
        version: Version::V1,
        write_statistics: false,
    };
    let mut file = Summing::new(file);
    let mut writer = FileWriter::new(&mut file, schema, options, Some(blank_signature()));
    for part in std::iter::once(Ok(first)).chain(parts) {
        part?.write(&mut writer).map_err(io::Error::other)?;
    }
    (writer.end(Some(pairs.collect()))).map_err(io::Error::other)?;
    file.finish()
}

#[derive(Default)]
struct Part {
    /// The rows of each row group. Copied columns bring their own.
    groups: Vec<usize>,
    columns: Vec<Source>,
}

impl Part {
    fn of(table: &Table) -> io::Result<Self> {
        let stored = (table.columns.iter()).find_map(|(_, column)| column.stored.as_ref());
        let columns = (table.columns.par_iter()).map(|(name, column)| Source::of(name, column));
        Ok(Self {
            groups: stored.map_or(vec![table.row_count()], |stored| {
                stored.groups.iter().map(|(rows, _)| *rows).collect()
            }),
            columns: (columns.collect::<PolarsResult<_>>()).map_err(io::Error::other)?,
        })
    }

    fn write(&self, writer: &mut FileWriter<impl Write>) -> PolarsResult<()> {
        let mut start = 0;
        for (group, &rows) in self
            .groups
            .iter()
            .enumerate()
            .filter(|(_, rows)| **rows > 0)
        {
            let columns = (self.columns.par_iter()).map(|column| column.pages(group, start, rows));
            let columns: Vec<_> = columns.collect::<PolarsResult<_>>()?;
            let chunks = columns.iter().flatten().map(|pages| {
                let pages = fallible_streaming_iterator::convert(pages.iter().map(Ok));
                Ok(DynStreamingIterator::new(pages))
            });
            writer.write::<PolarsError>(rows as u64, DynIter::new(chunks))?;
            start += rows;
        }
        Ok(())
    }
}

enum Source {
    Copied(Stored),
    New(ParquetType, Field, Box<dyn Array>),
}

impl Source {
    fn of(name: &str, column: &Column) -> PolarsResult<Self> {
        if let Some(stored) = &column.stored {
            return Ok(Self::Copied(stored.clone()));
        }
        let array = series(column).to_arrow(0, CompatLevel::newest());
        // More readers know plain strings than know views of them.
        let dtype = match array.dtype() {
            ArrowDataType::Utf8View => ArrowDataType::LargeUtf8,
            other => other.clone(),
        };
        let field = Field::new(name.into(), dtype, true);
        Ok(Self::New(to_parquet_type(&field)?, field, array))
    }

    fn kind(&self) -> &ParquetType {
        match self {
            Self::Copied(Stored { kind, .. }) | Self::New(kind, ..) => kind,
        }
    }

    fn described(&self) -> Option<Field> {
        match self {
            Self::Copied(stored) => stored.described.clone(),
            Self::New(_, field, _) => Some(field.clone()),
        }
    }

    /// Each leaf's pages in one row group.
    fn pages(
        &self,
        group: usize,
        start: usize,
        rows: usize,
    ) -> PolarsResult<Vec<Vec<CompressedPage>>> {
        let (kind, array) = match self {
            Self::New(kind, _, array) => (kind.clone(), array.sliced(start, rows)),
            Self::Copied(stored) => {
                let (_, chunks) = &stored.groups[group];
                return chunks.iter().map(|chunk| Ok(chunk.copy()?)).collect();
            }
        };
        let options = WriteOptions {
            statistics: StatisticsOptions::empty(),
            version: Version::V1,
            compression: CompressionOptions::Zstd(None),
            data_page_size: None,
        };
        let encodings = get_dtype_encoding(array.dtype());
        let leaves = array_to_columns(array, kind, options, &encodings)?;
        let compressed = leaves.into_iter().map(|pages| {
            let pages = pages.map(|page| page.map_err(ParquetError::from));
            let pages = Compressor::new_from_vec(pages, options.compression, Vec::new());
            Ok(pages.collect::<Result<_, _>>()?)
        });
        compressed.collect()
    }
}

fn series(column: &Column) -> Series {
    let name = Default::default();
    match column.cells_by_type() {
        Cells::Numbers(values) => {
            let values = values.iter().map(|&v| (!v.is_nan()).then_some(v));
            Series::new(name, values.collect::<Vec<_>>())
        }
        Cells::Integers(values) => Series::new(name, &*values),
        Cells::Flags(values) => Series::new(name, values),
        Cells::Texts(values) => Series::new(name, values),
    }
}
