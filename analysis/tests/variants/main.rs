//! Variants of a model against exact answers, and against plain solves of the same values.

use analysis::variants::{Field, Multipliers, Places, Request, Variants};
use analysis::{Options, Solution};
use fem3d::{Boundary, Soil};
use rayon::prelude::*;
use scenarios::ModelFile;
use scenarios::dam::Dam;
use scenarios::input::Document;
use scenarios::model::{Geometry, Model, NamedBoundary, Parts, Zone};

fn starter(settings: &[&str]) -> Model {
    let settings: Vec<_> = settings.iter().map(|own| own.parse().unwrap()).collect();
    let document = Document::parse("dam.toml", Dam::STARTER).unwrap();
    let file = ModelFile::from_document(&document, &settings);
    file.unwrap().model
}

fn variants() -> Variants {
    Variants::new(&starter(&[]), &Options::default()).unwrap()
}

/// The discharge, the contact's three gradients and the least gradient reduction.
fn figures(solution: &Solution) -> Vec<f64> {
    let gradients = solution.contact().unwrap().measures.gradients();
    let all = [
        Some(solution.flow.discharge()),
        solution.gradient_reduction(),
    ];
    all.into_iter().chain(gradients).flatten().collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_close = |(a, b): (&f64, &f64)| (a / b - 1.0).abs() <= tolerance;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{found:?} is not {expected:?}"
    );
}

const WITH_BASELINE: Request = Request {
    length: None,
    baseline: true,
    start: None,
    field: None,
};

#[test]
fn a_variant_agrees_with_a_plain_solve_on_whichever_mesh_it_gets() {
    let variants = variants();
    for (setting, is_shared) in [
        ("dam.soil.ks = 1e-8", true),
        ("foundation.soil.ks = 1e-5", true),
        ("dam.soil.anisotropy = 2", true),
        ("dam.soil.n = 1.4", true),
        ("contact.factor = 100", true),
        ("dam.reservoir_level = 25.8", true),
        // The base's mesh would miss the tip gradient by 6%, and the contact gradient by over 10%.
        ("contact.factor = 1", false),
        ("contact.factor = 2.5", false),
        ("dam.reservoir_level = 19", false),
        ("dam.soil.anisotropy = 9", false),
        ("foundation.soil.anisotropy = 1.5", false),
        ("wraparound.length = 20", false),
        ("dam.crest_width = 6", false),
    ] {
        let model = starter(&[setting]);
        assert_eq!(variants.shares_mesh(&model), is_shared, "{setting}");
        let found = variants.solve_with(&model, WITH_BASELINE).unwrap();
        let plain = analysis::solve(&model, &Options::unstated(1.0)).unwrap();
        // The mesh's own error in these gradients is 1.3 to 2.3%.
        let is_like_plain = !is_shared && !setting.starts_with("contact");
        let tolerance = if is_like_plain { 1e-4 } else { 0.012 };
        assert_close(&figures(&found), &figures(&plain), tolerance);
    }
}

#[test]
fn a_variant_takes_fewer_steps_than_a_plain_solve_and_the_base_takes_none() {
    let (variants, model) = (variants(), starter(&["dam.soil.ks = 2e-6"]));
    let steps = |solution: Solution| solution.flow.work().linear_iterations;
    let plain = steps(analysis::solve(&model, &Options::unstated(1.0)).unwrap());
    let solved = variants.solve(&model).unwrap();
    assert!(solved.baseline.is_none() && 4 * steps(solved.clone()) < 3 * plain);
    let request = Request {
        start: Some(&solved),
        ..Request::default()
    };
    assert_eq!(steps(variants.solve_with(&model, request).unwrap()), 0);
    assert_eq!(steps(variants.solve(&starter(&[])).unwrap()), 0);
}

#[test]
fn results_depend_on_neither_the_order_nor_the_threads() {
    let models = [
        "dam.soil.ks = 1e-7",
        "dam.reservoir_level = 22",
        "contact.factor = 2",
    ]
    .map(|own| starter(&[own]));
    let lengths = [10.0, 20.0, 30.0, 40.0, 70.0];
    let mut jobs: Vec<_> = (lengths.iter())
        .flat_map(|&length| models.iter().map(move |model| (model, length)))
        .collect();
    let solve = |variants: &Variants, &(model, length): &(&Model, f64)| {
        let request = Request {
            length: Some(length),
            ..Request::default()
        };
        let solution = variants.solve_with(model, request).unwrap();
        assert_eq!(solution.length, length);
        solution.flow.heads().to_vec()
    };
    let [first, second] =
        [(); 2].map(|()| Variants::new(&starter(&[]), &Options::refined(0.5)).unwrap());
    let in_order: Vec<_> = jobs.iter().map(|job| solve(&first, job)).collect();
    jobs.reverse();
    let mut side_by_side: Vec<_> = jobs.par_iter().map(|job| solve(&second, job)).collect();
    side_by_side.reverse();
    assert!(in_order == side_by_side);
}

/// A block 8 m long, 2 m high and perhaps 6 m wide, with 1 m of head lost along it.
fn block(length: Option<f64>) -> Model {
    let outline = vec![[0.0, 0.0], [8.0, 0.0], [8.0, 2.0], [0.0, 2.0]];
    let end =
        |name, x, head| NamedBoundary::new(name, vec![[x, 0.0], [x, 2.0]], Boundary::Head(head));
    let parts = Parts {
        geometry: Geometry::Section {
            length,
            element_size: Some(0.25),
            axisymmetric: false,
        },
        zones: vec![Zone::new("sand", outline, Soil::saturated(1e-4))],
        boundaries: vec![end("left", 0.0, 5.0), end("right", 8.0, 4.0)],
        ..Parts::default()
    };
    Model::new(parts).unwrap()
}

/// A function of the x and the z of an element's centre, and the widest layer.
struct Law(fn(f64, f64) -> f64, f64);

impl Field for Law {
    fn multipliers(&self, _: &str, centres: &Places, _: &Places) -> Option<Multipliers> {
        let ks = centres.points().into_iter().map(|[x, _, z]| self.0(x, z));
        Some(Multipliers {
            ks: ks.collect(),
            anisotropy: 1.0,
        })
    }

    fn widest_layer(&self) -> f64 {
        self.1
    }
}

#[test]
fn a_field_gives_the_harmonic_mean_across_layers_and_the_arithmetic_along_them() {
    let discharge = |length, law: Law| {
        let model = block(length);
        let variants = Variants::new(&model, &Options::default()).unwrap();
        let request = Request {
            field: Some(&law),
            ..Request::default()
        };
        let uniform = 1e-4 * 2.0 / 8.0 * length.unwrap_or(1.0);
        variants
            .solve_with(&model, request)
            .unwrap()
            .flow
            .discharge()
            / uniform
    };
    let harmonic = 8.0 / 9.0_f64.ln();
    for length in [None, Some(6.0)] {
        assert_close(
            &[discharge(length, Law(|x, _| 1.0 + x, 1.0))],
            &[harmonic],
            3e-3,
        );
    }
    let mean = (0..6).map(|z| (f64::from(z) + 0.5).powi(2)).sum::<f64>() / 6.0;
    assert_close(
        &[discharge(Some(6.0), Law(|_, z| z * z, 1.0))],
        &[mean],
        1e-6,
    );
}

#[test]
fn a_field_that_is_the_same_everywhere_leaves_the_gradient_reduction_alone() {
    let variants = variants();
    let lower = starter(&["dam.reservoir_level = 22"]);
    // More planes change the mesh's error a little.
    for (model, widest_layer, tolerance) in
        [(lower, f64::INFINITY, 1e-4), (starter(&[]), 10.0, 3e-3)]
    {
        let request = Request {
            field: Some(&Law(|_, _| 3.0, widest_layer)),
            ..WITH_BASELINE
        };
        let found = variants.solve_with(&model, request).unwrap();
        let mut expected = figures(&variants.solve_with(&model, WITH_BASELINE).unwrap());
        expected[0] *= 3.0;
        assert_close(&figures(&found), &expected, tolerance);
    }
}
