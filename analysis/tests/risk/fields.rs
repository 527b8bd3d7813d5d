//! Conductivity that varies from place to place. With a factor of e, ln k has a variance of 1.

use super::*;

const UPWARD: [&str; 2] = [
    "boundary.in.along = [[0, 0], [10, 0]]",
    "boundary.out.along = [[0, 10], [10, 10]]",
];

fn with_field(lengths: &str, more: &[&str]) -> ModelFile {
    let factor = std::f64::consts::E;
    let field = format!(
        "uncertain.zone.sand.soil.ks = {{ factor = {factor}, correlation_length = {lengths} }}"
    );
    read(SQUARE, &[&[&*field], more].concat())
}

/// The mean of ln(K / kG), where K is the conductivity of the whole.
fn mean_logarithm(file: &ModelFile, samples: usize) -> f64 {
    let (risk, width) = (assess(file, samples), file.model.length().unwrap_or(1.0));
    let values = spread(&risk, "discharge").values.iter();
    values.map(|own| (own / (KS * width)).ln()).sum::<f64>() / samples as f64
}

#[test]
fn a_square_conducts_the_geometric_mean_however_fine_its_field() {
    // With a value at each element's centre, the first would be out by a tenth or more.
    for (length, samples, within) in [("0.05", 8, 0.02), ("0.3", 300, 0.025), ("2", 600, 0.04)] {
        let file = with_field(length, &["section.element_size = 1"]);
        assert_near(mean_logarithm(&file, samples), 0.0, within);
    }
}

#[test]
fn a_cube_conducts_a_sixth_of_the_variance_more() {
    let cube = [
        "section = { length = 10, element_size = 1 }",
        "probe.middle.at = [5, 5, 5]",
    ];
    assert_near(
        mean_logarithm(&with_field("0.5", &cube), 16),
        1.0 / 6.0,
        0.025,
    );
}

#[test]
fn layers_thinner_than_the_elements_conduct_the_arithmetic_and_the_harmonic_mean() {
    for (way, exact) in [(&[][..], 0.5), (&UPWARD, -0.5)] {
        assert_near(
            mean_logarithm(&with_field("[1e9, 0.02]", way), 64),
            exact,
            0.03,
        );
    }
}

#[test]
fn one_seed_is_one_soil_on_every_mesh() {
    let [coarse, fine] = ["section.element_size = 0.5", "section.element_size = 0.2"].map(|size| {
        let risk = assess(&with_field("3", &[size]), 6);
        spread(&risk, "discharge").values.clone()
    });
    assert!(coarse[5] > 1.5 * coarse[0]);
    (coarse.iter().zip(fine)).for_each(|(coarse, fine)| assert_near(coarse / fine, 1.0, 0.02));
}

#[test]
fn two_fields_share_the_variance_as_they_share_the_flow() {
    // Two beds side by side, of which one takes three times the other's flow.
    let gravel = "[[zone]]\nname = 'gravel'\noutline = [[0, 5], [10, 5], [10, 10], [0, 10]]\nsoil = { ks = 3e-5 }";
    let settings = [
        "zone.sand.outline = [[0, 0], [10, 0], [10, 5], [0, 5]]",
        "uncertain.zone.sand.soil.ks = { factor = 1.1, correlation_length = 3 }",
        "uncertain.zone.gravel.soil.ks = { factor = 1.1, correlation_length = 3 }",
    ];
    let risk = assess(&read(&format!("{SQUARE}{gravel}"), &settings), 256);
    let first = &risk.rankings[0].shares[0];
    assert_eq!(first.path, "zone.gravel.soil.ks");
    assert_near(first.share, 0.9, 0.05);
}

#[test]
fn a_layered_blanket_leaks_alike_on_a_graded_mesh_and_a_finer_one() {
    // Water rises through it, in elements that grow far beyond the layers' thickness.
    let levee = r#"
        zone = [
            { name = "blanket", outline = [[0, 0], [300, 0], [300, -3], [0, -3]], soil = { ks = 1e-6 } },
            { name = "sand", outline = [[0, -3], [300, -3], [300, -23], [0, -23]], soil = { ks = 5e-4 } },
        ]
        boundary = [
            { name = "river", along = [[0, -3], [0, -23]], head = 5 },
            { name = "land", along = [[20, 0], [300, 0]], head = 0 },
        ]
        uncertain."zone.blanket.soil.ks" = { factor = 3, correlation_length = [30, 1] }
    "#;
    let [coarse, fine] = [1.0, 2.0].map(|refine| {
        let risk = Risk::assess(&read(levee, &[]), &sampling(12), &Options::refined(refine));
        spread(&risk.unwrap(), "discharge").mean
    });
    assert_near(coarse / fine, 1.0, 0.015);
}
