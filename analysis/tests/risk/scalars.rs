//! Values that are uncertain, but the same everywhere.

use analysis::calibrate::Posterior;
use analysis::risk::{RiskError, SAMPLING};
use nalgebra::{dmatrix, dvector};
use progress::Progress;

use super::*;

const UNCERTAIN_SAND: &str = "uncertain.zone.sand.soil.ks.factor = 3";

#[test]
fn the_only_soil_moves_the_discharge_and_no_head() {
    let risk = assess(
        &read(SQUARE, &[UNCERTAIN_SAND, "criteria.discharge = 3e-5"]),
        512,
    );
    let discharge = spread(&risk, "discharge");
    for (found, deviations) in [
        (discharge.p05, -1.645),
        (discharge.p50, 0.0),
        (discharge.p95, 1.645),
    ] {
        assert_near((found / KS).log(3.0), deviations, 0.015);
    }
    assert_near(spread(&risk, "head_middle").sd, 0.0, 1e-8);
    assert_near(risk.probability.unwrap().value, beyond(1.0), 1.0 / 512.0);
    assert_near(risk.rankings[0].shares[0].share, 1.0, 1e-9);
}

#[test]
fn one_in_ten_thousand_takes_a_few_thousand_solves() {
    let limit = format!("criteria.discharge = {}", KS * 3f64.powf(3.719_016));
    let file = read(SQUARE, &[UNCERTAIN_SAND, &limit]);
    let risk = Risk::assess(&file, &Sampling::default(), &Options::default()).unwrap();
    let probability = risk.probability.unwrap();
    assert_near(probability.value, 1e-4, 3e-6);
    assert!((0.8e-4..1e-4).contains(&probability.interval[0]));
    assert!((1e-4..1.2e-4).contains(&probability.interval[1]));
    assert_eq!((risk.samples, risk.failures.failed), (3000, 0));
    // The guided samples have no part in the spread.
    assert_near(spread(&risk, "discharge").p50 / KS, 1.0, 0.01);
}

#[test]
fn the_shares_of_two_levels_are_those_of_their_variances() {
    let levels = [
        "uncertain.boundary.in.head.sd = 0.03",
        "uncertain.boundary.out.head.sd = 0.04",
    ];
    let idle = "uncertain.zone.sand.soil.anisotropy.factor = 1.2";
    let risk = assess(&read(SQUARE, &[levels[0], levels[1], idle]), 128);
    let shares = risk.rankings[0].shares.iter();
    for (own, (key, share)) in shares.zip([("out", 0.64), ("in", 0.36), ("anisotropy", 0.0)]) {
        assert!(own.path.contains(key));
        assert_near(own.share, share, 0.002);
    }
    assert!(risk.probability.is_none());
}

#[test]
fn any_limit_of_any_load_case_is_a_miss() {
    // With three times the head, the flood misses its limit half of the time.
    let flood = "[[load_case]]\nname = 'flood'\nreservoir_level = 23";
    let file = read(
        &format!("{SQUARE}{flood}"),
        &[UNCERTAIN_SAND, "criteria.discharge = 3e-5"],
    );
    let risk = assess(&file, 128);
    let [base, flood] = [0, 1].map(|case| risk.cases[case].limits[0].1.value);
    assert_near(base, beyond(1.0), 1.0 / 128.0);
    assert_eq!([flood, risk.probability.unwrap().value], [0.5; 2]);
}

#[test]
fn a_sample_that_cannot_be_is_counted_and_is_not_safe() {
    let file = read(
        SQUARE,
        &[
            "uncertain.zone.sand.soil.ks.sd = 1e-5",
            "criteria.discharge = 1",
        ],
    );
    let risk = assess(&file, 128);
    let probability = risk.probability.unwrap();
    assert_near(risk.failures.failed as f64, 128.0 * beyond(1.0), 1.0);
    assert_eq!(
        (probability.misses, probability.interval[0]),
        (risk.failures.failed, 0.0)
    );
    assert!(
        risk.failures
            .first_failure
            .unwrap()
            .contains("soil.ks is -")
    );
}

#[test]
fn a_posterior_keeps_its_correlation() {
    let levels = [
        "uncertain.boundary.in.head.sd = 0.1",
        "uncertain.boundary.out.head.sd = 0.1",
    ];
    let posterior = Some(Posterior {
        mean: dvector![2.0, -1.0],
        covariance: dmatrix![0.81, 0.6; 0.6, 0.64],
    });
    let sampling = Sampling {
        posterior,
        ..sampling(256)
    };
    let risk = Risk::assess(&read(SQUARE, &levels), &sampling, &Options::default()).unwrap();
    let discharge = spread(&risk, "discharge");
    assert_near(discharge.mean / KS, 1.3, 1e-3);
    assert_near(discharge.sd / KS, 0.1 * f64::sqrt(0.81 + 0.64 - 1.2), 1e-3);
}

#[test]
fn it_can_be_cancelled() {
    let progress = Progress::new(|step| match step.task == SAMPLING && step.done == 9 {
        true => std::ops::ControlFlow::Break(()),
        false => std::ops::ControlFlow::Continue(()),
    });
    let options = Options {
        progress,
        ..Options::default()
    };
    let outcome = Risk::assess(
        &read(SQUARE, &[UNCERTAIN_SAND]),
        &sampling(100_000),
        &options,
    );
    assert!(matches!(outcome, Err(RiskError::Cancelled(_))));
}
