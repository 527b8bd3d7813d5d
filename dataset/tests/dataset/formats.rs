//! Files that earlier versions and other programs wrote.

use dataset::{Table, TableFault};

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

#[test]
fn a_version_1_dataset_is_still_read() {
    let table = Table::read(format!("{FIXTURES}/dataset-v1.parquet")).unwrap();
    assert_eq!(table.metadata("seepwrap.format_version"), Some("1"));
    let wet = table.complete_rows(&["Rg", "La", "km"]).unwrap();
    assert_eq!((wet.rows.len(), wet.dropped), (134, 34));
    assert_eq!(wet.values[..3], [0.16458039662879453, 10.0, 5.56e-7]);
    assert_eq!(table.groups("dam_id").unwrap().last(), Some(&Some(1)));
}

#[test]
fn a_newer_dataset_is_refused() {
    let mut bytes = std::fs::read(format!("{FIXTURES}/dataset-v1.parquet")).unwrap();
    let key = b"seepwrap.format_version";
    let start = bytes
        .windows(key.len())
        .position(|window| window == key)
        .unwrap();
    // The value follows its type and length.
    bytes[start + key.len() + 2] = b'9';
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let error = Table::read(&file).unwrap_err();
    assert!(
        matches!(&error.fault, TableFault::NewerFormat(version) if version == "9"),
        "{error}"
    );
}

#[test]
fn the_column_types_of_pandas_are_read() {
    let table = Table::read(format!("{FIXTURES}/pandas.parquet")).unwrap();
    let rows = table.complete_rows(&["H", "E", "T", "Lt"]).unwrap();
    assert_eq!((rows.values, rows.dropped), (vec![30.5, 1.0, 0.0, 1.25], 1));
    assert_eq!(
        table.texts("soil").unwrap()[1].as_deref(),
        Some("areia média")
    );
    assert_eq!(
        table.texts("built").unwrap(),
        [Some("1998-01-02".to_owned()), None]
    );
    assert_eq!(table.numbers("notes").unwrap(), [None, None]);
    let message = table.numbers("soil").unwrap_err().to_string();
    assert!(
        message.contains("row 1, column soil: \"argila\""),
        "{message}"
    );
}
