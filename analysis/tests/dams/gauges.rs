//! Gradients over gauges of any length.

use std::f64::consts::{FRAC_PI_2, PI};

use super::ground::tight_dam;
use super::{assert_close, reference_dam, solve, stored_dam};
use analysis::contact::Measures;
use scenarios::dam::{Dam, Drain};

fn measures(dam: &Dam, refine: f64) -> Measures {
    let [_, solved] = solve(dam, refine);
    super::measures(&solved)
}

/// The share of the head that is lost within `gauge` of either edge of a flat floor, on a layer.
fn lost_at_edge(width: f64, thickness: f64, gauge: f64) -> f64 {
    const STEPS: u32 = 100_000;
    let mapped = |x: f64| f64::tanh(PI * x / (2.0 * thickness));
    let modulus = mapped(width / 2.0);
    let elliptic_integral_from = |start: f64| {
        let step = (FRAC_PI_2 - start) / f64::from(STEPS);
        let angles = (0..STEPS).map(|i| start + step * (f64::from(i) + 0.5));
        let terms = angles.map(|angle| step / f64::sqrt(1.0 - (modulus * angle.sin()).powi(2)));
        terms.sum::<f64>()
    };
    let start = f64::asin(mapped(width / 2.0 - gauge) / modulus);
    0.5 * elliptic_integral_from(start) / elliptic_integral_from(0.0)
}

#[test]
fn both_edges_of_a_flat_floor_have_the_exact_gradient() {
    for (gauge, blanket) in [
        (0.6, 0.0),
        (0.6, 25.0),
        (1.3, 0.0),
        (3.0, 25.0),
        (15.0, 0.0),
    ] {
        let mut dam = tight_dam("thickness = 25\nsoil = \"sand\"");
        (dam.contact.gauge, dam.drain.blanket_length) = (gauge, blanket);
        let exact = 26.0 * lost_at_edge(145.0 - blanket, 25.0, gauge) / gauge;
        for (refine, tolerance) in [(1.0, 0.02), (2.0, 0.01)] {
            let [baseline, _] = solve(&dam, refine);
            let (flow, exit) = (&baseline.flow, super::measures(&baseline).exit_gradient);
            assert_close(exit.unwrap(), exact, tolerance);
            let entry = (26.0 - flow.head_at([gauge, 0.0, 0.0]).unwrap()) / gauge;
            assert_close(entry, exact, tolerance);
        }
    }
}

/// The values are the limits of finer meshes.
#[test]
fn the_default_mesh_resolves_the_gauge_at_either_toe() {
    let short = stored_dam("short-gauge");
    assert_close(measures(&short, 1.0).exit_gradient.unwrap(), 0.96, 0.02);
    let mut usual = stored_dam("default-gauge");
    usual.wraparound.length = 36.0;
    assert_close(measures(&usual, 1.0).contact_gradient.unwrap(), 0.467, 0.02);
}

#[test]
fn the_shortest_gauge_reads_much_the_same_on_a_finer_mesh() {
    let mut beside_trench = reference_dam("clay-with-cutoff-50");
    beside_trench.foundation.as_mut().unwrap().cutoff_depth = 25.0;
    beside_trench.wraparound.length = 0.0;
    let mut by_tailwater = reference_dam("clay-on-rock-70");
    (by_tailwater.drain, by_tailwater.tailwater_level) = (Drain::default(), 6.0);
    let mut hanging = reference_dam("sand-on-sand-30");
    (hanging.wraparound.base, hanging.wraparound.width) = (Some(-8.0), 0.5);
    for mut dam in [
        beside_trench,
        by_tailwater,
        hanging,
        reference_dam("plain-10"),
    ] {
        dam.contact.gauge = dam.height / 50.0;
        let [default, fine] = [1.0, 2.0].map(|refine| {
            let found = measures(&dam, refine);
            [found.contact_gradient, found.tip_gradient]
        });
        for (default, fine) in default
            .into_iter()
            .flatten()
            .zip(fine.into_iter().flatten())
        {
            assert_close(default, fine, 0.06);
        }
    }
}
