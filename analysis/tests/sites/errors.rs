//! Stated errors on seeded sites, against meshes over twice as fine.

use analysis::Options;
use analysis::state::State;
use rayon::prelude::*;

use super::any_site::any_site;
use super::{read, solved};

/// What the finer mesh keeps of the error, at an order of 1.5.
const REFINE: f64 = 2.25;
const LEFT: f64 = 0.3;

/// The stated error over the true one, for the discharge, the heads and each gradient.
fn ratios(seed: u64) -> Vec<f64> {
    let model = read(&any_site(seed), &[]).unwrap().model;
    let fine = analysis::solve(&model, &Options::unstated(REFINE))
        .unwrap()
        .state();
    let own = solved(&model).state();
    let (stated, gradients) = (own.error.unwrap(), |state: &State| {
        state.contact.unwrap().gradients()
    });
    let heads = own
        .probes
        .iter()
        .zip(&fine.probes)
        .filter_map(|(a, b)| Some((a.head? - b.head?).abs()));
    let changes = gradients(&own)
        .into_iter()
        .zip(gradients(&fine))
        .map(|(a, b)| Some(a? - b?));
    let pairs = stated.gradients().into_iter().zip(changes).chain([
        (Some(stated.discharge), Some(own.discharge - fine.discharge)),
        (stated.head, heads.reduce(f64::max)),
    ]);
    pairs
        .filter_map(|(stated, change)| Some(stated? * (1.0 - LEFT) / change?.abs()))
        .collect()
}

#[test]
#[ignore = "takes minutes"]
fn nine_errors_in_ten_are_within_the_stated_ones() {
    let mut all: Vec<f64> = (16..32).into_par_iter().flat_map(ratios).collect();
    all.sort_by(f64::total_cmp);
    let (held, median) = (
        all.iter().filter(|&&ratio| ratio >= 1.0).count(),
        all[all.len() / 2],
    );
    println!(
        "{held} of {} held, and the median is {median:.1} times the true",
        all.len()
    );
    assert!(10 * held >= 9 * all.len() && median < 4.0, "{all:.2?}");
}
