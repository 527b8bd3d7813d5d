//! A study of any file, from its sweep to a surrogate of its results.

use std::fs;
use std::sync::LazyLock;

use scenarios::dam::Dam;
use serde_json::json;
use tables::Table;

use crate::sandbox::Sandbox;
use crate::surrogate::words;

/// Two soils in series, whose flow is known exactly.
const SERIES: &str = r#"
[section]
element_size = 1

[[zone]]
name = "a"
outline = [[0, 0], [4, 0], [4, 1], [0, 1]]
soil = { ks = 1e-5, curve = "saturated" }

[[zone]]
name = "b"
outline = [[4, 0], [10, 0], [10, 1], [4, 1]]
soil = { ks = 1e-6, curve = "saturated" }

[[boundary]]
name = "pool"
along = [[0, 0], [0, 1]]
head = 12

[[boundary]]
name = "tail"
along = [[10, 0], [10, 1]]
head = 2

[[probe]]
name = "joint"
at = [4, 0.5]

[[load_case]]
name = "high tail"
set = { "boundary.tail.head" = 5 }
"#;

const STUDY: &str = r#"
[study]
base = "series.toml"
samples = 150

[vary]
"zone.a.soil.ks" = { min = 1e-7, max = 1e-4, log = true }
"zone.b.soil.ks" = { min = "1e-5 cm/s", max = 1e-4, log = true }
"boundary.pool.head" = { min = 8, max = 20 }
"#;

const SWEEP: &str = "sweep --study site/study.toml --out d.parquet";
const TRAIN: &str = "train-surrogate --data d.parquet --folds 0 --hidden 12-8";

fn site(study: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("site")).unwrap();
    sandbox.write("site/series.toml", SERIES);
    sandbox.write("site/study.toml", study);
    sandbox
}

static DATASET: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let sandbox = site(STUDY);
    sandbox.text(&words(SWEEP));
    fs::read(sandbox.path("d.parquet")).unwrap()
});

fn swept() -> Sandbox {
    let sandbox = site(STUDY);
    sandbox.write("d.parquet", &*DATASET);
    sandbox
}

fn run(sandbox: &Sandbox, command: &str, options: &str) -> serde_json::Value {
    sandbox.json(&words(&format!("{command} {options}")))
}

fn table(sandbox: &Sandbox, name: &str) -> Table {
    Table::read(sandbox.path(name)).unwrap()
}

fn column(table: &Table, name: &str) -> Vec<f64> {
    table.numbers(name).unwrap().into_iter().flatten().collect()
}

#[test]
fn each_sample_and_load_case_has_a_row_with_the_exact_flow() {
    let table = table(&swept(), "d.parquet");
    assert_eq!(table.row_count(), 300);
    let [a, b, pool, discharge, head] = [
        "zone.a.soil.ks",
        "zone.b.soil.ks",
        "boundary.pool.head",
        "discharge",
        "head_joint",
    ]
    .map(|name| column(&table, name));
    let cases = table.texts("load_case").unwrap();
    for row in 0..300 {
        let (case, tail) = [("base", 2.0), ("high tail", 5.0)][row % 2];
        assert_eq!(cases[row].as_deref(), Some(case));
        let exact = (pool[row] - tail) / (4.0 / a[row] + 6.0 / b[row]);
        assert!((discharge[row] / exact - 1.0).abs() < 1e-5, "row {row}");
        assert!(
            (head[row] - pool[row] + 4.0 * exact / a[row]).abs() < 1e-5,
            "row {row}"
        );
    }
}

#[test]
fn shards_threads_and_a_copy_for_slurm_all_give_the_same_file() {
    let sandbox = site(STUDY);
    assert_eq!(
        run(&sandbox, SWEEP, "--shard 1/3 --threads 1")["solved"],
        100
    );
    let work = run(&sandbox, SWEEP, "--shard 2/3")["work"].clone();
    let script = sandbox.text(&words(&format!("{SWEEP} --slurm 3 --print-script")));
    let copy = format!("{}/study.toml", work.as_str().unwrap());
    assert!(script.contains(&copy), "{script}");

    sandbox.write("site/series.toml", SERIES.replace("head = 2", "head = 3"));
    let finished = run(&sandbox, "sweep --threads 3 --out d.parquet --study", &copy);
    assert_eq!(
        (&finished["solved"], &finished["rows"]),
        (&json!(100), &json!(300))
    );
    assert!(fs::read(sandbox.path("d.parquet")).unwrap() == *DATASET);
    sandbox.refuses(
        &words(SWEEP),
        &["a different sweep", "150 samples of series.toml"],
    );
    sandbox.refuses(&words(&format!("{SWEEP} --dams 3")), &["`samples`"]);
}

#[test]
fn a_dams_shape_can_vary_and_values_that_clash_give_failed_rows() {
    let sandbox = Sandbox::new();
    sandbox.write("dam.toml", Dam::STARTER);
    let vary = "dam.height = [24, 32]\ndam.reservoir_level = [20, 28]\nwraparound.length = 30";
    sandbox.write(
        "s.toml",
        format!("[study]\nbase = 'dam.toml'\n[vary]\n{vary}"),
    );
    let sweep = "sweep --study s.toml --out d.parquet --refine 0.5 --set dam.soil=loam";
    let printed = sandbox.exits(1, &words(sweep));
    assert!(printed.stderr.contains("1 of 4"), "{}", printed.stderr);
    let table = table(&sandbox, "d.parquet");
    let statuses: Vec<_> = table
        .texts("status")
        .unwrap()
        .into_iter()
        .flatten()
        .collect();
    assert_eq!(statuses, ["ok", "ok", "failed", "ok"]);
    assert!(
        table.texts("reason").unwrap()[2]
            .as_ref()
            .unwrap()
            .contains("the dam's height")
    );

    let set = "--set dam.soil=loam --set dam.height=24 --set dam.reservoir_level=20 --set wraparound.length=30";
    let solved = run(&sandbox, "solve dam.toml --refine 0.5", set);
    for (name, expected) in [
        ("discharge", &solved["discharge"]),
        ("baseline_discharge", &solved["baseline_discharge"]),
        ("tip_gradient", &solved["contact"]["tip_gradient"]),
        ("head_s1p1", &solved["probes"][0]["head"]),
    ] {
        let ratio = column(&table, name)[0] / expected.as_f64().unwrap();
        assert!((ratio - 1.0).abs() < 1e-4, "{name}: {ratio}");
    }
}

#[test]
fn a_surrogate_learns_any_result_in_every_load_case_and_keeps_to_its_range() {
    let sandbox = swept();
    let trained = run(&sandbox, TRAIN, "--target Discharge --out m");
    let logarithms = json!(["zone.a.soil.ks", "zone.b.soil.ks", "discharge"]);
    assert_eq!(
        (&trained["logarithms"], &trained["dams"]),
        (&logarithms, &json!(150))
    );
    assert_eq!(trained["load_cases"][1]["name"], "high tail");

    let predict = "predict --model m/model.safetensors --out p.csv --input";
    sandbox.write(
        "in.csv",
        "zone.a.soil.ks,zone.b.soil.ks,boundary.pool.head,Load_Case\n\
        2e-7,3e-7,10,base\n4e-5,6e-5,10,High tail\n4e-5,6e-5,10,flood\n4e-8,6e-5,10,base",
    );
    let reasons = &run(&sandbox, predict, "in.csv")["out_of_range"];
    assert_eq!(
        reasons["load_case is none of base, high tail"], 1,
        "{reasons}"
    );
    let found = column(&table(&sandbox, "p.csv"), "discharge_predicted");
    assert_eq!(found.len(), 2);
    for (found, exact) in found.iter().zip([2e-7, 2.5e-5]) {
        assert!((found / exact - 1.0).abs() < 0.02, "{found} is not {exact}");
    }
    sandbox.write(
        "in.csv",
        "zone.a.soil.ks,zone.b.soil.ks,boundary.pool.head\n2e-7,3e-7,10",
    );
    run(&sandbox, predict, "in.csv");
    let of_base = column(&table(&sandbox, "p.csv"), "discharge_predicted")[0];
    assert!((of_base / found[0] - 1.0).abs() < 1e-5);

    run(
        &sandbox,
        "sweep --study site/study.toml",
        "--seed 2 --samples 100 --out new.parquet",
    );
    let unseen = &run(&sandbox, predict, "new.parquet")["comparison"];
    let [r2, coverage] = ["r2", "coverage"].map(|key| unseen[key].as_f64().unwrap());
    assert!(r2 > 0.999 && coverage > 0.85, "{unseen}");
}

#[test]
fn a_surrogate_of_one_load_case_claims_no_other_even_from_a_spreadsheet() {
    let sandbox = swept();
    table(&sandbox, "d.parquet")
        .write(sandbox.path("d.csv"))
        .unwrap();
    let train = TRAIN.replace("d.parquet", "d.csv");
    let trained = run(
        &sandbox,
        &train,
        "--target head_joint --load-case BASE --out m",
    );
    assert_eq!(
        trained["features"],
        json!(["zone.a.soil.ks", "zone.b.soil.ks", "boundary.pool.head"])
    );
    assert!(
        trained["test"]["r2"].as_f64().unwrap() > 0.999,
        "{}",
        trained["test"]
    );
    let predicted = run(
        &sandbox,
        "predict --model m/model.safetensors",
        "--input d.parquet --out p.csv",
    );
    assert_eq!(predicted["out_of_range"]["the load case is not base"], 150);
}

#[test]
fn a_choice_of_soils_is_an_input_like_any_other() {
    let soils = r#""zone.b.soil" = ["sand", "silt", "loam"]"#;
    let lines = STUDY
        .lines()
        .map(|line| if line.contains("zone.b") { soils } else { line });
    let sandbox = site(&Vec::from_iter(lines).join("\n"));
    run(&sandbox, SWEEP, "--samples 90");
    let trained = run(&sandbox, TRAIN, "--target discharge --out m");
    assert!(
        trained["test"]["mape"].as_f64().unwrap() < 0.02,
        "{}",
        trained["test"]
    );
    let predicted = run(
        &sandbox,
        "predict --model m/model.safetensors",
        "--input m/test-rows.csv --out p.csv",
    );
    assert_eq!(predicted["comparison"]["rows"], 36);
}

#[test]
fn training_says_what_it_needs() {
    let sandbox = swept();
    run(
        &sandbox,
        "sweep --study site/study.toml",
        "--samples 5 --set boundary.tail.head=1 --out e.parquet",
    );
    for (options, expected) in [
        ("", "--target, from discharge"),
        ("--target dischage", "did you mean `discharge`"),
        ("--target discharge --load-case flood", "base, high tail"),
        ("--target discharge --data e.parquet", "cannot be pooled"),
    ] {
        sandbox.refuses(&words(format!("{TRAIN} {options}").trim()), &[expected]);
    }
}
