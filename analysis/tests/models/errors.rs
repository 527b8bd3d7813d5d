//! Stated errors and tolerances, against exact answers.

use analysis::accuracy::{Accuracy, Tolerance};
use analysis::{Options, Solution};
use fem3d::Mesh;
use scenarios::Model;
use scenarios::model::Geometry;

use crate::{example, model, problem};

/// Pavlovsky's discharge under a floor with a sheet pile, and Charny's through a rectangular dam.
const EXACT: [(&str, f64); 2] = [
    ("floor-with-cutoff.toml", 0.406_36e-5),
    ("rectangular-dam.toml", 0.75e-3),
];

fn solved(model: &Model, refine: f64, accuracy: Accuracy) -> Solution {
    analysis::solve(
        model,
        &Options {
            accuracy,
            ..Options::refined(refine)
        },
    )
    .unwrap()
}

fn within(tolerance: &str) -> Accuracy {
    Accuracy::Within(tolerance.parse().unwrap())
}

#[track_caller]
fn assert_holds(solution: &Solution, exact: f64, most_over: f64) {
    let (stated, error) = (
        solution.error.unwrap().discharge,
        solution.flow.discharge() - exact,
    );
    let ratio = stated / error.abs();
    assert!(
        (1.0..most_over).contains(&ratio),
        "{stated:e} for {error:e}"
    );
}

/// The floor as a mesh file would give it: tetrahedra, of which nothing else is known.
fn floor_as_given() -> Model {
    let model = model(example(EXACT[0].0));
    let drawn = problem(&model, 0.25).mesh().clone();
    let mut builder =
        Mesh::builder(drawn.nodes().to_vec(), drawn.tetrahedra().to_vec()).up(drawn.up());
    for region in drawn.regions() {
        builder = builder.region(&region.name, region.tetrahedra.clone());
    }
    for surface in drawn.surfaces() {
        builder = builder.surface(&surface.name, surface.triangles.clone());
    }
    let mesh = builder.build().unwrap();
    let given = model.edited(|parts| {
        parts.cutoffs.clear();
        parts.zones.iter_mut().for_each(|own| own.outline.clear());
        parts
            .boundaries
            .iter_mut()
            .for_each(|own| own.along.clear());
        parts.geometry = Geometry::Mesh { mesh, source: None };
    });
    given.unwrap()
}

#[test]
fn a_section_s_error_is_within_the_stated_one_on_any_mesh() {
    for refine in [0.25, 0.5, 1.0, 2.0] {
        let solution = solved(&model(example(EXACT[0].0)), refine, Accuracy::Usual);
        assert_holds(&solution, EXACT[0].1, 4.0);
    }
}

#[test]
fn so_is_a_given_mesh_s() {
    for refine in [1.0, 2.0] {
        assert_holds(
            &solved(&floor_as_given(), refine, Accuracy::Usual),
            EXACT[0].1,
            4.0,
        );
    }
}

#[test]
fn a_tolerance_is_truly_met() {
    for (name, exact) in EXACT {
        let solution = solved(&model(example(name)), 0.5, within("0.1%"));
        assert!(solution.tolerance.unwrap().met && (0.6..4.0).contains(&solution.refine));
        assert!(
            (solution.flow.discharge() / exact - 1.0).abs() < 1e-3,
            "{name}"
        );
    }
    let given = solved(&floor_as_given(), 1.0, within("1%"));
    assert!(given.tolerance.unwrap().met && given.refine > 1.0);
    assert!((given.flow.discharge() / EXACT[0].1 - 1.0).abs() < 0.01);
}

#[test]
fn a_tolerance_is_a_percentage_or_a_small_share() {
    for text in ["0.2%", " 0,2 % ", "0.002", "2e-3"] {
        assert_eq!(text.parse::<Tolerance>().unwrap().share(), 0.002);
    }
    for text in ["0.2", "2", "0%", "-1%", "nan", "", "fine"] {
        assert!(
            text.parse::<Tolerance>()
                .unwrap_err()
                .to_string()
                .contains("such as 0.2%")
        );
    }
}

/// A step in head diffuses up a long column, with a diffusivity of 1e-3 m²/s.
#[test]
fn a_transient_run_has_errors_on_request() {
    let soil = "{ ks = 1e-6, specific_storage = 1e-3, theta_s = 0.4 }";
    let text = crate::column(soil, "head = 11", "head = 10")
        + "probe = [{ name = 'P', at = [0.5, 0.2] }]
           transient = { start = { water_table = 10 }, end = 40, outputs = 4 }";
    assert_eq!(solved(&model(&text), 1.0, Accuracy::Usual).error, None);
    let solution = solved(&model(&text), 1.0, Accuracy::Estimated);
    // erfc(0.2 / 2√(0.001 t)), at 10, 20, 30 and 40 s.
    for (state, exact) in solution.history[1..]
        .iter()
        .zip([0.157_299, 0.317_311, 0.414_216, 0.479_500])
    {
        let (error, stated) = (
            state.probes[0].head.unwrap() - 10.0 - exact,
            state.error.unwrap().head.unwrap(),
        );
        assert!(
            error.abs() <= stated && stated < 0.01,
            "{stated:e} for {error:e}"
        );
    }
}
