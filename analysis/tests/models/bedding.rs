//! Soils whose bedding dips.

use crate::{assert_near, head, model, steady};

#[test]
fn a_long_strip_conducts_as_the_determinant_over_the_upright_conductivity() {
    let flow = steady(&model(include_str!("cases/tilted-bedding.toml")), 0.5);
    assert_near(flow.discharge(), 3.077e-9, 1.5e-3);
    // No water crosses the strip, so head rises across it by kxy/kyy of its fall along it.
    let lean = 0.9 * 0.75_f64.sqrt() / 2.0 / 0.325;
    assert_near(
        head(&flow, 500.0, 1.0) - head(&flow, 500.0, 0.0),
        1e-3 * lean,
        2e-3,
    );
}

/// The shear that levels the bedding makes this pile upright, and half as deep as the layer.
#[test]
fn a_pile_that_leans_with_the_flow_passes_half_the_mean_conductivity() {
    for angle in [-60.0, 25.0, 90.0] {
        let soil = fem3d::Soil {
            anisotropy: 16.0,
            angle,
            ..fem3d::Soil::saturated(1.0)
        };
        let [_, upward, between] = soil.tensor();
        let tip = -5.0 * between / upward;
        let text = format!(
            "zone = [{{ name = 'g', outline = [[-150, -10], [150, -10], [150, 0], [-150, 0]], soil = {{ ks = 1, anisotropy = 16, angle = {angle} }} }}]
             cutoff = [{{ along = [[0, 0], [{tip:.6}, -5]] }}]
             boundary = [
                {{ name = 'up', along = [[-150, 0], [0, 0]], head = 1 }},
                {{ name = 'down', along = [[0, 0], [150, 0]], head = 0 }},
             ]"
        );
        let flow = steady(&model(&text), 1.0);
        assert_near(flow.discharge(), 0.125, 4e-3);
        assert!(
            flow.heads()
                .iter()
                .all(|head| (-1e-7..1.0 + 1e-7).contains(head))
        );
    }
}

#[test]
fn a_dam_of_dipping_fill_passes_what_its_section_does_and_does_not_overshoot() {
    let soil = "soil = { preset = 'silt', anisotropy = 10, angle = '-30 deg' }";
    let dam = model(&format!(
        "[dam]\nheight = 20\nlength = 50\ncrest_width = 10\nupstream_slope = 2.5\ndownstream_slope = 2
         reservoir_level = 16\n{soil}\n[contact]\nfactor = 1"
    ));
    let section = model(&format!(
        "zone = [{{ name = 'f', outline = [[0, 0], [50, 20], [60, 20], [100, 0]], {soil} }}]
         boundary = [
            {{ name = 'up', along = [[0, 0], [50, 20]], water_level = 16 }},
            {{ name = 'down', along = [[60, 20], [100, 0]], water_level = 0 }},
         ]"
    ));
    let flow = steady(&dam, 1.0);
    assert_near(
        flow.discharge() / 50.0,
        steady(&section, 1.0).discharge(),
        0.015,
    );
    assert!(
        flow.heads()
            .iter()
            .all(|head| (-1e-6..16.0 + 1e-6).contains(head))
    );
}
