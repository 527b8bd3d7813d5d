//! Water that falls through unsaturated soil, on meshes far coarser than its capillary fringe.

use fem3d::Soil;

use super::*;

/// A block of `soil` from the origin to `[width, height]`, and its boundaries.
fn block(soil: &str, [width, height]: [f64; 2], boundaries: &str) -> String {
    format!(
        "zone = [{{ name = 'soil', soil = {soil}, outline = [[0, 0], [{width}, 0], [{width}, {height}], [0, {height}]] }}]
         boundary = [{boundaries}]\n"
    )
}

#[test]
fn a_wet_surface_drains_at_unit_gradient() {
    let soils = [
        ("'sand'", Soil::SAND.ks),
        ("'clay'", Soil::CLAY.ks),
        ("{ ks = 1e-5 }", 1e-5),
        ("{ ks = 1e-5, alpha = 2, n = 1.2 }", 1e-5),
    ];
    // The top is in two parts, so that the block is not meshed as a column.
    let boundaries = "{ name = 'pond', along = [[0, 50], [9, 50]], head = 50 },
                      { name = 'more', along = [[9, 50], [20, 50]], head = 50 },
                      { name = 'base', along = [[0, 0], [20, 0]], head = -1 }";
    for (soil, ks) in soils {
        for refine in [0.25, 1.0] {
            let flow = steady(&model(&block(soil, [20.0, 50.0], boundaries)), refine);
            // The suction at the base can add no more than its share of the fall.
            let gradient = flow.discharge() / (20.0 * ks);
            assert!((0.999..1.021).contains(&gradient), "{soil}: {gradient}");
        }
    }
}

#[test]
fn a_basin_loses_at_least_what_falls_straight_down() {
    let boundaries = "{ name = 'basin', along = [[0, 20], [50, 20]], water_level = 20.1 },
                      { name = 'base', along = [[0, 0], [100, 0]], head = 0 }";
    let flow = steady(&model(&block("'sand'", [100.0, 20.0], boundaries)), 1.0);
    let straight_down = Soil::SAND.ks * 50.0 * 20.1 / 20.0;
    assert!((1.0..1.03).contains(&(flow.discharge() / straight_down)));
}

#[test]
fn rain_below_the_conductivity_soaks_in_at_the_suction_that_carries_it() {
    for share in [0.8, 0.1, 1e-3] {
        let rain = share * Soil::SAND.ks;
        let boundaries = format!(
            "{{ name = 'rain', along = [[0, 20], [50, 20]], flux = {rain} }},
             {{ name = 'runoff', along = [[0, 20], [50, 20]], seepage_face = true }},
             {{ name = 'base', along = [[0, 0], [100, 0]], head = 0 }}"
        );
        let flow = steady(&model(&block("'sand'", [100.0, 20.0], &boundaries)), 1.0);
        assert_near(flow.outflow("base").unwrap(), 50.0 * rain, 1e-5);
        let suction = 10.0 - head(&flow, 20.0, 10.0);
        assert_near(Soil::SAND.curve.relative_conductivity(suction), share, 0.02);
    }
}

#[test]
fn recharge_raises_dupuits_mound() {
    let (ks, rain, river, length) = (5e-4, 5e-9, 12.4_f64, 600.0);
    let boundaries = format!(
        "{{ name = 'river', along = [[0, 0], [0, 20]], water_level = {river} }},
         {{ name = 'rain', along = [[0, 20], [{length}, 20]], flux = {rain} }}"
    );
    let text = block(
        "{ preset = 'sand', ks = 5e-4 }",
        [length, 20.0],
        &boundaries,
    );
    let flow = steady(&model(&text), 1.0);
    let rise = |x: f64| (river * river + rain / ks * x * (2.0 * length - x)).sqrt() - river;
    for x in [150.0, 600.0] {
        assert_near(head(&flow, x, 2.0) - river, rise(x), 0.02);
    }
}

/// DuMux stores 0.0506 m: benchmark M2.1 of github.com/RSA-benchmarks/collaborative-comparison.
#[test]
fn a_typed_clay_takes_up_the_published_share_of_a_cloudburst() {
    let clay = "{ ks = '0.1 m/day', alpha = 1, n = 1.1, theta_r = 0.1, theta_s = 0.4 }";
    let boundaries = "{ name = 'rain', along = [[0, 2], [1, 2]], flux = '1 m/day' },
                      { name = 'runoff', along = [[0, 2], [1, 2]], seepage_face = true }";
    let run = "transient = { start = { pressure_head = -4 }, times = ['12 h'] }";
    let flow = at_end(&model(&(block(clay, [1.0, 2.0], boundaries) + run)), 1.0);
    assert_near(flow.stored(), 0.0506, 0.02);
}

/// Rain of 1e-5 m/s wets sand to a water content of 0.31, so in six hours it reaches 0.8 m deep.
#[test]
fn a_wetting_front_on_a_slope_does_not_run_ahead() {
    let text = "
        transient = { start = { water_table = 4 }, times = ['6 h'] }
        zone = [{ name = 'sand', soil = 'sand', outline = [[0, 0], [60, 0], [60, 5], [40, 5], [20, 15], [0, 15]] }]
        boundary = [{ name = 'rain', along = [[0, 15], [20, 15], [40, 5]], flux = 1e-5 }]";
    let flow = at_end(&model(text), 1.0);
    assert!(head(&flow, 10.0, 14.6) - 14.6 > -0.1);
    for [x, y] in [[10.0, 13.5], [30.0, 8.0]] {
        assert_near(head(&flow, x, y), 4.0, 0.02);
    }
}

/// Charny's discharge holds for a soil that conducts nothing above its water table.
#[test]
fn ks_alone_gives_the_classical_water_table() {
    let discharge = |soil: &str| {
        let boundaries = "{ name = 'in', along = [[0, 0], [0, 10]], water_level = 6 },
                          { name = 'out', along = [[20, 0], [20, 10]], water_level = 1 }";
        steady(&model(&block(soil, [20.0, 10.0], boundaries)), 1.0).discharge()
    };
    let charny = 1e-6 * (36.0 - 1.0) / 40.0;
    assert_near(discharge("{ ks = 1e-6 }"), charny, 0.003);
    assert!(discharge("{ ks = 1e-6, curve = 'saturated' }") > 1.5 * charny);
}
