//! What Parquet's types mean as a table's cells.

use std::fmt::Display;

use polars_arrow::array::{
    Array, BinaryViewArray, BooleanArray, FixedSizeBinaryArray, ListArray, PrimitiveArray,
    StructArray, Utf8ViewArray, get_value_display,
};
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_arrow::types::{NativeType, i256};
use polars_parquet::read::schema::parquet_to_arrow_schema;
use polars_parquet::read::{ParquetType, PhysicalType, PrimitiveLogicalType};
use polars_utils::float16::pf16;

use crate::quietly;
use crate::table::column::{Texts, Values};

/// The type to decode a column as. The library's own choice is wrong for some of fixed width.
pub(super) fn field(kind: &ParquetType, described: Option<&Field>) -> Option<Field> {
    let schema = parquet_to_arrow_schema(std::slice::from_ref(kind));
    let mut field = schema.iter_values().next()?.clone();
    let described = described.map(Field::dtype);
    // Parquet stores a duration as a bare count.
    if let (ArrowDataType::Int64, Some(span @ ArrowDataType::Duration(_))) =
        (&field.dtype, described)
    {
        field.dtype = span.clone();
    }
    if let ParquetType::PrimitiveType(leaf) = kind
        && let PhysicalType::FixedLenByteArray(width) = leaf.physical_type
    {
        field.dtype = match (field.dtype, leaf.logical_type) {
            _ if let Some(wide @ (ArrowDataType::Int128 | ArrowDataType::UInt128)) = described => {
                wide.clone()
            }
            (ArrowDataType::FixedSizeBinary(_), Some(PrimitiveLogicalType::Float16)) => {
                ArrowDataType::Float16
            }
            (ArrowDataType::Decimal(precision, scale), _) if width > size_of::<i128>() => {
                ArrowDataType::Decimal256(precision, scale)
            }
            (ArrowDataType::Interval(_), _) => ArrowDataType::FixedSizeBinary(width),
            (other, _) => other,
        };
    }
    Some(field)
}

pub(super) fn of(kind: &ParquetType, field: &Field, arrays: &[Box<dyn Array>]) -> Values {
    use ArrowDataType::*;
    let numbers = Values::Numbers;
    let integers = Values::Integers;
    match field.dtype() {
        Float16 => numbers(converted(arrays, f64::NAN, |v: pf16| f32::from(v).into())),
        Float32 => numbers(converted(arrays, f64::NAN, |v: f32| v.into())),
        Float64 => numbers(converted(arrays, f64::NAN, |v: f64| v)),
        Int8 => integers(whole::<i8>(arrays)),
        Int16 => integers(whole::<i16>(arrays)),
        Int32 => integers(whole::<i32>(arrays)),
        Int64 => integers(whole::<i64>(arrays)),
        UInt8 => integers(whole::<u8>(arrays)),
        UInt16 => integers(whole::<u16>(arrays)),
        UInt32 => integers(whole::<u32>(arrays)),
        Boolean => Values::Flags(each::<BooleanArray>(arrays).flatten().collect()),
        Utf8View => {
            let texts = each::<Utf8ViewArray>(arrays).flatten();
            Values::Texts(texts.map(Option::unwrap_or_default).collect())
        }
        // Decimals are among these: their digits are exact, and read as numbers too.
        _ => {
            let cells = arrays.iter().flat_map(|array| {
                (0..array.len()).map(|row| spelled(kind, &**array, row).unwrap_or_default())
            });
            Values::Texts(cells.collect::<Texts>())
        }
    }
}

fn each<A: 'static>(arrays: &[Box<dyn Array>]) -> impl Iterator<Item = &A> {
    arrays.iter().filter_map(|array| cast(&**array))
}

fn cast<A: 'static>(array: &dyn Array) -> Option<&A> {
    array.as_any().downcast_ref()
}

fn whole<T: NativeType + Into<i64>>(arrays: &[Box<dyn Array>]) -> Vec<Option<i64>> {
    converted(arrays, None, |value: T| Some(value.into()))
}

fn converted<T: NativeType, V: Copy>(
    arrays: &[Box<dyn Array>],
    missing: V,
    convert: impl Fn(T) -> V,
) -> Vec<V> {
    let mut values = Vec::with_capacity(arrays.iter().map(|array| array.len()).sum());
    for array in each::<PrimitiveArray<T>>(arrays) {
        match array.null_count() {
            0 => values.extend(array.values().iter().map(|&value| convert(value))),
            _ => values.extend(array.iter().map(|v| v.map_or(missing, |&v| convert(v)))),
        }
    }
    values
}

/// A cell of a column of this `kind`, or a part of one, as text.
fn spelled(kind: &ParquetType, array: &dyn Array, row: usize) -> Option<String> {
    use ArrowDataType::*;
    if array.dtype() == &Null || array.is_null(row) {
        return None;
    }
    let part = |array: &dyn Array, row| spelled(kind, array, row).unwrap_or("null".into());
    Some(match *array.dtype() {
        Decimal(_, scale) => decimal(cast::<PrimitiveArray<i128>>(array)?.value(row), scale),
        Int128 => cast::<PrimitiveArray<i128>>(array)?.value(row).to_string(),
        UInt128 => cast::<PrimitiveArray<u128>>(array)?.value(row).to_string(),
        Decimal256(_, scale) => decimal(cast::<PrimitiveArray<i256>>(array)?.value(row), scale),
        Utf8View => cast::<Utf8ViewArray>(array)?.value(row).to_owned(),
        BinaryView => {
            let bytes = cast::<BinaryViewArray>(array)?.value(row);
            str::from_utf8(bytes).map_or_else(|_| opaque(bytes), str::to_owned)
        }
        FixedSizeBinary(_) => fixed(kind, cast::<FixedSizeBinaryArray>(array)?.value(row)),
        LargeList(_) => {
            let items = cast::<ListArray<i64>>(array)?.value(row);
            let items: Vec<_> = (0..items.len()).map(|row| part(&*items, row)).collect();
            format!("[{}]", items.join(", "))
        }
        Struct(ref fields) => {
            let entries = std::iter::zip(fields, cast::<StructArray>(array)?.values())
                .map(|(field, values)| format!("{}: {}", field.name, part(&**values, row)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        _ => {
            let mut text = String::new();
            // Dates and times out of range, such as SQL's `infinity`, make it panic.
            match quietly(|| get_value_display(array, "")(&mut text, row)) {
                Some(Ok(())) => text,
                _ => "out of range".to_owned(),
            }
        }
    })
}

/// `units` of the last of `scale` decimal places.
fn decimal(units: impl Display, scale: usize) -> String {
    let units = units.to_string();
    let digits = units.trim_start_matches('-');
    let sign = &units[..units.len() - digits.len()];
    let digits = format!("{digits:0>width$}", width = scale + 1);
    match digits.split_at(digits.len() - scale) {
        (whole, "") => format!("{sign}{whole}"),
        (whole, fraction) => format!("{sign}{whole}.{fraction}"),
    }
}

/// Bytes of a fixed width: a UUID, an interval, or anything.
fn fixed(kind: &ParquetType, bytes: &[u8]) -> String {
    use polars_parquet::read::PrimitiveConvertedType::Interval;
    let ParquetType::PrimitiveType(leaf) = kind else {
        return opaque(bytes);
    };
    match (leaf.logical_type, leaf.converted_type, bytes.as_chunks().0) {
        (Some(PrimitiveLogicalType::Uuid), ..) => [0..4, 4..6, 6..8, 8..10, 10..16]
            .map(|group| hex::encode(&bytes[group]))
            .join("-"),
        (_, Some(Interval), &[months, days, milliseconds]) => {
            let [months, days, milliseconds] = [months, days, milliseconds].map(u32::from_le_bytes);
            format!("P{months}M{days}DT{}S", decimal(milliseconds, 3))
        }
        _ => opaque(bytes),
    }
}

/// The prefix keeps bytes from being read as a number.
fn opaque(bytes: &[u8]) -> String {
    format!("0x{}", hex::encode(bytes))
}
