use nn::Stop;
use pinn2d::{ExactSolution, Pinn, RectangularDam, Strategy, train};
use progress::Progress;

use crate::{dam, relative_l2};

fn discharge_error(solution: &Pinn) -> f64 {
    (solution.discharge() / ExactSolution::new(solution.dam()).discharge() - 1.0).abs()
}

#[track_caller]
fn accurate(dam: &RectangularDam, strategy: Strategy, seed: u64) -> Pinn {
    let context = format!("{dam:?}, {strategy}, seed {seed}");
    let solution = train(dam, strategy, seed, &Progress::NONE).expect(&context);
    let limit = match strategy {
        Strategy::Implicit => 1e-4,
        Strategy::Explicit => 3e-4,
    };
    assert!(
        relative_l2(&solution) <= limit,
        "{context}: {}",
        relative_l2(&solution)
    );
    assert!(
        discharge_error(&solution) <= 3e-4,
        "{context}: {}",
        solution.discharge()
    );
    assert_eq!(solution.training().stop, Stop::Converged);
    solution
}

#[test]
fn five_seeds_of_case_3_are_accurate_in_one_round() {
    for (seed, strategy) in (0..5).zip(Strategy::ALL.into_iter().cycle()) {
        let solution = accurate(&RectangularDam::CASES[2], strategy, seed);
        assert!(solution.training().losses.len() <= 120);
    }
}

#[test]
fn long_dams_with_and_without_tailwater_are_accurate() {
    accurate(&dam(1.0, 2.0, 0.0), Strategy::Explicit, 0);
    accurate(&dam(1.0, 2.0, 0.6), Strategy::Implicit, 0);
}

#[test]
fn the_unit_of_length_does_not_matter() {
    let [small, middle, large] = [0.005, 1.0, 50.0].map(|scale| {
        let dam = dam(scale, scale, 0.25 * scale);
        let solution = accurate(&dam, Strategy::Implicit, 0);
        let mut results = solution.surface(&dam.stations());
        results.extend(solution.heads(&[[0.5 * scale, 0.5 * scale]]));
        results
            .into_iter()
            .map(|length| length / scale)
            .collect::<Vec<_>>()
    });
    for other in [small, large] {
        assert!(
            other
                .iter()
                .zip(&middle)
                .all(|(a, b)| (a - b).abs() < 1e-12)
        );
    }
}

#[test]
fn the_flow_net_carries_the_whole_discharge_under_the_surface() {
    let solution = accurate(&RectangularDam::CASES[0], Strategy::Explicit, 0);
    for column in solution.flow_net(&[0.0, 0.7, 1.9], 40) {
        let (base, top) = (column[0], column[40]);
        assert!(base.stream == 0.0 && base.gradient[1].abs() < 1e-12);
        assert!((top.stream / 0.75 - 1.0).abs() < 1e-3, "{top:?}");
        assert!((top.head - top.at[1]).abs() < 1e-9, "{top:?}");
    }
}

/// Prints the figures that docs/method/pinn.md gives.
#[test]
#[ignore = "trains 160 networks"]
fn dams_across_the_stated_ranges_are_accurate() {
    for (widest, deepest) in [(2_f64, 0.6), (10.0, 0.9)] {
        for strategy in Strategy::ALL {
            let mut worst = [0_f64; 3];
            for index in 0..40_u32 {
                let [along, up] =
                    [0.754_877_666, 0.569_840_291].map(|step| (step * f64::from(index)).fract());
                let dam = dam(1.0, widest.powf(1.0 - 2.0 * along), deepest * up);
                let solution = accurate(&dam, strategy, index.into());
                let figures = [
                    relative_l2(&solution),
                    discharge_error(&solution),
                    solution.training().losses.len() as f64,
                ];
                worst = std::array::from_fn(|i| worst[i].max(figures[i]));
            }
            let [surface, discharge, iterations] = worst;
            println!(
                "L/H to {widest}, {strategy}: at worst {surface:.1e}, {discharge:.1e} and {iterations} iterations"
            );
        }
    }
}
