//! Tables to zstd Parquet, through polars.

use std::borrow::Borrow;
use std::io::{self, Write};

use polars::prelude::{
    DataFrame, IntoColumn, KeyValueMetadata, NamedFrom, ParquetCompression, ParquetWriter,
    PolarsError, Series, StatisticsOptions,
};
use rayon::prelude::*;

use super::column::{Cell, Column, Values};
use super::{Metadata, Table, number};

/// Writes tables with the same columns as the row groups of one file, holding one at a time.
pub(crate) fn write_parquet(
    file: impl Write,
    parts: impl IntoIterator<Item = io::Result<impl Borrow<Table>>>,
    metadata: Metadata,
) -> io::Result<()> {
    let mut frames = parts.into_iter().map(|part| frame(part?.borrow()));
    let first = frames.next().transpose()?.unwrap_or_default();
    let mut writer = ParquetWriter::new(file)
        .with_compression(ParquetCompression::Zstd(None))
        .with_key_value_metadata(Some(KeyValueMetadata::from_static(
            metadata.into_iter().collect(),
        )))
        .with_statistics(StatisticsOptions::empty())
        .set_parallel(false)
        .batched(first.schema())
        .map_err(io_error)?;
    for frame in std::iter::once(Ok(first)).chain(frames) {
        writer.write_batch(&frame?).map_err(io_error)?;
    }
    writer.finish().map(drop).map_err(io_error)
}

fn io_error(error: PolarsError) -> io::Error {
    io::Error::other(error)
}

fn frame(table: &Table) -> io::Result<DataFrame> {
    let columns = table
        .columns
        .par_iter()
        .map(|(name, column)| series(name, column).into_column());
    DataFrame::new(table.row_count(), columns.collect()).map_err(io_error)
}

fn series(name: &str, column: &Column) -> Series {
    let name = name.into();
    let cells = || (0..column.len()).map(|row| column.cell(row));
    match &column.0 {
        Values::Numbers(values) => {
            let values = values
                .iter()
                .map(|&value| (!value.is_nan()).then_some(value));
            Series::new(name, values.collect::<Vec<_>>())
        }
        Values::Integers(values) => Series::new(name, values),
        Values::Flags(values) => Series::new(name, values),
        Values::Written(texts, _)
            if texts.filled().all(|text| number::flag(text).is_none())
                && let Ok(numbers) = cells().map(Cell::number).collect::<Result<Vec<_>, _>>() =>
        {
            let integers: Vec<_> = cells().map(Cell::integer).collect();
            match std::iter::zip(&integers, &numbers)
                .all(|(integer, number)| integer.is_some() == number.is_some())
            {
                true => Series::new(name, integers),
                false => Series::new(name, numbers),
            }
        }
        Values::Texts(_) | Values::Written(..) => {
            Series::new(name, cells().map(Cell::text).collect::<Vec<_>>())
        }
    }
}
