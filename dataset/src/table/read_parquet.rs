//! Parquet files from any writer.
//!
//! Columns are decoded with polars' own Parquet crate and not into a `DataFrame`, which
//! needs a cargo feature for each type (dates, decimals, small integers) and its own threads.

use std::fs::File;
use std::io::Cursor;
use std::panic::{self, AssertUnwindSafe};

use polars::prelude::PolarsResult;
use polars_arrow::array::{Array, BooleanArray, PrimitiveArray, Utf8ViewArray, get_value_display};
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_arrow::types::NativeType;
use polars_parquet::read::schema::parquet_to_arrow_schema;
use polars_parquet::read::{
    BasicDecompressor, FileMetadata, PageReader, column_iter_to_arrays, read_metadata,
};
use rayon::prelude::*;

use super::column::{Column, Texts, Values};
use super::{Metadata, Table, TableFault};
use crate::{FORMAT_KEY, FORMAT_VERSION};

pub(super) const MAGIC: &[u8] = b"PAR1";

pub(super) fn read(bytes: &[u8]) -> Result<Table, TableFault> {
    let footer = decoded(|| read_metadata(&mut Cursor::new(bytes)))?;
    let metadata = checked_metadata(&footer)?;
    let columns: Vec<(String, Column)> = decoded(|| {
        let schema = parquet_to_arrow_schema(footer.schema().fields());
        let fields: Vec<&Field> = schema.iter_values().collect();
        let fields = fields.into_par_iter().with_max_len(1);
        fields
            .map(|field| Ok((field.name.to_string(), column(bytes, &footer, field)?)))
            .collect()
    })?;
    if let Some((name, _)) = columns
        .iter()
        .find(|(_, column)| column.len() != footer.num_rows)
    {
        return Err(TableFault::DamagedParquet {
            details: format!("column {name} has lost rows"),
        });
    }
    Ok(Table {
        columns,
        metadata,
        ..Table::default()
    })
}

/// Reads only the file's footer.
pub(crate) fn read_parquet_metadata(mut file: File) -> Result<Metadata, TableFault> {
    checked_metadata(&decoded(|| read_metadata(&mut file))?)
}

/// The decoder reports some damage by panicking.
fn decoded<T>(decode: impl FnOnce() -> PolarsResult<T>) -> Result<T, TableFault> {
    let details = match panic::catch_unwind(AssertUnwindSafe(decode)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its data do not match its footer".to_owned(),
    };
    Err(TableFault::DamagedParquet { details })
}

fn checked_metadata(footer: &FileMetadata) -> Result<Metadata, TableFault> {
    let pairs = footer.key_value_metadata().iter().flatten();
    let metadata: Metadata = pairs
        .filter_map(|pair| Some((pair.key.clone(), pair.value.clone()?)))
        .collect();
    match metadata.get(FORMAT_KEY) {
        Some(version)
            if !version
                .parse()
                .is_ok_and(|version: u32| version <= FORMAT_VERSION) =>
        {
            Err(TableFault::NewerFormat(version.clone()))
        }
        _ => Ok(metadata),
    }
}

fn column(bytes: &[u8], footer: &FileMetadata, field: &Field) -> PolarsResult<Column> {
    let mut values = empty_values(field.dtype());
    for group in &footer.row_groups {
        let (mut pages, mut types) = (Vec::new(), Vec::new());
        for chunk in group
            .columns_under_root_iter(&field.name)
            .into_iter()
            .flatten()
        {
            let span = chunk.byte_range();
            let data = bytes
                .get(span.start as usize..span.end as usize)
                .unwrap_or_default();
            let reader = PageReader::new(
                Cursor::new(data.to_vec().into()),
                chunk,
                Vec::new(),
                usize::MAX,
            );
            pages.push(BasicDecompressor::new(reader, Vec::new()));
            types.push(&chunk.descriptor().descriptor.primitive_type);
        }
        let (arrays, _) = column_iter_to_arrays(pages, types, field.clone(), None)?;
        arrays
            .iter()
            .for_each(|array| append(&mut values, array.as_ref()));
    }
    Ok(Column(values))
}

fn empty_values(kind: &ArrowDataType) -> Values {
    use ArrowDataType::*;
    match kind {
        Float32 | Float64 => Values::Numbers(Vec::new()),
        Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 => Values::Integers(Vec::new()),
        Boolean => Values::Flags(Vec::new()),
        // Dates, decimals and the rest are kept as they print.
        _ => Values::Texts(Texts::default()),
    }
}

fn append(values: &mut Values, array: &dyn Array) {
    match values {
        Values::Numbers(numbers) => {
            extend(numbers, array, f64::NAN, |value: f64| value);
            extend(numbers, array, f64::NAN, |value: f32| value.into());
        }
        Values::Integers(integers) => {
            macro_rules! extend_from {
                ($($kind:ty),*) => { $(extend(integers, array, None, |value: $kind| Some(value.into()));)* };
            }
            extend_from!(i8, i16, i32, i64, u8, u16, u32);
        }
        Values::Flags(flags) => flags.extend(
            array
                .as_any()
                .downcast_ref::<BooleanArray>()
                .into_iter()
                .flatten(),
        ),
        Values::Texts(texts) | Values::Written(texts, _) => append_texts(texts, array),
    }
}

/// Appends the array's values if they are `T`s.
fn extend<T: NativeType, V: Copy>(
    values: &mut Vec<V>,
    array: &dyn Array,
    missing: V,
    convert: impl Fn(T) -> V,
) {
    match array.as_any().downcast_ref::<PrimitiveArray<T>>() {
        Some(array) if array.null_count() == 0 => {
            values.extend(array.values().iter().map(|&value| convert(value)))
        }
        Some(array) => values.extend(
            array
                .iter()
                .map(|value| value.map_or(missing, |&value| convert(value))),
        ),
        None => {}
    }
}

fn append_texts(texts: &mut Texts, array: &dyn Array) {
    if let Some(array) = array.as_any().downcast_ref::<Utf8ViewArray>() {
        return array
            .iter()
            .for_each(|text| texts.push(text.unwrap_or_default().as_bytes()));
    }
    let display = get_value_display(array, "");
    for row in 0..array.len() {
        let mut text = String::new();
        if array.is_valid(row) && array.dtype() != &ArrowDataType::Null {
            display(&mut text, row).expect("a string takes any text");
        }
        texts.push(text.as_bytes());
    }
}
