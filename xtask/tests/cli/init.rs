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
fn out_saves_the_starter_and_never_replaces_an_edited_one() {
    let sandbox = Sandbox::new();
    let (save, starter) = (
        ["init", "dam", "--out", "dam.toml"],
        sandbox.text(&["init", "dam"]),
    );
    let saved = || std::fs::read_to_string(sandbox.path("dam.toml")).unwrap();
    for _ in 0..2 {
        assert_eq!(sandbox.text(&save).trim(), "Wrote dam.toml");
        assert_eq!(saved().trim(), starter.trim());
    }
    sandbox.write("dam.toml", "# my own");
    sandbox.refuses(&save, &["dam.toml", "--force"]);
    assert_eq!(saved(), "# my own");
    sandbox.text(&[&save[..], &["--force"]].concat());
    assert_eq!(saved().trim(), starter.trim());
}

#[test]
fn the_starter_study_sweeps() {
    let sandbox = Sandbox::new();
    sandbox.write("start.toml", sandbox.text(&["init", "study"]));
    sandbox.refuses(&["solve", "start.toml"], &["a study", "`sweep`"]);
    let summary = sandbox.json(&["sweep", "start.toml", "--dams", "1"]);
    assert!(summary["solved"].as_u64().unwrap() > 0);
    assert!(sandbox.path(summary["out"].as_str().unwrap()).is_file());
}

#[test]
fn a_starter_saved_by_windows_keeps_its_accents() {
    let sandbox = Sandbox::new();
    let text = sandbox.text(&["init", "model"]);
    let text = text
        .replace("\"downstream\"", "\"pé\"")
        .replace('\n', "\r\n");
    let utf_16 = std::iter::once(0xfeff).chain(text.encode_utf16());
    let code_page: Vec<u8> = text.chars().map(|latin| latin as u8).collect();
    for bytes in [utf_16.flat_map(u16::to_le_bytes).collect(), code_page] {
        sandbox.write("start.toml", bytes);
        let result = sandbox.json(&["solve", "start.toml", "--refine", "0.25"]);
        assert!(result["boundaries"]["pé"].as_f64().unwrap() < 0.0);
    }
}
