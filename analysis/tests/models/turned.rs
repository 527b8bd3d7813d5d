//! Axisymmetric sections.

use std::f64::consts::{EULER_GAMMA, PI, TAU};

use analysis::Options;

use crate::{assert_near, at_end, column, head, model, refusal, steady};

const WELL: &str = include_str!("cases/well.toml");
const TURNED: &str = "section = { axisymmetric = true }\n";

/// Dupuit's discharge is exact for a sharp water table (Charny 1951). Sand's fringe adds a little.
#[test]
fn an_unconfined_well_of_any_radius_gives_dupuits_discharge() {
    assert_near(steady(&model(WELL), 1.0).discharge(), 4.728e-3, 6e-3);
    for radius in [0.5, 0.03] {
        let text = WELL
            .replace("soil = \"sand\"", "soil = { ks = 1 }")
            .replace("0.5", &radius.to_string());
        let solution = analysis::solve(&model(&text), &Options::default()).unwrap();
        let (found, exact) = (
            solution.flow.discharge(),
            PI * 84.0 / f64::ln(50.0 / radius),
        );
        assert_near(found, exact, 1.5e-3);
        assert!((found - exact).abs() < solution.error.unwrap().discharge);
        let face = solution.flow.seepage_face("well").unwrap().unwrap();
        assert_near(face.area, TAU * radius * (face.top[1] - face.bottom), 1e-6);
    }
}

#[test]
fn a_well_in_dipping_soil_is_as_accurate() {
    let text = WELL.replace(
        "soil = \"sand\"",
        "soil = { ks = 1, anisotropy = 3, angle = -70 }",
    );
    let solution = analysis::solve(&model(&text), &Options::default()).unwrap();
    assert!(solution.error.unwrap().discharge < 5e-3 * solution.flow.discharge());
}

#[test]
fn a_pumped_aquifer_draws_down_as_theis_found() {
    let (rate, radius) = (0.01, 0.1);
    let flux = -rate / (TAU * radius * 10.0);
    let text = format!(
        "{TURNED}zone = [{{ name = 'a', outline = [[0.1, 0], [1000, 0], [1000, 10], [0.1, 10]], soil = {{ ks = 1e-4, curve = 'saturated', specific_storage = 1e-4 }} }}]
         boundary = [{{ name = 'well', along = [[0.1, 0], [0.1, 10]], flux = {flux} }}]
         transient = {{ start = {{ water_table = 50 }}, end = 10000 }}"
    );
    let flow = at_end(&model(&text), 1.0);
    assert_near(flow.stored(), -100.0, 1e-5);
    for x in [0.1, 3.0, 50.0] {
        let u: f64 = x * x / 40_000.0;
        let well_function = -EULER_GAMMA - u.ln() + u - u * u / 4.0 + u.powi(3) / 18.0;
        assert_near(
            50.0 - head(&flow, x, 5.0),
            rate / (4.0 * PI * 1e-3) * well_function,
            4e-3,
        );
    }
}

/// A disc on a half-space lets in 4 K R H. Here a hemisphere far away holds the head.
#[test]
fn a_pond_on_deep_ground_leaks_as_a_disc_does() {
    let far = (0..=24).map(|step| (f64::from(step) * PI / 48.0).sin_cos());
    let far =
        Vec::from_iter(far.map(|(sin, cos)| format!("[{:.6}, {:.6}]", 40.0 * cos, -40.0 * sin)))
            .join(", ");
    let text = format!(
        "{TURNED}zone = [{{ name = 'g', outline = [[0, 0], {far}], soil = {{ ks = 1, curve = 'saturated' }} }}]
         boundary = [
            {{ name = 'pond', along = [[0, 0], [1, 0]], head = 1 }},
            {{ name = 'far', along = [{far}], head = 0 }},
         ]"
    );
    assert_near(
        steady(&model(&text), 1.0).discharge(),
        4.0 / (1.0 - 2.0 / (PI * 40.0)),
        6e-3,
    );
}

#[test]
fn a_round_column_takes_up_rain_as_a_square_one_does() {
    let text = column("'loam'", "free_drainage = true", "rain = 1e-5")
        + "transient = { start = { pressure_head = -3 }, end = '3 h' }\n";
    let [square, round] = ["", TURNED].map(|own| at_end(&model(&(text.clone() + own)), 1.0));
    assert_near(round.stored(), PI * square.stored(), 3e-3);
    assert_near(round.mesh().volume(), PI, 1e-12);
    assert_near(head(&round, 0.0, 0.9), head(&round, 1.0, 0.9), 1e-4);
}

#[test]
fn a_section_that_cannot_be_turned_says_why() {
    for (from, to, message) in [
        (
            "= true",
            "= true\nlength = 5",
            "either axisymmetric or extruded",
        ),
        ("0.5", "-2", "reaches (-2, 0), but x is the radius"),
        ("0.5", "0", "\"well\" runs along the axis"),
    ] {
        let found = refusal(&WELL.replace(from, to));
        assert!(found.contains(message), "{found}");
    }
}
