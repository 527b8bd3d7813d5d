//! The description of a file's columns that Arrow's writers add to Parquet's own.

use base64::prelude::{BASE64_STANDARD, Engine};
use polars_arrow::datatypes::{ArrowSchema, Field};
use polars_arrow::io::ipc::read::deserialize_schema;
use polars_arrow::io::ipc::write::{default_ipc_fields, schema_to_bytes};

use crate::table::Metadata;

pub(super) const KEY: &str = "ARROW:schema";

/// Where pandas notes a frame's index and its own types.
pub(in crate::table) const PANDAS_KEY: &str = "pandas";

/// Before the schema stand this and the schema's length, in as many bytes.
const MARKER: [u8; 4] = [0xff; 4];

/// The description of each of a file's `count` columns, or of none.
pub(super) fn read(metadata: &Metadata, count: usize) -> Vec<Field> {
    let fields = metadata.get(KEY).and_then(|text| {
        let message = BASE64_STANDARD.decode(text).ok()?;
        let (schema, ..) = deserialize_schema(message.get(2 * MARKER.len()..)?).ok()?;
        Some(schema.into_iter_values().collect::<Vec<_>>())
    });
    (fields.filter(|fields| fields.len() == count)).unwrap_or_default()
}

pub(super) fn write(fields: Vec<Field>, metadata: &Metadata) -> String {
    // The keys only keep columns of one name apart.
    let keys = (0_usize..).map(|key| key.to_string().into());
    let schema: ArrowSchema = keys.zip(fields).collect();
    let notes = metadata.get(PANDAS_KEY);
    let notes = notes.map(|notes| [(PANDAS_KEY.into(), notes.as_str().into())].into());
    let ids = default_ipc_fields(schema.iter_values());
    let message = schema_to_bytes(&schema, &ids, notes.as_ref());
    let length = (message.len() as u32).to_le_bytes();
    BASE64_STANDARD.encode([&MARKER[..], &length, &message].concat())
}
