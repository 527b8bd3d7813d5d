//! `seepwrap verify`.

use crate::sandbox::Sandbox;

#[test]
fn every_figure_is_met_but_two_that_are_explained() {
    let result = Sandbox::new().json(&["verify"]);
    let cases = result["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 19);
    let checks = cases
        .iter()
        .flat_map(|case| case["checks"].as_array().unwrap());
    let missed: Vec<_> = checks
        .filter(|check| check["within_tolerance"] == false)
        .collect();
    assert_eq!(missed.len(), 2);
    assert!(missed.iter().all(|check| check["explanation"].is_string()));
}

#[test]
fn a_mesh_too_coarse_shows_its_miss_and_fails() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .command(&["verify", "pavlovsky", "--refine", "0.25"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("MISSED"));
    sandbox.refuses(&["verify", "bowls"], &["bowles"]);
    sandbox.refuses(&["verify", "tracy", "--refine", "0"], &["--refine"]);
}

#[test]
fn saved_examples_solve_and_never_replace_a_file() {
    let sandbox = Sandbox::new();
    sandbox.write("bowles.toml", "my own");
    assert!(
        sandbox
            .text(&["verify", "Thiem", "--out", "."])
            .contains("1 of 1 figures")
    );
    assert_eq!(sandbox.read("bowles.toml"), "my own");
    let discharge = sandbox.json(&["solve", "clement.toml"])["discharge"]
        .as_f64()
        .unwrap();
    assert!((discharge / 6.076e-5 - 1.0).abs() < 0.01);
}
