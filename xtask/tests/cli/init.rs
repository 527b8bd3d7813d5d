//! `seepwrap init`: each starter file works as it stands.

use crate::sandbox::Sandbox;

#[test]
fn the_starter_dam_and_model_solve() {
    let sandbox = Sandbox::new();
    for kind in ["dam", "model"] {
        sandbox.write("start.toml", sandbox.text(&["init", kind]));
        let result = sandbox.json(&["solve", "start.toml"]);
        assert!(result["discharge"].as_f64().unwrap() > 0.0, "{kind}");
    }
}

#[test]
fn the_starter_study_sweeps() {
    let sandbox = Sandbox::new();
    sandbox.write("start.toml", sandbox.text(&["init", "study"]));
    let summary = sandbox.json(&["sweep", "--study", "start.toml", "--dams", "1"]);
    assert!(summary["solved"].as_u64().unwrap() > 0);
    assert!(sandbox.path(summary["out"].as_str().unwrap()).is_file());
}
