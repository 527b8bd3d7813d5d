//! Files as other programs write them, which are not in the repository.

use tables::Table;

use crate::sandbox::Sandbox;

fn case(name: &str) -> String {
    format!(
        "{}/../../shared/cases/files/{name}",
        env!("CARGO_MANIFEST_DIR")
    )
}

fn predicted(name: &str, out: &str) -> Table {
    let sandbox = Sandbox::new();
    sandbox.text(&[
        "predict",
        "--input",
        &case(name),
        "--out",
        out,
        "--extrapolate",
    ]);
    Table::read(sandbox.path(out)).unwrap()
}

#[test]
#[ignore = "reads files that are not in the repository"]
fn shared_decimals_predict_as_doubles_do() {
    let [decimal, double] = ["decimal.parquet", "decimal-as-double.parquet"]
        .map(|name| predicted(name, "out.csv").numbers("La_predicted").unwrap());
    assert!(decimal.iter().any(Option::is_some));
    assert_eq!(decimal, double);
}

#[test]
#[ignore = "reads files that are not in the repository"]
fn shared_damage_gets_one_message() {
    for name in ["bit-flipped.parquet", "damaged.parquet"] {
        let printed = Sandbox::new().exits(2, &["predict", "--input", &case(name), "--out", "o"]);
        assert_eq!(printed.stderr.lines().count(), 1);
        assert!(printed.stderr.contains("damaged"), "{}", printed.stderr);
    }
}

#[test]
#[ignore = "reads files that are not in the repository"]
fn shared_tables_are_copied_as_they_are() {
    for (name, column) in [
        ("ids.csv", "id"),
        ("more-ids.csv", "date"),
        ("utf16.csv", "name"),
        ("windows-1252.csv", "name"),
        ("f16.parquet", "H"),
        ("dupnames.parquet", "H"),
    ] {
        let input = Table::read(case(name)).unwrap();
        let output = predicted(name, "out.parquet");
        assert!(input.names().eq(output.names().take(input.names().count())));
        assert_eq!(input.texts(column).unwrap(), output.texts(column).unwrap());
    }
}
