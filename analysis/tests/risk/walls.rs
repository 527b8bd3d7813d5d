//! The shortest wraparound for a stated probability.
//!
//! The creep ratio falls as the reservoir rises, so with only that level uncertain, the answer is the
//! plain design for the level that is passed with that probability.

use analysis::design::Design;
use analysis::risk::Reliability;
use scenarios::dam::Dam;

use super::*;

const CREEP: &str = "criteria = { creep_ratio = 7 }";

fn assert_is_the_design_for_a_quantile(probability: f64, samples: usize) {
    let options = Options::refined(0.25);
    let file = read(
        Dam::STARTER,
        &[CREEP, "uncertain.dam.reservoir_level.sd = 0.8"],
    );
    let (design, reliability) =
        Reliability::design(&file, probability, &sampling(samples), &options).unwrap();
    let level = 26.0 - 0.8 * Normal::standard().inverse_cdf(probability);
    let flooded = read(
        Dam::STARTER,
        &[CREEP, &format!("dam.reservoir_level = {level}")],
    );
    let exact = Design::find(&flooded.load_cases, &options, None).unwrap();
    assert!(design.is_enough);
    assert_near(design.length, exact.length, 0.5);
    assert!((0.4 * probability..=probability).contains(&reliability.with_mesh_error));
}

#[test]
fn a_common_miss_is_designed_for_with_plain_samples() {
    assert_is_the_design_for_a_quantile(0.2, 128);
}

#[test]
#[ignore = "takes a minute"]
fn a_rare_miss_is_designed_for_with_weighted_samples() {
    assert_is_the_design_for_a_quantile(1e-4, 1000);
}
