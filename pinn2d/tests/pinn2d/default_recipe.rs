use nn::Stop;
use pinn2d::{ExactSolution, RectangularDam, Solution, Strategy, train};

use crate::{dam, relative_l2};

#[track_caller]
fn accurate(dam: &RectangularDam, strategy: Strategy, seed: u64) -> Solution {
    let context = format!("{dam:?}, {strategy}, seed {seed}");
    let solution = train(dam, strategy, seed).expect(&context);
    let limit = match strategy {
        Strategy::Implicit => 1e-4,
        Strategy::Explicit => 3e-4,
    };
    assert!(
        relative_l2(&solution) <= limit,
        "{context}: {}",
        relative_l2(&solution)
    );
    let discharge = solution.discharge() / ExactSolution::new(dam).discharge();
    assert!((discharge - 1.0).abs() <= 3e-4, "{context}: {discharge}");
    assert_eq!(solution.training().stop, Stop::Converged);
    solution
}

#[test]
fn five_seeds_of_case_3_are_accurate_in_one_round() {
    for (seed, strategy) in (0..5).zip(Strategy::ALL.into_iter().cycle()) {
        let solution = accurate(&RectangularDam::CASES[2], strategy, seed);
        assert!(solution.training().losses.len() <= 150);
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

#[test]
#[ignore = "trains 120 networks"]
fn random_dams_across_the_stated_range_are_accurate() {
    for index in 0..60_u32 {
        let [along, up] =
            [0.754_877_666, 0.569_840_291].map(|step| (step * f64::from(index)).fract());
        for strategy in Strategy::ALL {
            accurate(
                &dam(1.0, 0.1 * 100f64.powf(along), 0.9 * up),
                strategy,
                index.into(),
            );
        }
    }
}
