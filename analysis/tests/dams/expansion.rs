//! A dam, beside the model file that it expands to.

use analysis::Options;
use scenarios::{Model, ModelFile};

use super::{parse, starter_with, stored_file};

fn figures(model: &Model) -> Vec<f64> {
    let solution = analysis::solve(model, &Options::refined(0.4)).unwrap();
    let (contact, flow) = (super::measures(&solution), &solution.flow);
    let read = [
        contact.contact_gradient,
        contact.tip_gradient,
        contact.exit_gradient,
        contact.creep_ratio,
    ];
    let probes = solution
        .probes
        .iter()
        .flat_map(|own| [own.head, own.gradient.ok()]);
    let others = [
        flow.discharge(),
        flow.stored(),
        contact.force,
        flow.heads().len() as f64,
    ];
    let all = read
        .into_iter()
        .chain(probes)
        .chain([solution.gradient_reduction()]);
    all.map(|own| own.unwrap_or(-1.0)).chain(others).collect()
}

#[track_caller]
fn assert_expands(dam: &ModelFile) {
    let text = dam.expansion().unwrap();
    let model = parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(model.dam().is_none() && model.load_cases.len() == dam.load_cases.len());
    let cases = dam.load_cases.iter().zip(&model.load_cases);
    let pairs = cases.map(|(a, b)| {
        assert_eq!((&a.name, &a.limits), (&b.name, &b.limits));
        [&a.model, &b.model]
    });
    for [a, b] in pairs
        .chain([[&dam.model, &model.model]])
        .map(|pair| pair.map(figures))
    {
        let is_same = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-7 * a.abs();
        assert!(
            a.len() == b.len() && a.iter().zip(&b).all(is_same),
            "{a:?}\n{b:?}\n{text}"
        );
    }
}

#[test]
fn the_starter_with_every_option_equals_its_expansion() {
    let text = starter_with("")
        .replace("\n#~ ", "\n")
        .replace("cutoff_depth = 0", "cutoff_depth = 6");
    assert_expands(&parse(&text.replace("\"60 days\"", "\"1 day\"\noutputs = 1")).unwrap());
}

#[test]
fn zoned_dams_equal_their_expansions() {
    assert_expands(&stored_file(
        "blocked-chimney",
        &["zone.chimney and blanket.drain = true"],
    ));
    assert_expands(&stored_file(
        "foundation-clay-cap",
        &["zone.top.name = foundation"],
    ));
}

#[test]
fn every_kind_of_soil_and_of_load_case_survives() {
    let more = r#"
        [[zone]]
        name = "a.b 'c'"
        outline = [[40, 0], [50, 0], [50, 10]]
        soil = { conductivity = [[0, 1e-6], [1, 3e-7], [9, 1e-9]], water_content = [[0.5, 0.4], [7, 0.1]], anisotropy = 3 }
        [[zone]]
        name = "lens"
        outline = [[60, -9], [70, -9], [70, -5]]
        soil = { ks = 2e-6, curve = "gardner", alpha = 0.3 }
        [[probe]]
        name = "on the wall"
        at = [70, 3, 0]
        [[load_case]]
        name = "other soils"
        set = { "zone.a.b 'c'.soil" = { ks = 1e-5 }, dam.soil.n = 1.4, "foundation.soil.curve" = "saturated" }
        [[load_case]]
        name = "other shape"
        set = { "drain.rockfill_width" = 0, "drain.blanket_length" = 0, "foundation.cutoff_depth" = 4, "criteria.creep_ratio" = 3 }
    "#;
    assert_expands(&parse(&starter_with(more)).unwrap());
}

#[test]
fn a_case_that_blocks_a_doubtful_drain_is_left_for_the_user_to_settle() {
    let text = stored_file("blocked-chimney", &[]).expansion().unwrap();
    assert!(
        text.contains("drain = false to \"chimney and blanket\"")
            && text.contains("# drain_blocked")
    );
    assert_eq!(parse(&text).unwrap().load_cases.len(), 2);
}

#[test]
fn every_property_of_a_soil_and_every_check_is_carried_over() {
    for soil in [
        "{ preset = 'silt', anisotropy = 4, angle = -20, unit_weight = 19, l = -1 }",
        "{ ks = '1e-14 m/s', air_entry = 0.3, lambda = 2 }",
        "{ conductivity = [[0, 1], [2, 0.25]], interpolation = 'linear' }",
    ] {
        let dam = parse(&format!(
            "project = {{ title = 'Weir \"A\"' }}
             gap = {{ width = '1 mm', critical_shear = 5 }}
             line = [{{ name = 'base', along = [[0, 0], [\n30, 0]] }}]
             [dam]\nheight = 20\nlength = 50\ncrest_width = 10\nupstream_slope = 2.5
             downstream_slope = 2\nreservoir_level = 16\nsoil = {soil}"
        ))
        .unwrap();
        let text = dam.expansion().unwrap();
        let model = parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(model.model.zones, dam.model.zones);
        assert_eq!(model.model.checks, dam.model.checks);
        assert!(text.contains("[project]\ntitle = 'Weir \"A\"'"), "{text}");
    }
}
