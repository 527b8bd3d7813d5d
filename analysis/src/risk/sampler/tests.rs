//! The sampler on functions whose probabilities are known.

use std::convert::Infallible;
use std::f64::consts::SQRT_2;

use scenarios::uncertain::Field;
use statrs::distribution::{ContinuousCDF, Normal};

use super::*;
use crate::risk::scores::FAILED;

const USUAL: Budget = Budget {
    first: 1000,
    guided: 2000,
    least: 1000,
};

/// The standard deviations beyond which 1e-4 lies.
const RARE: f64 = 3.719_016;

fn estimate(
    space: Space,
    budget: Budget,
    score: &impl Fn(&Draw) -> Scores,
) -> (Vec<Probability>, usize) {
    let (errors, mut solved) = (vec![0.0; score(&space.plain(0)).len()], 0);
    let mut judge = |draws: &[Draw]| {
        solved += draws.len();
        Ok::<_, Infallible>(draws.iter().map(score).collect())
    };
    let Ok(all) = Sampler::new(space, &mut judge).estimate(&Events { errors }, budget);
    (all, solved)
}

fn scalars(variables: usize, seed: u64) -> Space {
    Space {
        variables,
        fields: 0,
        seed,
    }
}

/// Over many seeds, the root mean square of the relative error, and the share of intervals that hold.
fn record(seeds: u64, exact: f64, estimate: impl Fn(u64) -> Probability) -> (f64, f64) {
    let all: Vec<Probability> = (0..seeds).map(estimate).collect();
    let squares: f64 = all
        .iter()
        .map(|own| (own.value / exact - 1.0).powi(2))
        .sum();
    let held = all
        .iter()
        .filter(|own| (own.interval[0]..own.interval[1]).contains(&exact));
    (
        f64::sqrt(squares / seeds as f64),
        held.count() as f64 / seeds as f64,
    )
}

fn assert_finds(exact: f64, variables: usize, within: f64, score: impl Fn(&[f64]) -> Scores) {
    let score = |draw: &Draw| score(draw.variables.as_slice());
    let (error, held) = record(40, exact, |seed| {
        estimate(scalars(variables, seed), USUAL, &score).0[0]
    });
    assert!(error < within && held >= 0.95, "{error}, {held}");
}

fn beyond(deviations: f64) -> f64 {
    Normal::standard().cdf(-deviations)
}

#[test]
fn resistance_less_load_is_found_twice_as_closely_as_by_random_points() {
    let by_chance = f64::sqrt((1.0 - 0.07865) / (0.07865 * 1000.0));
    assert_finds(0.07865, 2, by_chance / 2.0, |u| {
        vec![(4.0 + u[0]) - (2.0 + u[1])]
    });
}

#[test]
fn a_curved_limit_is_found_where_a_first_order_method_is_half_too_high() {
    assert_finds(0.004_207, 2, 0.03, |u| {
        vec![2.5 - (u[0] + u[1]) / SQRT_2 + 0.1 * (u[0] - u[1]).powi(2)]
    });
}

#[test]
fn one_in_ten_thousand_is_found_among_few_inputs_or_many() {
    assert_finds(1e-4, 1, 0.02, |u| vec![RARE - u[0]]);
    assert_finds(1e-4, 20, 0.15, |u| {
        vec![RARE - u.iter().sum::<f64>() / 20f64.sqrt()]
    });
    assert_finds(beyond(6.0), 8, 0.15, |u| {
        vec![6.0 - 0.6 * u[0] + 0.8 * u[5]]
    });
}

#[test]
fn every_way_to_miss_is_found() {
    assert_finds(2e-4, 4, 0.03, |u| vec![RARE - u[2].abs()]);
    assert_finds(2e-4, 4, 0.03, |u| vec![RARE - u[0].max(u[3])]);
    assert_finds(3e-4, 4, 0.03, |u| {
        vec![RARE - u[0], 0.01 * (RARE + u[1]), 5.0, 3.0 * (RARE - u[2])]
    });
}

/// One in ten thousand, half of it from a field.
fn by_chains(seeds: u64) -> (f64, f64) {
    let lengths = Field {
        level: 1.0,
        upright: 1.0,
    };
    let score = |draw: &Draw| {
        let local = draw.fields[0].at(lengths, &[[0.0; 3]])[0];
        vec![RARE - (local + draw.variables[0]) / SQRT_2]
    };
    let space = |seed| Space {
        fields: 1,
        ..scalars(1, seed)
    };
    record(seeds, 1e-4, |seed| {
        estimate(space(seed), USUAL, &score).0[0]
    })
}

#[test]
fn a_rare_miss_in_a_field_is_found_by_chains() {
    let (error, held) = by_chains(2);
    assert!(error < 0.6 && held == 1.0, "{error}, {held}");
}

#[test]
#[ignore = "takes a minute"]
fn the_intervals_of_chains_hold() {
    let (error, held) = by_chains(60);
    assert!(error < 0.4 && held >= 0.95, "{error}, {held}");
}

#[test]
fn a_failure_is_never_safe_and_none_seen_is_not_zero() {
    let fails = |draw: &Draw| vec![if draw.variables[0] > 0.0 { FAILED } else { 1.0 }];
    let (all, _) = estimate(scalars(1, 0), USUAL, &fails);
    let [any, solved] = [Event::Any, Event::Solved].map(|event| all[event.position()]);
    assert_eq!((any.value, solved.misses), (0.5, 0));

    let (all, solved) = estimate(scalars(1, 0), USUAL, &|_| vec![1.0]);
    assert!(all[0].value > 0.0 && all[0].interval[1] > 3e-3);
    assert_eq!(solved, 1000);
}

#[test]
fn a_stated_number_of_samples_is_solved_exactly() {
    for (total, fields, limit) in [
        (7, 0, 4.0),
        (200, 0, 4.0),
        (333, 0, 1.0),
        (260, 1, 3.0),
        (900, 0, 11.0),
    ] {
        let budget = Budget {
            first: total - total / 2,
            guided: total / 2,
            least: total,
        };
        let space = Space {
            fields,
            ..scalars(2, 0)
        };
        assert_eq!(
            estimate(space, budget, &|draw| vec![limit - draw.variables[0]]).1,
            total
        );
    }
}
