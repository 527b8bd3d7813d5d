//! Boundaries that run through the soil, and nodes that two boundaries share.

use std::f64::consts::{PI, TAU};

use crate::{assert_near, model, refusal, steady};

/// Ground under a pond 1 m deep, with a boundary `along` a line in it.
fn ponded(along: &str, condition: &str) -> String {
    format!(
        "zone = [{{ name = 'g', outline = [[-5, -30], [5, -30], [5, 0], [-5, 0]], soil = {{ ks = 1 }} }}]
         boundary = [
            {{ name = 'pond', along = [[-5, 0], [5, 0]], head = 1 }},
            {{ name = 'drain', along = {along}, {condition} }},
         ]"
    )
}

/// Kirkham's row of drains 10 m apart and 2 m deep. A strip draws like a pipe half as wide.
#[test]
fn a_buried_pipe_or_strip_draws_what_a_row_of_sinks_does() {
    let exact = TAU * 3.0 / ((0.4 * PI).sinh() / (0.1 * PI * 0.05)).ln();
    let ring = (0..=24).map(|step| (f64::from(step) * PI / 12.0).sin_cos());
    let ring = Vec::from_iter(
        ring.map(|(sin, cos)| format!("[{:.7}, {:.7}]", 0.05 * cos, 0.05 * sin - 2.0)),
    );
    for (along, condition) in [
        (format!("[{}]", ring.join(", ")), "head = -2"),
        ("[[-0.1, -2], [0.1, -2]]".to_owned(), "pressure_head = 0"),
        ("[[-0.1, -2], [0.1, -2]]".to_owned(), "seepage_face = true"),
    ] {
        let flow = steady(&model(&ponded(&along, condition)), 1.0);
        assert_near(flow.outflow("drain").unwrap(), exact, 4e-3);
    }
}

#[test]
fn a_line_that_strays_from_an_outline_is_a_slip_unless_it_is_a_drain() {
    for along in ["[[5, -9], [2, -3]]", "[[5, -9], [-5, -3]]"] {
        assert!(refusal(&ponded(along, "head = 0")).contains("give it drain = true"));
        let flow = steady(&model(&ponded(along, "head = 0, drain = true")), 0.5);
        assert_near(flow.outflow("drain").unwrap(), flow.discharge(), 1e-6);
    }
    for (along, condition) in [
        ("[[2, -9], [7, -9]]", "head = 0, drain = true"),
        ("[[-2, -9], [2, -9]]", "rain = 1e-7"),
    ] {
        assert!(refusal(&ponded(along, condition)).contains("is not on the model"));
    }
}

#[test]
fn a_drain_in_an_extruded_dam_crosses_zones_and_can_be_blocked() {
    let text = "section = { length = 10 }
        zone = [
            { name = 'fill', outline = [[0, 0], [50, 20], [60, 20], [100, 0]], soil = 'silt' },
            { name = 'toe', outline = [[80, 0], [80, 20], [100, 0]], soil = 'loam', overlay = true },
        ]
        boundary = [
            { name = 'pool', along = [[0, 0], [50, 20]], water_level = 16 },
            { name = 'slope', along = [[60, 20], [100, 0]], seepage_face = true },
            { name = 'pipe', along = [[65, 1], [98, 1]], seepage_face = true, drain = true },
        ]";
    let (open, blocked) = (model(text), model(text).with_drains_blocked().unwrap());
    let [open, blocked] = [open, blocked].map(|own| steady(&own, 0.5));
    assert!(open.outflow("pipe").unwrap() > 0.95 * open.discharge());
    assert!(blocked.discharge() < 0.9 * open.discharge());
}

#[test]
fn layers_in_parallel_each_feed_their_own_outlet() {
    let text = "zone = [
            { name = 'gravel', outline = [[0, 0], [50, 0], [50, 1], [0, 1]], soil = { ks = 1e-2 } },
            { name = 'silt', outline = [[0, 1], [50, 1], [50, 9], [0, 9]], soil = { ks = 1e-6 } },
        ]
        boundary = [
            { name = 'in', along = [[0, 0], [0, 9]], head = 60 },
            { name = 'weir', along = [[50, 0], [50, 1]], head = 10 },
            { name = 'face', along = [[50, 1], [50, 9]], head = 10 },
        ]";
    let flow = steady(&model(text), 1.0);
    assert_near(flow.outflow("weir").unwrap(), 1e-2, 1e-6);
    assert_near(flow.outflow("face").unwrap(), 8e-6, 1e-4);
}
