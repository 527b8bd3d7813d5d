//! Datasets that other versions wrote.

use dataset::NewerFormat;
use tables::TableFault;

const VERSION_1: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/fixtures/dataset-v1.parquet"
);

#[test]
fn a_version_1_dataset_is_still_read() {
    let table = dataset::read(VERSION_1).unwrap();
    assert_eq!(table.metadata("seepwrap.format_version"), Some("1"));
    let wet = table.complete_rows(&["Rg", "La", "km"]).unwrap();
    assert_eq!((wet.rows.len(), wet.dropped), (134, 34));
    assert_eq!(wet.values[..3], [0.16458039662879453, 10.0, 5.56e-7]);
    assert_eq!(table.groups("dam_id").unwrap().last(), Some(&Some(1)));
}

#[test]
fn a_newer_dataset_is_refused() {
    let mut bytes = std::fs::read(VERSION_1).unwrap();
    let key = b"seepwrap.format_version";
    let start = bytes
        .windows(key.len())
        .position(|window| window == key)
        .unwrap();
    // The value follows its type and length.
    bytes[start + key.len() + 2] = b'9';
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let error = dataset::read(&file).unwrap_err();
    assert!(
        matches!(&error.fault, TableFault::Refused(cause) if cause.downcast_ref() == Some(&NewerFormat("9".into()))),
        "{error}"
    );
}

#[test]
fn a_stored_dataset_without_a_checksum_is_refused_in_one_line_if_it_contradicts_itself() {
    let bytes = std::fs::read(VERSION_1).unwrap();
    let original = dataset::read(VERSION_1).unwrap().numbers("Rg").unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut faults = Vec::new();
    for index in (0..bytes.len()).step_by(13) {
        let mut bytes = bytes.clone();
        bytes[index] ^= 1 << (index % 8);
        std::fs::write(&file, bytes).unwrap();
        match dataset::read(&file) {
            Ok(table) => assert_eq!(table.numbers("Rg").unwrap(), original),
            Err(error) => faults.push(error.fault.to_string()),
        }
    }
    assert!(faults.len() > 100);
    assert!(faults.iter().any(|fault| fault.contains("disagrees")));
    for fault in faults {
        assert_eq!(fault.lines().count(), 1, "{fault}");
    }
}
