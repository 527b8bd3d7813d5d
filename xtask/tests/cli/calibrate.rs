//! `seepwrap calibrate`, on synthetic readings from two layers in series.

use std::fmt::Write;

use crate::sandbox::Sandbox;

const MODEL: &str = r#"# Two confined layers.
section = { element_size = 1 }
zone = [
    { name = "core", outline = [[0, 0], [5, 0], [5, 1], [0, 1]], soil = "loam" }, # a guess
    { name = "shell", outline = [[5, 0], [10, 0], [10, 1], [5, 1]], soil = "loam" },
]
boundary = [
    { name = "pool", along = [[0, 0], [0, 1]], head = 12 },
    { name = "toe", along = [[10, 0], [10, 1]], head = 2 },
]
probe = [{ name = "<P3>", at = [3, 0.5] }, { name = "P5", at = [5, 0.5] }]

[uncertain]
"zone.core.soil.ks" = { factor = 3 }
"zone.shell.soil.ks" = { factor = 3 }
"#;
const FIT: [&str; 4] = ["calibrate", "model.toml", "--readings", "synthetic.csv"];

/// The layers conduct 1e-6 and 4e-6 m/s. From 25 January, P5 reads too high by `jump`.
fn sandbox(jump: f64) -> Sandbox {
    let mut record = "Synthetic\nDate;pool;<P3>;P5;outflow_toe (L/s/m)\n".to_owned();
    for day in 1..=31 {
        let head = 8.0 + 2.0 * (f64::from(day) / 4.0).sin();
        let noise = |seed: i32| 0.02 * f64::from(seed * day * day).sin();
        let [pool, near, flow] = [2.0 + head, 2.0 + 0.52 * head + noise(7), 1.6e-4 * head];
        let middle = 2.0 + 0.2 * head + noise(11) + if day >= 25 { jump } else { 0.0 };
        let cells = format!("{pool:.4};{near:.4};{middle:.4};{flow:.6}");
        writeln!(record, "{day}/01/2024;{}", cells.replace('.', ",")).unwrap();
    }
    let sandbox = Sandbox::new();
    sandbox.write("model.toml", MODEL);
    sandbox.write("synthetic.csv", record);
    sandbox
}

#[test]
fn the_calibrated_file_keeps_its_comments_and_solves_to_the_readings() {
    let sandbox = sandbox(0.0);
    let found = sandbox.json(&[&FIT[..], &["--out", "out"]].concat());
    for (own, truth) in found["parameters"]
        .as_array()
        .unwrap()
        .iter()
        .zip([1e-6, 4e-6])
    {
        assert!(
            (own["value"].as_f64().unwrap() / truth - 1.0).abs() < 0.01,
            "{own}"
        );
        assert_eq!(own["identified"], true);
    }
    assert!(
        found["instruments"][1]["flag"].is_null() && found["instruments"][1]["since"].is_null()
    );
    let solved = sandbox.json(&["solve", "out/calibrated.toml"]);
    assert!((solved["probes"][1]["head"].as_f64().unwrap() - 4.0).abs() < 0.02);
    assert!(sandbox.read("out/calibrated.toml").contains("}, # a guess"));
    assert_eq!(
        sandbox.read("out/residuals.csv").lines().count(),
        1 + 3 * 31
    );
    assert!(!sandbox.read("out/report.html").contains("<P3>"));

    // A second run takes the first one's place, but not that of its own input.
    assert!(
        sandbox
            .text(&[&FIT[..], &["--out", "out"]].concat())
            .starts_with("No instrument is flagged")
    );
    let again = [
        "calibrate",
        "out/calibrated.toml",
        FIT[2],
        FIT[3],
        "--out",
        "out",
    ];
    sandbox.refuses(&again, &["is an input"]);
}

#[test]
fn only_a_monitoring_run_fails_on_a_flag() {
    let until = [&FIT[..], &["--json", "--until", "20/01/2024"]].concat();
    sandbox(0.0).exits(0, &until);
    let sandbox = sandbox(0.4);
    for found in [sandbox.exits(1, &until).json(), sandbox.json(&FIT)] {
        let verdict = &found["instruments"][1];
        assert_eq!(
            [&verdict["flag"], &verdict["since"]],
            ["jump", "2024-01-25"]
        );
    }
}

#[test]
fn a_request_that_cannot_be_met_says_why() {
    let sandbox = sandbox(0.0);
    let until = |date| [&FIT[..], &["--until", date]].concat();
    sandbox.refuses(&until("soon"), &["--until \"soon\" is not a date"]);
    sandbox.refuses(&until("2023-12-31"), &["the first is at 2024-01-01"]);
    sandbox.write("model.toml", &MODEL[..MODEL.find("[uncertain]").unwrap()]);
    sandbox.refuses(&FIT, &["nothing to fit", "[uncertain]"]);
}

#[test]
fn with_only_weirs_what_the_model_lacks_is_a_share_of_the_flow() {
    let sandbox = sandbox(0.0);
    let mut record = "date,pool,outflow_toe (L/s/m),outflow_pool (L/s/m)\n".to_owned();
    for day in 1..=31 {
        let head = 8.0 + 2.0 * (f64::from(day) / 4.0).sin();
        let flow = |seed: i32| 1.6e-4 * head * (1.0 + 0.002 * f64::from(seed * day * day).sin());
        let (pool, out, back) = (2.0 + head, flow(7), -1.03 * flow(11));
        writeln!(record, "2024-01-{day:02},{pool},{out},{back}").unwrap();
    }
    sandbox.write("synthetic.csv", record);
    let text = sandbox.text(&FIT);
    assert!(
        text.contains("% at a weir") && !text.contains("piezometer"),
        "{text}"
    );
}
