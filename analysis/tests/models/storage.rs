//! The water that soil takes up and gives back.

use super::*;

#[test]
fn specific_storage_acts_only_in_saturated_soil() {
    let soil = "{ conductivity = [[0, 1e-5], [100, 1e-5]], water_content = [[0, 0.4], [100, 0.3999]], specific_storage = 0.02 }";
    let gained = |from: f64| {
        let level = format!("head = {}", from + 1.0);
        let run = format!("transient = {{ start = {{ water_table = {from} }}, end = '1 day' }}");
        at_end(&model(&(column(soil, &level, &level) + &run)), 1.0).stored()
    };
    assert_near(gained(2.0), 0.02, 1e-3);
    assert_near(gained(-5.0), 1e-6, 0.02);
}

/// A small rise of a river spreads into a wide aquifer as heat does into a slab.
#[test]
fn a_slender_aquifer_follows_its_river_as_boussinesq_has_it() {
    let soils = [
        "{ preset = 'sand', ks = 5e-4, specific_storage = 0 }",
        "{ ks = 5e-4, theta_s = 0.385, specific_storage = 0 }",
    ];
    for soil in soils {
        let text = format!(
            "transient = {{ start = {{ water_table = 12.3 }}, times = ['10 days'] }}
             zone = [{{ name = 'sand', soil = {soil}, outline = [[0, 0], [600, 0], [600, 20], [0, 20]] }}]
             boundary = [{{ name = 'river', along = [[0, 0], [0, 20]], water_level = 12.8 }}]"
        );
        let flow = at_end(&model(&text), 1.0);
        let spread = 2.0 * (5e-4 * 12.6 / 0.385 * flow.time()).sqrt();
        for (distance, erfc) in [(0.25, 0.7237), (0.5, 0.4795), (1.0, 0.1573)] {
            let share = (head(&flow, distance * spread, 6.0) - 12.3) / 0.5;
            assert!((share - erfc).abs() < 0.02, "{soil}: {share} for {erfc}");
        }
        let taken_up = 0.385 * 0.5 * spread / std::f64::consts::PI.sqrt();
        assert_near(flow.stored(), taken_up, 0.02);
    }
}

/// The heads are the limit of finer meshes, and the tolerance is 0.5% of the net head.
#[test]
fn a_silt_embankment_drains_for_half_a_year() {
    let text = "
        transient = { start = 'steady', times = ['180 days'] }
        zone = [{ name = 'fill', outline = [[0, 0], [145, 0], [85, 30], [75, 30]], soil = { preset = 'silt', specific_storage = 0 } }]
        boundary = [
            { name = 'pool', along = [[0, 0], [75, 30]], water_level = [[0, 26], ['10 days', 5]] },
            { name = 'toe', along = [[85, 30], [145, 0], [120, 0]], water_level = 0 },
        ]";
    let flow = at_end(&model(text), 1.0);
    assert!((head(&flow, 80.0, 5.0) - 12.2).abs() < 0.13);
    assert!((head(&flow, 45.0, 8.0) - 11.7).abs() < 0.13);
    assert_near(flow.stored(), -73.0, 0.02);
}
