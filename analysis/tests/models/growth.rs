//! Work grows no faster than the detail of the drawing.

use fem3d::Flow;

use crate::{assert_near, model, steady};

/// Sand and silt in turn, 20 m in all.
fn layers(count: u32) -> Flow {
    let zone = |layer: u32| {
        let [low, high] = [layer, layer + 1].map(|side| f64::from(20 * side) / f64::from(count));
        let outline = [[0.0, low], [100.0, low], [100.0, high], [0.0, high]];
        let soil = ["sand", "silt"][layer as usize % 2];
        format!("{{ name = 'z{layer}', outline = {outline:?}, soil = '{soil}' }}")
    };
    let text = format!(
        "zone = [{}]
         boundary = [
            {{ name = 'up', along = [[0, 0], [0, 20]], water_level = 18 }},
            {{ name = 'down', along = [[100, 0], [100, 20]], water_level = 2 }},
         ]",
        Vec::from_iter((0..count).map(zone)).join(", ")
    );
    steady(&model(&text), 1.0)
}

/// A rolling slope that seeps, surveyed at equal steps.
fn slope(steps: u32) -> Flow {
    let point = |step: u32| {
        let x = f64::from(100 * step) / f64::from(steps);
        [x, 20.0 - 0.12 * x + 0.5 * (x / 5.0).sin()]
    };
    let ground = Vec::from_iter((0..=steps).map(point));
    let outline = [&ground[..], &[[100.0, 0.0], [0.0, 0.0]]].concat();
    let text = format!(
        "zone = [{{ name = 'soil', outline = {outline:?}, soil = 'silt' }}]
         boundary = [
            {{ name = 'up', along = [[0, 0], [0, 20]], water_level = 18 }},
            {{ name = 'down', along = {ground:?}, water_level = 9 }},
         ]"
    );
    steady(&model(&text), 1.0)
}

#[track_caller]
fn assert_within(flow: &Flow, [nodes, newton_steps, linear_iterations]: [usize; 3]) {
    let (own_nodes, work) = (flow.mesh().independent_nodes(), flow.work());
    assert!(
        own_nodes <= nodes
            && work.newton_steps <= newton_steps
            && work.linear_iterations <= linear_iterations,
        "{own_nodes} nodes, {work:?}"
    );
}

#[test]
fn ten_times_the_layers_take_three_times_the_nodes() {
    assert_within(&layers(10), [9_000, 18, 90]);
    assert_within(&layers(100), [25_000, 19, 105]);
}

#[test]
fn ten_times_the_outline_points_take_twice_the_nodes() {
    let (rough, close) = (slope(490), slope(4900));
    assert_within(&rough, [7_000, 13, 40]);
    assert_within(&close, [12_000, 35, 165]);
    assert_near(close.discharge(), rough.discharge(), 1e-3);
}
