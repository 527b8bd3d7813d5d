use pinn2d::{ExactSolution, RectangularDam};

use crate::dam;

#[test]
fn exit_heights_of_the_three_cases() {
    for (dam, height) in RectangularDam::CASES
        .iter()
        .zip([1.0724855, 0.3682383, 0.6623820])
    {
        assert!((ExactSolution::new(dam).exit_height() - height).abs() < 1e-7);
    }
}

#[test]
fn the_surface_falls_from_the_reservoir_to_the_exit_above_dupuit_for_any_proportions() {
    for width in [0.001, 0.05, 1.0, 30.0, 1000.0] {
        for tailwater in [0.0, 1e-12, 0.5, 0.9999] {
            let exact = ExactSolution::new(&dam(1.0, width, tailwater));
            let places = [1e-8, 0.3, 0.9, 1.0].map(|along| along * width);
            let heights = places.map(|x| exact.surface(x));
            let context = format!("L {width}, h {tailwater}: {heights:?}");
            // The surface is integrated from the exit, so only the right map reaches H.
            assert!((heights[0] - 1.0).abs() < 1e-7, "{context}");
            assert!(heights.is_sorted_by(|a, b| a > b), "{context}");
            for (x, height) in places.into_iter().zip(heights) {
                assert!(height > exact.dupuit_surface(x) - 1e-8, "{context}");
            }
        }
    }
}

#[test]
fn a_long_dry_dam_has_the_seepage_face_of_an_endless_one() {
    let catalan = 0.915_965_594_177_219;
    let exact = ExactSolution::new(&dam(1.0, 200.0, 0.0));
    let ratio = exact.exit_height() / exact.discharge();
    assert!(
        (ratio - 8.0 * catalan / std::f64::consts::PI.powi(2)).abs() < 1e-9,
        "{ratio}"
    );
}

#[test]
fn impossible_dams_are_refused_with_the_value_at_fault() {
    for ([reservoir, width, tailwater], message) in [
        ([1.0, 1.0, 1.0], "tailwater level h is 1 "),
        ([1.0, 1.0, -0.1], "tailwater level h is -0.1"),
        ([1.0, 0.0, 0.5], "width L is 0"),
        ([f64::NAN, 1.0, 0.5], "reservoir level H is NaN"),
        ([1.0, 5000.0, 0.5], "L/H is 5000"),
    ] {
        let error = RectangularDam::new(reservoir, width, tailwater).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
#[ignore = "reads a table that is not part of the repository"]
fn shared_reference_surfaces_agree() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../shared/reference/rectangular_dams.csv"
    );
    for line in std::fs::read_to_string(path).unwrap().lines().skip(1) {
        let row: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        let height = ExactSolution::new(&dam(row[0], row[1], row[2])).surface(row[3]);
        assert!((height - row[4]).abs() < 2e-7, "{line}: {height}");
    }
}
