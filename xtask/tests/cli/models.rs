//! Model files in 3D, `expand` and `--set`.

use crate::sandbox::Sandbox;

const REAL_SECTION: &str = include_str!("../../../docs/real-section.toml");
const CONDUIT: &str = "[[structure]]\nname = '<b>conduit'\nz = [140, 143]\n\
    outline = [[0, 370], [229, 370], [229, 373], [0, 373]]";

fn with_starter() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("dam.toml", sandbox.text(&["init", "dam"]));
    sandbox
}

#[test]
fn a_dam_with_settings_prints_what_its_expansion_does() {
    let sandbox = with_starter();
    let settings = ["--set", "dam.soil=silt", "--set", "wraparound.base=-26 ft"];
    sandbox.write(
        "model.toml",
        sandbox.text(&[&["expand", "dam.toml"], &settings[..]].concat()),
    );
    let dam = sandbox.json(&[&["solve", "dam.toml"], &settings[..]].concat());
    assert_eq!(sandbox.json(&["solve", "model.toml"]), dam);
    assert_ne!(sandbox.json(&["solve", "dam.toml"]), dam);
    sandbox.refuses(&["expand", "model.toml"], &["a model file already"]);
}

#[test]
fn a_wrong_path_gets_a_suggestion() {
    for command in ["solve", "design", "expand"] {
        let args = [command, "dam.toml", "--set", "dam.heigth=3"];
        with_starter().refuses(&args, &["dam.heigth", "did you mean `height`?"]);
    }
}

#[test]
fn a_real_section_with_a_conduit_gets_all_that_a_dam_does() {
    let sandbox = Sandbox::new();
    sandbox.write("site.toml", format!("{REAL_SECTION}\n{CONDUIT}"));
    let coarse = [
        "site.toml",
        "--refine",
        "0.4",
        "--set",
        "zone.core.soil.ks=3e-8",
        "--out",
    ];
    let solved = sandbox.json(&[&["solve"], &coarse[..], &["flow"]].concat());
    assert!(solved["discharge"].as_f64() < solved["baseline_discharge"].as_f64());
    assert!(
        solved["contact"]["force"].as_f64() > Some(0.0)
            && solved["probes"][0]["reduction"].is_f64()
    );
    assert_eq!(solved["other_concrete"][0]["name"], "<b>conduit");
    assert!(sandbox.read("flow/contact.csv").lines().count() > 600);
    let page = sandbox.read("flow/report.html");
    assert!(
        page.contains("zone.core.soil.ks = 3e-8")
            && page.contains("Z = 141.5 m")
            && !page.contains("<b>conduit")
    );

    let more = ["design", "--set", "criteria.contact_gradient=1.8"];
    let text = sandbox.text(&[&["design"], &coarse[..], &more].concat());
    assert!(text.contains("A longer wall is not always safer"), "{text}");
    assert!(
        sandbox
            .read("design/report.html")
            .contains("boundary.pool.water_level = 410.8")
    );
}

#[test]
fn a_model_without_a_spillway_wall_has_nothing_to_design() {
    let sandbox = Sandbox::new();
    sandbox.write("model.toml", sandbox.text(&["init", "model"]));
    sandbox.refuses(
        &["design", "model.toml", "--set", "criteria.creep_ratio=9"],
        &["add [wraparound]"],
    );
}

#[test]
fn a_probe_in_a_section_gives_the_head_lost_over_a_tenth_of_the_net_head() {
    let sandbox = Sandbox::new();
    let ends = [[54.1, 5.0], [55.9, 5.0], [55.0, 4.1], [55.0, 5.9]]
        .map(|at| format!("\n[[probe]]\nname = '{at:?}'\nat = {at:?}"));
    sandbox.write(
        "model.toml",
        sandbox.text(&["init", "model"]) + &ends.concat(),
    );
    let solved = sandbox.json(&["solve", "model.toml"]);
    let read = |probe: usize, key| solved["probes"][probe][key].as_f64().unwrap();
    let [across, up] = [1, 3].map(|end| (read(end, "head") - read(end + 1, "head")) / 1.8);
    assert!((read(0, "gradient") / across.hypot(up) - 1.0).abs() < 1e-6);
}
