//! Dams under changing levels. The heads are the limit of finer meshes of the same sections.

use super::parse;

/// The heads in the upstream shell and under the crest, and the water gained per metre of length.
fn after(soil: &str, transient: &str) -> [f64; 3] {
    let file = parse(&format!(
        "dam = {{ height = 30, length = 200, crest_width = 10, upstream_slope = 2.5, downstream_slope = 2, reservoir_level = 26, soil = {soil} }}
         drain = {{ blanket_length = 25, rockfill_width = 0 }}
         wraparound = {{ length = 0, width = 2 }}
         contact = {{ factor = 1 }}
         transient = {{ {transient} }}"
    ))
    .unwrap();
    let flow = analysis::solve(&file.model, &analysis::Options::default())
        .unwrap()
        .flow;
    let head = |x, y| flow.head_at([x, y, 100.0]).unwrap();
    [head(45.0, 8.0), head(80.0, 5.0), flow.stored() / 200.0]
}

/// 1% of the net head.
const TOLERANCE: f64 = 0.26;
const DRAWDOWN: &str = "start = 'steady', reservoir_level = [[0, 26], ['10 days', 5]]";

#[test]
fn a_silt_dam_drains_for_half_a_year() {
    let soil = "{ preset = 'silt', specific_storage = 0 }";
    let [shell, middle, gained] = after(soil, &format!("{DRAWDOWN}, times = ['180 days']"));
    assert!((shell - 11.7).abs() < TOLERANCE, "{shell}");
    assert!((middle - 12.2).abs() < TOLERANCE, "{middle}");
    assert!((gained / -73.0 - 1.0).abs() < 0.02, "{gained}");
}

/// With no specific storage, the head would have fallen to 16.6 m.
#[test]
fn a_preset_clay_keeps_its_pore_pressure_in_a_drawdown() {
    let [shell, ..] = after("'silty-clay'", &format!("{DRAWDOWN}, times = ['10 days']"));
    assert!((shell - 22.8).abs() < TOLERANCE, "{shell}");
}
