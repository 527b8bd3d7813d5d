//! `train-surrogate` and `predict`.

use std::fs;

use crate::sandbox::Sandbox;

const HEADER: &str = "km,H,im,ij,Bc,zs,Wa,Lt,E,kf,T,X,Y,Z,Rg";
const DAM: &str = "8.25e-5,30,2.5,2,10,26,2,25,1,0.001,0,93.3,0,0";
const TRAIN: &str =
    "train-surrogate --features a,b --target c --group site --hidden 5 --max-iter 60";

pub fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// c = a + 2b at 20 sites, and a row with a gap.
fn sandbox() -> Sandbox {
    let mut table = String::from("site,a,b,c,note\n0,0.5,,1,gap\n");
    for row in 0..200 {
        let (a, b) = (f64::from(row / 10) / 20.0, f64::from(row % 10) / 8.0);
        table += &format!("{},{a},{b},{},seção\n", row / 10, a + 2.0 * b);
    }
    let sandbox = Sandbox::new();
    sandbox.write("rows.csv", table);
    sandbox
}

#[test]
fn the_model_takes_the_inputs_that_a_sweep_writes() {
    assert_eq!(surrogate::FEATURES, scenarios::features::FEATURES);
}

#[test]
fn a_model_trained_on_any_table_repeats_its_test_score_through_predict() {
    let sandbox = sandbox();
    let trained = sandbox.json(&words(&format!(
        "{TRAIN} --data rows.csv --folds 3 --out m"
    )));
    assert_eq!(
        [&trained["rows"], &trained["dams"], &trained["dropped"]],
        [200, 20, 1]
    );
    assert!(trained["cross_validation"]["r2_mean"].as_f64().unwrap() > 0.999);
    assert_eq!(trained["importance"][0]["feature"], "b");
    assert!(sandbox.read("m/report.html").contains("Parity plot"));

    let predict = "predict --model m/model.safetensors --input m/test-rows.csv --out c.csv";
    assert_eq!(
        sandbox.json(&words(predict))["comparison"]["rmse"],
        trained["test"]["rmse"]
    );
    assert!(
        sandbox
            .read("c.csv")
            .starts_with("a,b,c,c_predicted,c_low,c_high,in_range")
    );
}

#[test]
fn a_brazilian_spreadsheet_gives_the_same_model() {
    let sandbox = sandbox();
    let table = sandbox.read("rows.csv").replace(',', ";").replace('.', ",");
    let table = format!("Simulações\n\n{table};;;;\n").replace('\n', "\r\n");
    let latin_1: Vec<u8> = table.chars().map(|letter| letter as u8).collect();
    let model = || {
        sandbox.text(&words(&format!("{TRAIN} --data rows.csv --folds 0")));
        fs::read(sandbox.path("data/surrogate/model.safetensors")).unwrap()
    };
    let clean = model();
    sandbox.write("rows.csv", latin_1);
    assert!(model() == clean);
}

#[test]
fn the_search_and_a_split_by_rows_are_labelled() {
    let options = "--features a,b --target c --search --split rows --max-iter 2 --folds 0";
    let text = sandbox().text(&words(&format!(
        "train-surrogate --data rows.csv {options}"
    )));
    assert_eq!(text.matches("  A2-100-100-1 ").count(), 6);
    assert!(text.contains("Optimistic"));
}

#[test]
fn wrong_tables_options_and_models_are_named() {
    let sandbox = sandbox();
    let refuses = |line: &str, expected: &[&str]| sandbox.refuses(&words(line), expected);
    refuses("train-surrogate --data rows.csv", &["rows.csv", "km"]);
    refuses("train-surrogate --data absent.csv", &["absent.csv"]);
    refuses(
        "train-surrogate --data rows.csv --features a,note --target c",
        &["note", "gap"],
    );
    refuses(
        "train-surrogate --data rows.csv --features a,c --target c",
        &["c is named twice"],
    );
    refuses(&format!("{TRAIN} --data rows.csv --folds 21"), &["2 to 20"]);
    refuses("predict --input rows.csv --out c.csv", &["km"]);
    refuses(
        "predict --input rows.csv --out c.csv --model rows.csv",
        &["rows.csv", "safetensors"],
    );
    assert!(!sandbox.path("data").exists() && !sandbox.path("c.csv").exists());
}

#[test]
fn rows_out_of_range_get_a_length_only_on_request() {
    let sandbox = Sandbox::new();
    let tall = DAM.replacen(",30,", ",315,", 1);
    sandbox.write(
        "dams.csv",
        format!("name,{HEADER}\nfit,{DAM},0.8\ntall,{tall},0.8\ndry,{DAM},\n"),
    );
    let lengths = |options: &str| {
        sandbox.text(&words(
            format!("predict --input dams.csv --out La.csv {options}").trim(),
        ));
        let table = tables::Table::read(sandbox.path("La.csv")).unwrap();
        assert_eq!(
            table.numbers("in_range").unwrap(),
            [1.0, 0.0, 0.0].map(Some)
        );
        assert_eq!(table.texts("name").unwrap()[1].as_deref(), Some("tall"));
        ["La_low", "La_predicted", "La_high"].map(|name| table.numbers(name).unwrap())
    };
    let [low, value, high] = lengths("");
    assert!(low[0] < value[0] && value[0] < high[0]);
    assert!(
        [low, value, high]
            .iter()
            .all(|column| column[1..] == [None, None])
    );
    let [_, value, _] = lengths("--extrapolate");
    assert!(value[1].is_some() && value[2].is_none());
}

#[test]
fn the_built_in_model_agrees_with_the_solver_on_dams_that_it_never_saw() {
    let sandbox = Sandbox::new();
    sandbox.text(&words(
        "sweep --study continuous --heights 37.3,58.1 --dams 4 --out new.parquet",
    ));
    let result = sandbox.json(&words("predict --input new.parquet --out La.parquet"));
    let score = |name: &str| result["comparison"][name].as_f64().unwrap();
    assert!(
        score("rows") > 450.0 && score("rmse") < 2.0 && score("r2") > 0.998,
        "{result}"
    );
}

#[test]
fn predict_replaces_only_its_own_results_unless_forced() {
    let sandbox = sandbox();
    sandbox.text(&words(&format!(
        "{TRAIN} --data rows.csv --folds 0 --out m"
    )));
    sandbox.write("notes.txt", "my own");
    let predict = |out| format!("predict --model m/model.safetensors --input rows.csv --out {out}");
    for (out, why) in [
        ("m/model.safetensors", "an input"),
        ("./rows.csv", "an input"),
        ("m/test-rows.csv", "not an earlier result"),
        ("notes.txt", "not an earlier result"),
    ] {
        let before = fs::read(sandbox.path(out)).unwrap();
        sandbox.refuses(&words(&predict(out)), &[out, why, "--force"]);
        assert!(fs::read(sandbox.path(out)).unwrap() == before);
    }
    for out in [
        "c.csv",
        "c.csv",
        "c.parquet",
        "c.parquet",
        "rows.csv --force",
    ] {
        sandbox.text(&words(&predict(out)));
    }
    assert_eq!(sandbox.read("rows.csv"), sandbox.read("c.csv"));
}

#[test]
fn training_never_cuts_its_own_input() {
    let sandbox = sandbox();
    sandbox.text(&words(&format!(
        "{TRAIN} --data rows.csv --folds 0 --out m"
    )));
    let before = sandbox.read("m/test-rows.csv");
    let again = "train-surrogate --features a,b --target c --data m/test-rows.csv --out m";
    sandbox.refuses(&words(again), &["test-rows.csv", "an input"]);
    assert_eq!(sandbox.read("m/test-rows.csv"), before);
}

#[test]
fn columns_that_predict_only_copies_come_out_as_they_went_in() {
    let sandbox = Sandbox::new();
    let ids = [
        "007",
        "1E5",
        "12%",
        "+351 912 345 678",
        "12345678901234567890",
    ];
    let rows = ids.map(|id| format!("{id},1.10,{DAM},0.8\n"));
    sandbox.write("dams.csv", format!("id,id,{HEADER}\n{}", rows.concat()));
    sandbox.text(&words("predict --input dams.csv --out La.parquet"));
    for input in ["dams.csv", "La.parquet"] {
        sandbox.text(&words(&format!("predict --input {input} --out La.csv")));
        let written = sandbox.read("La.csv");
        let starts = written.lines().map(|line| line.split(',').take(2));
        let expected = std::iter::once(["id"; 2]).chain(ids.map(|id| [id, "1.10"]));
        assert!(starts.flatten().eq(expected.flatten()), "{written}");
    }
}

#[test]
fn a_folder_of_parquet_files_is_trained_on_as_one_table() {
    let sandbox = sandbox();
    let table = tables::Table::read(sandbox.path("rows.csv")).unwrap();
    for part in ["parts/0.parquet", "parts/1.parquet"] {
        table.write(sandbox.path(part)).unwrap();
    }
    let trained = sandbox.json(&words(&format!("{TRAIN} --data parts --folds 0")));
    assert_eq!([&trained["rows"], &trained["dams"]], [400, 20]);
}
