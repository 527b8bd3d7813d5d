//! The ground beyond the toes, and the cutoff trench.

use std::f64::consts::PI;

use super::{assert_close, parse, parse_dam, solver, starter_with, stored_dam};
use scenarios::dam::Dam;

/// A watertight dam with a base 145 m wide under 26 m of head, on a foundation.
pub(super) fn tight_dam(foundation: &str) -> Dam {
    let dam = "[dam]\nheight = 30\nlength = 200\ncrest_width = 10\nupstream_slope = 2.5\n\
        downstream_slope = 2\nreservoir_level = 26\nsoil = { preset = \"clay\", ks = 1e-13 }";
    parse_dam(&format!(
        "{dam}\n[contact]\nfactor = 1\n[foundation]\n{foundation}"
    ))
}

/// 22 m of sand under a cap 3 m thick, which is drawn to `drawn` beyond each toe.
fn capped(ks: f64, drawn: f64, extent: &str) -> Dam {
    let (left, right) = (-drawn, 145.0 + drawn);
    tight_dam(&format!(
        "thickness = 25\nsoil = {{ preset = \"sand\", ks = 1e-4 }}\n{extent}\n\
         [[zone]]\nname = \"cap\"\nsoil = {{ preset = \"clay\", ks = {ks:e} }}\n\
         outline = [[{left}, 0], [{left}, -3], [{right}, -3], [{right}, 0]]"
    ))
}

/// The discharge per metre of dam.
fn discharge(dam: &Dam) -> f64 {
    solver(dam, 1.0).baseline().flow.discharge() / dam.length
}

/// Blanket theory for [`capped`], given the effective length of each cap for a leakage length.
fn blanket_theory(ks: f64, effective: impl Fn(f64) -> f64) -> f64 {
    let transmissivity = 1e-4 * 22.0;
    let leakage_length = f64::sqrt(transmissivity * 3.0 / ks);
    transmissivity * 26.0 / (145.0 + 2.0 * effective(leakage_length))
}

#[test]
fn a_cap_drawn_to_two_heights_or_further_is_the_endless_one_of_blanket_theory() {
    for (ks, drawn) in [
        (1e-7, 60.0),
        (1e-7, 500.0),
        (1e-7, 2e4),
        (1e-9, 60.0),
        (1e-11, 75.0),
    ] {
        assert_close(
            discharge(&capped(ks, drawn, "")),
            blanket_theory(ks, |length| length),
            0.01,
        );
    }
}

#[test]
fn ground_that_is_told_to_end_does() {
    for extent in [40.0, 200.0] {
        let dam = capped(1e-7, 60.0, &format!("extent = {extent}"));
        assert_eq!(dam.extent(), [-extent, 145.0 + extent]);
        // Water that enters the cap spreads under the dam, by 0.44 of the cap's thickness.
        let closed_end = |length: f64| length / ((extent + 0.44 * 3.0) / length).tanh();
        assert_close(discharge(&dam), blanket_theory(1e-7, closed_end), 0.01);
    }
}

#[test]
fn a_probe_may_lie_however_far_out_unless_the_ground_is_told_to_end() {
    let text = starter_with("[[probe]]\nname = \"well\"\nat = [900, -20, 50]");
    let solver = solver(&parse_dam(&text), 0.5);
    assert!(solver.baseline().probes[12].head.unwrap().abs() < 0.01);
    let refusal = parse(&text.replace("cutoff_depth = 0", "extent = 100")).unwrap_err();
    assert!(refusal.contains("from x = -100 to 245 m"), "{refusal}");
}

#[test]
fn a_cap_drawn_shorter_ends_there() {
    // The open ground beyond it resists like 0.44 of the sand's thickness, and the gap in the cap's end a little more.
    let open_end = |length: f64| length * ((50.0 + 0.44 * 22.0) / length).tanh();
    let dam = capped(1e-7, 50.0, "");
    assert_close(discharge(&dam), blanket_theory(1e-7, open_end), 0.03);
    assert!(dam.extent()[0] > -150.0);
}

#[test]
fn deep_anisotropic_ground_passes_the_exact_flow_under_a_flat_floor() {
    let mean = |a: f64, b: f64| {
        let steps = std::iter::successors(Some([a, b]), |[a, b]| {
            Some([0.5 * (a + b), f64::sqrt(a * b)])
        });
        steps.take(20).last().unwrap()[0]
    };
    for (thickness, anisotropy) in [(60.0, 10.0_f64), (200.0, 1.0), (25.0, 50.0)] {
        let dam = tight_dam(&format!(
            "thickness = {thickness}\nsoil = {{ preset = \"sand\", ks = 1e-4, anisotropy = {anisotropy} }}"
        ));
        // Q = k h K′ / 2K in the section that is squeezed until it is isotropic.
        let modulus = f64::tanh(PI * 145.0 / anisotropy.sqrt() / (4.0 * thickness));
        let shape = mean(1.0, f64::sqrt(1.0 - modulus * modulus)) / (2.0 * mean(1.0, modulus));
        assert_close(
            discharge(&dam),
            1e-4 / anisotropy.sqrt() * 26.0 * shape,
            0.02,
        );
    }
}

/// The values are the limits of finer meshes on longer ground.
#[test]
fn a_clay_dam_on_capped_or_deep_sand_passes_all_its_water() {
    for (name, expected) in [
        ("foundation-clay-cap", 7.60e-5),
        ("foundation-deep", 5.14e-4),
    ] {
        assert_close(discharge(&stored_dam(name)), expected, 0.01);
    }
}

/// The starter dam with a core, on tight rock under 6 m of gravel, with `cutoff` in `[foundation]`.
fn on_gravel(cutoff: &str) -> Dam {
    let zones = "[[zone]]\nname = \"core\"\nsoil = \"silty-clay\"\noutline = [[70, 0], [77, 30], [83, 30], [90, 0]]\n\
        [[zone]]\nname = \"gravel\"\nsoil = \"sand\"\noutline = [[-60, 0], [-60, -6], [205, -6], [205, 0]]";
    let text = starter_with(zones).replace("ks = 1e-4", "ks = 1e-8");
    parse_dam(&text.replace("cutoff_depth = 0", cutoff))
}

#[test]
fn the_trench_cuts_the_layers_and_holds_the_soil_that_stands_on_it() {
    let cut = on_gravel("cutoff_depth = 8");
    assert_eq!(
        cut.model().unwrap().zones.last().unwrap().soil,
        fem3d::Soil::SILTY_CLAY
    );
    let (open, closed) = (discharge(&on_gravel("")), discharge(&cut));
    assert!(closed < 0.1 * open, "{closed} against {open}");

    let named = on_gravel("cutoff_depth = 8\ncutoff_soil = \"silty-clay\"");
    assert_close(discharge(&named), closed, 1e-4);
    let of_gravel = on_gravel("cutoff_depth = 6\ncutoff_soil = \"sand\"");
    assert_close(discharge(&of_gravel), open, 0.005);
}

#[test]
fn layers_drawn_across_a_trench_equal_those_drawn_round_it() {
    let across = stored_dam("layers-over-cutoff");
    let mut round = stored_dam("blocked-chimney");
    round.drain = across.drain;
    assert_close(discharge(&across), discharge(&round), 0.003);

    let mut open = across.clone();
    open.foundation.as_mut().unwrap().cutoff_depth = 0.0;
    assert!(discharge(&across) < 0.96 * discharge(&open));
}
