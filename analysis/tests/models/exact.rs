//! The default mesh against exact solutions that `verify` does not use.

use std::f64::consts::PI;

use crate::{assert_near, at_end, column, head, model, steady};

/// The arithmetic-geometric mean gives the complete elliptic integral: K(k) = π / 2 agm(1, k').
fn agm(other: f64) -> f64 {
    (0..20)
        .fold((1.0, other), |(a, b): (f64, f64), _| {
            ((a + b) / 2.0, (a * b).sqrt())
        })
        .0
}

/// q/kH under a sheet pile of this depth in a layer 10 m thick.
fn under_a_pile(depth: f64) -> f64 {
    let (sin, cos) = (PI * depth / 20.0).sin_cos();
    agm(cos) / agm(sin) / 2.0
}

fn pile(ground: &str, gap: f64, more: &str) -> f64 {
    let text = format!(
        "zone = [{ground}]
         boundary = [
            {{ name = 'up', along = [[-200, 0], [-{gap}, 0]], head = 1 }},
            {{ name = 'down', along = [[{gap}, 0], [200, 0]], head = 0 }},
         ]
         {more}"
    );
    steady(&model(&text), 1.0).discharge()
}

#[test]
fn sheet_piles_of_any_depth_in_anisotropic_ground() {
    for (depth, anisotropy) in [(0.1, 1.0), (3.0, 16.0), (9.95, 0.25)] {
        let ground = format!(
            "{{ name = 'g', outline = [[-200, -10], [200, -10], [200, 0], [-200, 0]], soil = {{ ks = 1, anisotropy = {anisotropy} }} }}"
        );
        let discharge = pile(
            &ground,
            0.0,
            &format!("cutoff = [{{ along = [[0, 0], [0, -{depth}]] }}]"),
        );
        assert_near(
            discharge,
            under_a_pile(depth) / f64::sqrt(anisotropy),
            0.004,
        );
    }
}

#[test]
fn a_pile_may_be_a_notch_or_a_tight_zone() {
    let notched = "{ name = 'g', soil = { ks = 1 }, outline = [
        [-200, -10], [200, -10], [200, 0], [0.001, 0], [0.001, -4], [-0.001, -4], [-0.001, 0], [-200, 0]] }";
    let wall = "{ name = 'w', soil = { ks = 1e-10 }, outline = [[0.001, 0], [0.001, -4], [-0.001, -4], [-0.001, 0]] }";
    assert_near(pile(notched, 0.001, ""), under_a_pile(4.0), 0.003);
    assert_near(
        pile(&format!("{notched}, {wall}"), 0.001, ""),
        under_a_pile(4.0),
        0.003,
    );
}

#[test]
fn gardner_infiltration_and_evaporation() {
    for flux in [4e-6, -1e-6] {
        let text = column(
            "{ ks = 1e-5, curve = 'gardner', alpha = 2 }",
            "head = 0",
            &format!("flux = {flux}"),
        );
        let share: f64 = flux / 1e-5;
        let exact = (share + (1.0 - share) * f64::exp(-2.0)).ln() / 2.0;
        assert_near(
            head(&steady(&model(&text), 1.0), 0.5, 1.0) - 1.0,
            exact,
            1e-3,
        );
    }
}

#[test]
fn terzaghi_consolidation() {
    let text = column(
        "{ ks = 1e-5, curve = 'saturated', specific_storage = 0.1 }",
        "flux = 0",
        "head = 0",
    ) + "transient = { start = { water_table = 100 }, end = 2000 }";
    let term = |k: i32| {
        let mode = (f64::from(k) + 0.5) * PI;
        200.0 / mode * mode.sin() * (-mode * mode * 0.2).exp()
    };
    assert_near(
        head(&at_end(&model(&text), 1.0), 0.5, 0.0),
        (0..9).map(term).sum(),
        3e-3,
    );
}
