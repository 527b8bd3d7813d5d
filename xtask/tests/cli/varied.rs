//! Values outside the paper's inputs, from a study to its dataset, its model and the model's range.

use std::fs;
use std::sync::LazyLock;

use scenarios::features::details;
use scenarios::study::Study;
use serde_json::{Value, json};
use surrogate::{DamValue, FEATURES};
use tables::{Column, Table};

use crate::sandbox::Sandbox;
use crate::surrogate::words;

const STUDY: &str = r#"
[study]
heights = 30
dams = 30
reference_height = 30

[dam]
length = 200
crest_width = 10
upstream_slope = 2.5
downstream_slope = 2
soil = ["sand", "clay"]
reservoir_level = 26

[foundation]
thickness = 25
soil = "sand"
cutoff_depth = { levels = [5, 8], none = 0.5 }

[drain]
blanket_length = 25

[wraparound]
length = [15, 40, 80]
width = 2

[contact]
factor = { min = 1, max = 100, log = true }
"#;
const TRAIN: &str = "train-surrogate --folds 0 --hidden 10-8 --max-iter 80";
const STORED: &[u8] = include_bytes!("../../../dataset/tests/fixtures/dataset-v1.parquet");

static DATASET: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    sandbox.write("study.toml", STUDY);
    sandbox.text(&words(
        "sweep --study study.toml --refine 0.5 --out d.parquet",
    ));
    fs::read(sandbox.path("d.parquet")).unwrap()
});

fn swept() -> (Sandbox, Table) {
    let sandbox = Sandbox::new();
    sandbox.write("d.parquet", &*DATASET);
    let table = Table::read(sandbox.path("d.parquet")).unwrap();
    (sandbox, table)
}

fn train(sandbox: &Sandbox, options: &str) -> Value {
    sandbox.json(&words(&format!("{TRAIN} {options}")))
}

#[test]
fn training_knows_every_value_that_a_sweep_writes() {
    let case = &Study::load("paper").unwrap().cases().unwrap()[0];
    let mut unknown: Vec<_> = details(case).into_iter().map(|(name, _)| name).collect();
    unknown.retain(|name| DamValue::named(name).is_none());
    // A preset's name says no more than the soil's own columns.
    assert_eq!(unknown, ["soil", "foundation.soil"]);
}

#[test]
fn a_row_is_enough_to_solve_its_dam_again_and_has_its_contacts_gradients() {
    let (sandbox, table) = swept();
    let first = |name: &str| table.numbers(name).unwrap()[0].unwrap();
    let dam = STUDY[STUDY.find("[dam]").unwrap()..]
        .replace("[dam]", "[dam]\nheight = 30")
        .replace("[15, 40, 80]", "15")
        .replace(
            r#"["sand", "clay"]"#,
            &format!("{:?}", table.texts("soil").unwrap().remove(0).unwrap()),
        )
        .replace(
            "{ levels = [5, 8], none = 0.5 }",
            &first("cutoff_depth").to_string(),
        )
        .replace(
            "{ min = 1, max = 100, log = true }",
            &first("contact.factor").to_string(),
        );
    sandbox.write("dam.toml", dam);
    let solved = sandbox.json(&words("solve dam.toml --refine 0.5"));
    for name in ["contact_gradient", "tip_gradient", "exit_gradient"] {
        let ratio = first(name) / solved["contact"][name].as_f64().unwrap();
        assert!((ratio - 1.0).abs() < 1e-3, "{name}: {ratio}");
    }
}

#[test]
fn a_varied_value_becomes_an_input_and_the_others_are_accounted_for() {
    let (sandbox, _) = swept();
    let seeing = train(&sandbox, "--data d.parquet");
    let inputs = [&FEATURES[..], &["contact.factor"]].concat();
    assert_eq!(seeing["features"], json!(inputs));
    let reason = |trained: &Value, column: &str| {
        let mut left_out = trained["left_out"].as_array().unwrap().iter();
        left_out.find(|value| value["column"] == column).unwrap()["reason"].clone()
    };
    assert_eq!(reason(&seeing, "dam.soil.alpha"), "told by km");
    assert!(seeing["test_without_depth"]["rmse"].is_f64());
    let by_flag = train(&sandbox, "--data d.parquet --recipe paper");
    assert_eq!(
        reason(&by_flag, "cutoff_depth"),
        "the flag T stands for these sizes"
    );

    let papers = FEATURES.join(",");
    let blind = train(&sandbox, &format!("--data d.parquet --features {papers}"));
    assert_eq!(
        reason(&blind, "contact.factor"),
        "not among the chosen inputs"
    );
    let rmse = |trained: &Value| trained["test"]["rmse"].as_f64().unwrap();
    assert!(rmse(&blind) > 2.0 * rmse(&seeing), "{blind}\n{seeing}");
}

#[test]
fn a_contact_gradient_can_be_the_target() {
    let trained = train(
        &swept().0,
        "--data d.parquet --target tip_gradient --split rows",
    );
    let inputs = [&FEATURES[..11], &["La", "contact.factor"]].concat();
    assert_eq!(trained["features"], json!(inputs));
    assert!(trained["test"]["r2"].as_f64().unwrap() > 0.5, "{trained}");
}

#[test]
fn a_varied_name_is_refused_as_an_input() {
    let (sandbox, table) = swept();
    let rows = table.row_count();
    let curves = (0..rows).map(|row| ["gardner", "saturated"][2 * row / rows]);
    let table = table.with("dam.soil.curve", Column::texts(curves));
    table.write(sandbox.path("d.csv")).unwrap();
    sandbox.refuses(
        &words(&format!("{TRAIN} --data d.csv")),
        &["dam.soil.curve", "a name"],
    );
}

#[test]
fn a_tables_own_columns_put_its_dams_out_of_range() {
    let (sandbox, table) = swept();
    train(&sandbox, "--data d.parquet --out m");
    let predict = |table: Table| {
        table.write(sandbox.path("in.csv")).unwrap();
        sandbox.json(&words(
            "predict --model m/model.safetensors --input in.csv --out out.csv",
        ))
    };
    assert!(predict(table.clone())["in_range"].as_u64().unwrap() > 700);
    let rows = table.row_count();
    let number = |value: f64| Column::numbers(vec![value; rows]);
    let name = |name: &str| Column::texts(vec![name; rows]);
    for (column, cells) in [
        ("cutoff_depth", number(22.0)),
        ("contact.factor", number(300.0)),
        ("contact.thickness", number(2.0)),
        ("dam.tailwater_level", number(3.0)),
        ("dam.soil.anisotropy", number(9.0)),
        ("dam.soil.curve", name("sharp")),
        ("foundation.thickness", number(60.0)),
        ("foundation.extent", number(60.0)),
        ("cutoff_soil", name("clay")),
        ("wraparound.base", number(-4.0)),
    ] {
        let result = predict(table.clone().with(column, cells));
        assert_eq!(result["in_range"], 0, "{column}");
        assert!(result["out_of_range"].to_string().contains(column));
    }
}

#[test]
fn the_built_in_model_knows_the_cutoffs_that_it_was_trained_on() {
    let sandbox = Sandbox::new();
    let dam = "5.56e-7,30,2.5,2,10,26,2,25,0,0.001,1,93.3,0,0,0.7";
    let header = FEATURES.join(",");
    sandbox.write(
        "in.csv",
        format!("{header},cutoff_depth\n{dam},8\n{dam},22\n"),
    );
    sandbox.text(&words("predict --input in.csv --out out.csv"));
    let table = Table::read(sandbox.path("out.csv")).unwrap();
    assert_eq!(table.numbers("in_range").unwrap(), [Some(1.0), Some(0.0)]);
}

#[test]
fn another_solvers_dataset_is_used_only_by_name() {
    let (sandbox, _) = swept();
    fs::create_dir(sandbox.path("data")).unwrap();
    sandbox.write("data/paper.parquet", STORED);
    sandbox.refuses(&words(TRAIN), &["by version 1", "sweep --force"]);
    let line = format!("{TRAIN} --data data/paper.parquet --data d.parquet");
    let printed = sandbox.exits(0, &words(&line));
    assert!(printed.stderr.contains("made by solver version 1"));
}

#[test]
fn the_built_in_model_claims_no_dam_with_zones_or_a_soil_that_it_never_saw() {
    let sandbox = Sandbox::new();
    let row = "8.25e-5,30,2.5,2,10,26,2,25,1,1e-3,0,93.3,0,0,0.8";
    let others = ["0,0.5,,", "30,0.5,,", "0,1,,", "0,0.5,2,", "0,0.5,,core"];
    let rows = others.map(|others| format!("{row},{others}")).join("\n");
    let names = "dam.soil.angle,dam.soil.l,foundation.soil.lambda,zones";
    sandbox.write("in.csv", format!("{},{names}\n{rows}", FEATURES.join(",")));
    let predicted = sandbox.json(&words("predict --input in.csv --out p.csv"));
    assert_eq!(predicted["in_range"], 1);
    assert_eq!(predicted["out_of_range"].as_object().unwrap().len(), 4);
}

#[test]
fn a_family_takes_zones_and_its_model_takes_their_soils() {
    let sandbox = Sandbox::new();
    let zone = "[[zone]]\nname = 'cap'\noutline = [[-20, -3], [60, -3], [60, 0], [-20, 0]]\n\
        soil = { preset = 'silt', ks = { min = 1e-7, max = 1e-5, log = true } }";
    sandbox.write("study.toml", format!("{STUDY}\n{zone}"));
    sandbox.text(&words(
        "sweep --study study.toml --refine 0.5 --dams 8 --out d.parquet",
    ));
    let features = &train(&sandbox, "--data d.parquet")["features"];
    assert!(
        features
            .as_array()
            .unwrap()
            .contains(&json!("zone.cap.soil.ks")),
        "{features}"
    );
}
