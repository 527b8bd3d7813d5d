use crate::sandbox::Sandbox;
use crate::solve::{BLOCK, DAM};

#[test]
fn errors_are_in_the_table_the_json_and_the_report() {
    let sandbox = Sandbox::new();
    sandbox.write("dam.toml", DAM);
    let text = sandbox.text(&["solve", "dam.toml", "--out", "out"]);
    for shown in [text, sandbox.read("out/report.html")] {
        assert!(shown.contains("Mesh error in") && shown.contains("of the net head"));
    }
    let result = sandbox.json(&["solve", "dam.toml"]);
    let share = |key: &str, whole: &serde_json::Value| {
        result["error"][key].as_f64().unwrap() / whole.as_f64().unwrap()
    };
    assert!((1e-3..0.01).contains(&share("discharge", &result["discharge"])));
    assert!((1e-4..0.01).contains(&share("head", &10.0.into())));
    for key in ["contact_gradient", "tip_gradient", "exit_gradient"] {
        assert!(
            (1e-3..0.1).contains(&share(key, &result["contact"][key])),
            "{key}"
        );
    }
}

#[test]
fn a_tolerance_is_met_or_the_run_says_what_it_reached() {
    let sandbox = Sandbox::new();
    sandbox.write("dam.toml", DAM);
    let result = sandbox.json(&["solve", "dam.toml", "--tolerance", "1%"]);
    assert_eq!(result["tolerance"]["met"], true);
    assert!(
        result["tolerance"]["reached"].as_f64() <= Some(0.01)
            && result["refine"].as_f64() > Some(1.0)
    );

    sandbox.write("block.toml", BLOCK);
    let printed = sandbox.exits(1, &["solve", "block.toml", "--tolerance", "0.001%"]);
    assert!(printed.stdout.contains("0.001% is not met: errors reach"));
    sandbox.refuses(
        &["solve", "dam.toml", "--tolerance", "2"],
        &["--tolerance", "0.2%"],
    );
}
