//! Parquet's types, folders of parts, and damage.

use std::fs;

use tables::{Column, Table, TableFault};

use crate::csv::{read, written};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

fn csv(table: &Table) -> String {
    String::from_utf8(written(table, "out.csv")).unwrap()
}

fn types() -> Table {
    Table::read(format!("{FIXTURES}/types.parquet")).unwrap()
}

#[test]
fn every_numeric_type_gives_its_value_and_no_other_gives_any() {
    let table = types();
    for name in ["decimal", "long_decimal", "wide_decimal"] {
        let values = table.numbers(name).unwrap();
        assert_eq!(values, [Some(0.079), None, Some(-1.005)]);
    }
    let halves = table.numbers("half").unwrap();
    assert_eq!(halves, [Some(0.5), None, Some(-30.25)]);
    assert_eq!(table.numbers("id").unwrap()[2], Some(7.0));
    for name in ["bytes", "day", "at", "tags"] {
        let fault = table.numbers(name).unwrap_err().fault;
        assert!(matches!(fault, TableFault::BadCell { .. }), "{name}");
    }
}

#[test]
fn copied_columns_keep_their_values_beside_a_new_one() {
    let table = types().with("new", Column::integers([4, 5, 6]));
    let copy = read(written(&table, "out.parquet")).unwrap();
    for table in [table, copy] {
        assert_eq!(
            csv(&table),
            "decimal,long_decimal,wide_decimal,half,single,id,bytes,day,at,tags,n,n,new\n\
             0.079,0.0790,0.079,0.5,0.079,18446744073709551615,0x1234,2020-01-02,2020-01-02 03:00:00,\"[a, b]\",007,1,4\n\
             ,,,,,,,,,,,2,5\n\
             -1.005,-1.0050,-1.005,-30.25,30.0,7,0x1e05,out of range,,[],,3,6\n"
        );
    }
}

#[test]
fn a_partitioned_folder_is_one_table_with_a_column_for_each_key() {
    let table = Table::read(format!("{FIXTURES}/parts")).unwrap();
    assert_eq!(table.files().len(), 3);
    let heights = table.numbers("H").unwrap();
    assert_eq!(heights, [12.5, 30.0, 30.0].map(Some));
    assert_eq!(
        csv(&table),
        "Rg,span,H,site\n0.079,90s,12.5,007\n-1.005,0s,30,\n,,30,a b/c\n"
    );
    let copy = read(written(&table, "out.parquet")).unwrap();
    assert_eq!(copy.texts("Rg").unwrap(), table.texts("Rg").unwrap());
}

#[test]
fn a_folder_of_unlike_tables_or_of_none_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let fault = || Table::read(&folder).unwrap_err().fault;
    assert!(matches!(fault(), TableFault::NoParts));
    for name in ["a", "b"] {
        let table = Table::new().with(name, Column::numbers([1.0]));
        let path = folder.path().join(format!("{name}.parquet"));
        table.write(path).unwrap();
    }
    assert!(matches!(fault(), TableFault::UnlikePart(_)));
}

/// What is read after each flip of one bit, in every `step`th byte.
fn flipped(bytes: &[u8], step: usize) -> impl Iterator<Item = Result<Table, TableFault>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    (0..bytes.len()).step_by(step).map(move |index| {
        let mut bytes = bytes.to_vec();
        bytes[index] ^= 1 << (index % 8);
        fs::write(&file, bytes).unwrap();
        Table::read(&file).map_err(|error| error.fault)
    })
}

#[test]
fn no_flipped_bit_changes_a_value_in_a_file_that_we_wrote() {
    let table = Table::new()
        .with("x", Column::numbers((0..20).map(|x| f64::from(x).sqrt())))
        .with("name", Column::texts((0..20).map(|x| format!("dam {x}"))));
    let mut unnoticed = 0;
    for outcome in flipped(&written(&table, "out.parquet"), 1) {
        match outcome {
            Ok(found) => {
                assert_eq!(csv(&found), csv(&table));
                unnoticed += 1;
            }
            Err(fault) => assert!(matches!(fault, TableFault::DamagedParquet { .. })),
        }
    }
    // Only a flip in the words before the checksum can hide it.
    assert!(unnoticed <= "seepwrap, SHA-256 ".len());
}

#[test]
fn damage_to_a_file_without_a_checksum_gives_one_line_and_no_crash() {
    let bytes = fs::read(format!("{FIXTURES}/types.parquet")).unwrap();
    let faults: Vec<_> = flipped(&bytes, 7).filter_map(Result::err).collect();
    assert!(faults.len() > 100);
    for fault in faults {
        assert_eq!(fault.to_string().lines().count(), 1, "{fault}");
    }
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
