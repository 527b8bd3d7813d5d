//! `seepwrap risk`, and `design --probability`.

use tables::Table;

use crate::sandbox::Sandbox;

const UNCERTAIN: &str = r#"
[[load_case]]
name = "<b>flood"
reservoir_level = 29.5
[uncertain]
"dam.reservoir_level" = { sd = 0.5 }
"foundation.soil.ks" = { factor = 2, correlation_length = [20, 2] }
"#;

/// Coarse meshes and few samples keep these tests quick.
const RISK: [&str; 6] = ["risk", "dam.toml", "--refine", "0.25", "--samples", "16"];

fn with(more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("dam.toml", sandbox.text(&["init", "dam"]) + more);
    sandbox
}

#[test]
fn a_seed_gives_one_answer_on_any_number_of_threads() {
    let sandbox = with(UNCERTAIN);
    let run = |more: [&str; 2]| sandbox.json(&[&RISK[..], &more].concat());
    let answer = run(["--threads", "1"]);
    assert_eq!(answer, run(["--threads", "3"]));
    assert_ne!(answer["quantities"], run(["--seed", "1"])["quantities"]);
    assert_eq!(answer["importance"].as_array().unwrap().len(), 2);
}

#[test]
fn a_flood_over_the_crest_is_shown_as_failed_in_the_text_the_report_and_the_samples() {
    let sandbox = with(UNCERTAIN);
    let arguments = [&RISK[..], &["--out", "out"]].concat();
    let (printed, answer) = (sandbox.text(&arguments), sandbox.json(&arguments));
    let (failed, report) = (
        answer["failed"].as_u64().unwrap(),
        sandbox.read("out/report.html"),
    );
    assert!(
        (2..=3).contains(&failed)
            && answer["probability"].as_f64().unwrap() >= failed as f64 / 16.0
    );
    let sentence = format!("{failed} of 16 samples could not be solved");
    assert!(printed.contains(&sentence) && report.contains(&sentence));
    assert!(report.contains("Wraparound length (m)") && !report.contains("<b>flood"));

    let samples = Table::read(sandbox.path("out/samples.parquet")).unwrap();
    let levels = samples.numbers("dam.reservoir_level").unwrap();
    let levels: Vec<f64> = levels.into_iter().flatten().collect();
    assert_eq!(levels.len(), 32);
    assert!(
        levels
            .chunks(2)
            .all(|pair| (pair[1] - pair[0] - 3.5).abs() < 1e-9)
    );
    assert_eq!(
        levels.iter().filter(|&&level| level > 30.0).count() as u64,
        failed
    );
}

#[test]
fn a_wrong_request_names_its_fix() {
    with("").refuses(&RISK, &["dam.toml", "add [uncertain]"]);
    let sandbox = with(UNCERTAIN);
    sandbox.refuses(&["risk", "dam.toml", "--samples", "0"], &["from 1 to"]);
    sandbox.refuses(
        &["risk", "dam.toml", "--set", "criteria.heave=2"],
        &["unit_weight"],
    );
}

#[test]
fn a_design_for_a_probability_is_the_shortest_that_risk_finds_within_it() {
    let sandbox = with("[uncertain]\n'dam.reservoir_level' = { sd = 0.8 }");
    let common = [
        "dam.toml",
        "--refine=0.25",
        "--samples=64",
        "--set=criteria={creep_ratio=6}",
    ];
    let arguments = [&["design", "--probability=40%", "--out=out"], &common[..]].concat();
    let design = sandbox.json(&arguments);
    let [at, shorter] = [0.0, 0.5].map(|less| {
        let length = design["length"].as_f64().unwrap() - less;
        let setting = format!("--set=wraparound.length={length}");
        sandbox.json(&[&["risk", &setting], &common[..]].concat())["probability"]
            .as_f64()
            .unwrap()
    });
    assert!(
        design["probability"] == at && at <= 0.4 && shorter > 0.4,
        "{at}, {shorter}"
    );
    assert!(
        sandbox
            .read("out/report.html")
            .contains("keeps the probability of a miss within 0.4")
    );

    sandbox.refuses(&["design", "dam.toml", "--probability=5"], &["to below 1"]);
    sandbox.refuses(&["design", "dam.toml", "--seed=5"], &["--probability"]);
}

#[test]
fn a_weir_narrows_the_spread_of_the_discharge() {
    let sandbox = with("[uncertain]\n'foundation.soil.ks' = { factor = 3 }");
    let solved = sandbox.json(&["solve", "dam.toml", "--set=foundation.soil.ks=2e-4"]);
    let flow = -solved["boundaries"]["drain"].as_f64().unwrap();
    let rows = [1.0, 1.01, 0.99, 1.005, 0.995].iter().zip(1..);
    let rows = rows.map(|(error, day)| format!("2026-01-0{day},{}\n", error * flow));
    sandbox.write(
        "weir.csv",
        "date,outflow_drain\n".to_owned() + &String::from_iter(rows),
    );
    let answer = sandbox.json(&["risk", "dam.toml", "--samples=16", "--readings=weir.csv"]);
    let [low, high] = ["p05", "p95"].map(|key| {
        answer["quantities"]["discharge"][key].as_f64().unwrap()
            / solved["discharge"].as_f64().unwrap()
    });
    assert!(
        (0.9..1.0).contains(&low) && (1.0..1.1).contains(&high),
        "{low}, {high}"
    );
}
