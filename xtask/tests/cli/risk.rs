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

    let samples = Table::read(&sandbox.path("out/samples.parquet")).unwrap();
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
