//! `seepwrap design`.

use crate::sandbox::Sandbox;

/// Coarse meshes keep these tests quick.
const DESIGN: [&str; 4] = ["design", "dam.toml", "--refine", "0.5"];

/// A folder with the starter dam, whose criteria are replaced.
fn with_criteria(criteria: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let starter = sandbox.text(&["init", "dam"]);
    sandbox.write(
        "dam.toml",
        starter.replace("gradient_reduction = 0.6", criteria),
    );
    sandbox
}

#[test]
fn the_surrogate_agrees_with_the_solver_on_a_dam_of_its_family() {
    let answer = with_criteria("gradient_reduction = 0.6").json(&DESIGN);
    let [length, estimate] =
        ["length", "surrogate_length"].map(|key| answer[key].as_f64().unwrap());
    assert!(
        length % 0.5 == 0.0 && (length - estimate).abs() < 4.0,
        "{answer}"
    );
    assert_eq!(answer["governing"], "gradient_reduction");
}

#[test]
fn a_zoned_dam_is_designed_by_the_solver_alone() {
    let core = "[[zone]]\nname = \"core\"\nsoil = \"silty-clay\"\noutline = [[70, 0], [77, 30], [83, 30], [90, 0]]";
    let answer = with_criteria(&format!("gradient_reduction = 0.5\n{core}")).json(&DESIGN);
    assert!(answer["length"].as_f64().unwrap() > 0.0 && answer["surrogate_length"].is_null());
    assert!(answer["checks"][0]["value"].as_f64().unwrap() >= 0.5);
}

#[test]
fn the_report_names_what_governs_and_keeps_users_text_as_text() {
    let sandbox =
        with_criteria("creep_ratio = 5\n[[load_case]]\nname = \"<b>flood\"\nreservoir_level = 29");
    let printed = sandbox.text(&[&DESIGN[..], &["--out", "out"]].concat());
    assert!(
        printed.contains("creep ratio of at least 5 in load case \"<b>flood\" governs"),
        "{printed}"
    );
    let report = sandbox.read("out/report.html");
    assert!(
        report.contains("A wraparound 49 m long") && report.contains("does not replace a filter")
    );
    assert!(report.contains("flood") && !report.contains("<b>flood"));
}

#[test]
fn criteria_out_of_reach_exit_1_with_the_best_margin_and_a_report() {
    let sandbox = with_criteria("creep_ratio = 20");
    let answer = sandbox
        .exits(1, &[&DESIGN[..], &["--json", "--out", "out"]].concat())
        .json();
    assert!(answer["length"].is_null() && answer["margin"].as_f64().unwrap() < 0.0);
    assert_eq!(answer["best_length"], 180.0);
    assert!(
        sandbox
            .read("out/report.html")
            .contains("No wraparound up to 180 m")
    );
}

#[test]
fn a_dam_that_needs_no_wall_is_told_so() {
    let printed = with_criteria("creep_ratio = 2").text(&[&DESIGN[..], &["--out", "out"]].concat());
    assert!(printed.starts_with("No wraparound is needed"), "{printed}");
}

#[test]
fn a_blocked_drain_is_refused_until_a_pervious_zone_says_whether_it_clogs() {
    let with_chimney = |mark: &str| {
        with_criteria(&format!(
            "creep_ratio = 2\n[[load_case]]\nname = \"old\"\ndrain_blocked = true\n\
             [[zone]]\nname = \"chimney\"\nsoil = \"sand\"\n{mark}\n\
             outline = [[120, 0], [120, 9], [122, 9], [122, 0]]"
        ))
    };
    with_chimney("").refuses(&DESIGN, &["\"old\"", "\"chimney\"", "drain = true"]);
    let blocked = |sandbox: Sandbox| {
        let answer = sandbox.json(&DESIGN);
        answer["load_cases"][1]["discharge"].as_f64().unwrap()
    };
    assert!(blocked(with_chimney("drain = true")) < blocked(with_chimney("drain = false")));
}

#[test]
fn each_margin_is_what_the_mesh_error_leaves() {
    let answer = with_criteria("exit_gradient = 0.25").json(&DESIGN);
    let [value, error, margin] =
        ["value", "error", "margin"].map(|key| answer["checks"][0][key].as_f64().unwrap());
    assert!(error >= 0.01 * value && margin >= 0.0, "{answer}");
    assert!((value + error - 0.25 * (1.0 - margin)).abs() < 1e-12);
}

#[test]
fn a_refinement_too_fine_to_confirm_is_refused() {
    let design = ["design", "dam.toml", "--refine", "3"];
    with_criteria("creep_ratio = 2").refuses(&design, &["25 million", "use --refine 2"]);
}

#[test]
fn without_criteria_it_says_what_to_add() {
    with_criteria("").refuses(&DESIGN, &["dam.toml", "[criteria]", "creep_ratio"]);
}
