//! Series from synthetic records, in whole runs.

use crate::sandbox::Sandbox;

const COLUMN: &str = "
transient = { end = '3 days', outputs = 3, start = { water_table = 1 } }
zone = [{ name = 'soil', outline = [[0, 0], [2, 0], [2, 2], [0, 2]], soil = 'loam' }]
[[boundary]]
name = 'top'
along = [[0, 2], [2, 2]]
flux = RAIN
[[boundary]]
name = 'base'
along = [[0, 0], [2, 0]]
head = POOL
";

#[test]
fn records_give_the_run_that_their_values_would_and_are_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "rain.csv",
        "Data;Chuva (mm)\n15/03/24;4,32\n14/03/24;0\n13/03/24;8,64\n",
    );
    sandbox.write(
        "history.csv",
        "date,level (cm)\n2024-03-10,70\n2024-03-20,170\n",
    );
    let pool = "{ file = 'history.csv', column = 'level' }";
    sandbox.write(
        "a.toml",
        COLUMN
            .replace("RAIN", "{ file = 'rain.csv' }")
            .replace("POOL", pool),
    );
    let rain = "[[0, 0], [0, 1e-7], ['1 d', 1e-7], ['1 d', 0], ['2 d', 0], ['2 d', 5e-8]]";
    sandbox.write(
        "b.toml",
        COLUMN
            .replace("RAIN", rain)
            .replace("POOL", "[[0, 1], ['3 d', 1.3]]"),
    );
    let [recorded, written] = ["a.toml", "b.toml"].map(|name| {
        sandbox.json(&["solve", name])["discharge"]
            .as_f64()
            .unwrap()
    });
    assert!(
        written > 0.0 && (recorded / written - 1.0).abs() < 1e-6,
        "{recorded} {written}"
    );

    let before = sandbox.read("history.csv");
    sandbox.refuses(
        &["solve", "a.toml", "--out", "."],
        &["history.csv is an input"],
    );
    assert_eq!(sandbox.read("history.csv"), before);
}
