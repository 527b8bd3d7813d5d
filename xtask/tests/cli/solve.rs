use serde_json::Value;
use tables::Table;

use crate::sandbox::Sandbox;

pub const DAM: &str = r#"
[dam]
height = 12
length = 60
crest_width = 5
upstream_slope = 2.5
downstream_slope = 2
soil = "loam"
reservoir_level = 10

[foundation]
thickness = 8
soil = "sand"

[drain]
blanket_length = 10

[wraparound]
length = 15
width = 1
"#;

/// Head falls from 5 to 3 across it, so 1e-4 m³/s flows per metre.
pub const BLOCK: &str = r#"
zone = [{ name = "<b>sand", outline = [[0, 0], [4, 0], [4, 2], [0, 2]], soil = { ks = 1e-4 } }]
boundary = [
    { name = "left", along = [[0, 0], [0, 2]], head = 5 },
    { name = "<b>right", along = [[4, 0], [4, 2]], head = 3 },
]
probe = [{ name = "<b>P", at = [1, 0.5] }]
"#;

fn sandbox(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("case.toml", text);
    sandbox
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!(
        (value / expected - 1.0).abs() < 1e-5,
        "{value} for {expected}"
    );
}

pub fn column(sandbox: &Sandbox, file: &str, name: &str) -> Vec<f64> {
    let values = Table::read(sandbox.path(file)).unwrap().numbers(name);
    values.unwrap().into_iter().flatten().collect()
}

#[test]
fn a_model_gives_its_exact_flow_as_json_text_and_files() {
    let sandbox = sandbox(BLOCK);
    let result = sandbox.json(&["solve", "case.toml", "--out", "out"]);
    assert_near(number(&result["discharge"]), 1e-4);
    assert_near(number(&result["boundaries"]["<b>right"]), -1e-4);
    assert_near(number(&result["probes"][0]["head"]), 4.5);
    assert_eq!(result["probes"][0]["wet"], true);
    assert!(number(&result["mass_balance"]) < 1e-6);

    assert_near(
        column(&sandbox, "out/probes.csv", "pore_pressure")[0],
        39.24,
    );
    let [x, heads] = ["x", "head"].map(|name| column(&sandbox, "out/nodes.csv", name));
    assert_eq!(result["nodes"], x.len());
    std::iter::zip(x, heads).for_each(|(x, head)| assert_near(head, 5.0 - x / 2.0));
    let report = sandbox.read("out/report.html");
    assert!(report.contains("Flow line") && report.contains("b&#62;sand"));
    assert!(!report.contains("<b>") && !report.contains("NaN"));

    let text = sandbox.text(&["solve", "case.toml"]);
    assert!(text.contains("1.000e-4 m³/s per m") && text.contains("39.240"));
}

#[test]
fn a_dam_reports_its_baseline_probes_and_contact() {
    let sandbox = sandbox(DAM);
    let result = sandbox.json(&["solve", "case.toml", "--refine", "0.5", "--out", "out"]);
    assert!(number(&result["discharge"]) < number(&result["baseline_discharge"]));
    assert_near(
        number(&result["boundaries"]["upstream"]),
        number(&result["discharge"]),
    );
    assert!(number(&result["contact"]["force"]) > 0.0);
    let probe = &result["probes"][0];
    let ratio = number(&probe["gradient"]) / number(&probe["baseline_gradient"]);
    assert_near(number(&probe["reduction"]), 1.0 - ratio);
    assert_eq!(result["probes"].as_array().unwrap().len(), 12);

    let heights = column(&sandbox, "out/phreatic_line.csv", "y");
    assert_near(heights.into_iter().fold(0.0, f64::max), 10.0);
    let report = sandbox.read("out/report.html");
    for words in ["Phreatic line", "Air entry", "Creep ratio", "s3p4"] {
        assert!(report.contains(words), "no {words}");
    }
    assert!(!report.contains("NaN"));
}

#[test]
fn a_drawdown_writes_a_series_that_starts_from_the_steady_flow() {
    let steady = sandbox(DAM).json(&["solve", "case.toml", "--refine", "0.25"]);
    let sandbox = sandbox(&format!(
        "{DAM}[transient]\nend = \"2 days\"\noutputs = 2\nreservoir_level = [[0, 10], [\"2 days\", 6]]"
    ));
    let result = sandbox.json(&["solve", "case.toml", "--refine", "0.25", "--out", "out"]);
    for key in ["discharge", "baseline_discharge"] {
        // The run has a mesh of its own, with more rows.
        let share = |step: usize| number(&result["history"][step][key]) / number(&steady[key]);
        assert!((share(0) - 1.0).abs() < 0.01 && share(2) < 0.7, "{result}");
        assert_eq!(result["history"][2][key], result[key]);
    }
    assert!(number(&result["stored"]) < 0.0);

    assert_eq!(
        column(&sandbox, "out/history.csv", "time"),
        [0.0, 86_400.0, 172_800.0]
    );
    let heads = column(&sandbox, "out/history.csv", "head_s1p4");
    assert!(heads[0] > heads[1] && heads[1] > heads[2]);
    assert!(
        sandbox
            .read("out/report.html")
            .contains("starts from the steady flow")
    );
    let last = r#"timestep="172800" file="steps/0002.vtu""#;
    assert!(sandbox.read("out/result.pvd").contains(last));
    assert!(sandbox.read("out/steps/0002.vtu") == sandbox.read("out/result.vtu"));
}

#[test]
fn still_water_has_a_report_too() {
    let sandbox = sandbox(&BLOCK.replace("head = 3", "head = 5"));
    let result = sandbox.json(&["solve", "case.toml", "--out", "out"]);
    assert_eq!([&result["discharge"], &result["mass_balance"]], [0.0, 0.0]);
    assert!(!sandbox.read("out/report.html").contains("Equipotential"));
}

#[test]
fn bad_input_is_refused_and_writes_nothing() {
    let sandbox = sandbox(DAM);
    for refine in ["0", "-1", "nan", "1000"] {
        let args = ["solve", "case.toml", "--refine", refine, "--out", "out"];
        sandbox.refuses(&args, &["--refine", "0.25 to 16"]);
    }
    sandbox.refuses(
        &["solve", "missing.toml", "--out", "out"],
        &["missing.toml"],
    );
    sandbox.write("typo.toml", DAM.replace("[dam]", "[damm]"));
    sandbox.refuses(&["solve", "typo.toml"], &["damm", "did you mean"]);
    assert!(!sandbox.path("out").exists());
}
