//! The two strategies' free surfaces: a second network, or the field's own contour.

use nn::Jet;

use super::trial::TrialFunction;
use crate::Point;
use crate::contour::{Crossing, lowest_crossings};

/// The widths of the surface network M.
pub(super) const WIDTHS: [usize; 3] = [3, 8, 1];
const CANDIDATES: usize = 16;

/// The inputs of M.
pub(super) fn inputs(trial: &TrialFunction, xs: &[f64]) -> Vec<Jet> {
    let of = |&x: &f64| {
        let [entry, exit] = trial
            .clearances(x)
            .map(|clearance| (clearance * trial.width.recip()).ln() * 0.25 + 0.5);
        [trial.along(x) * 2.0 - 1.0, entry, exit]
    };
    xs.iter().flat_map(of).collect()
}

/// The factor of M, which keeps the surface's ends at the reservoir level and the exit height.
pub(super) fn factor(trial: &TrialFunction, x: f64) -> Jet {
    trial.along(x) * (Jet::constant(1.0) - trial.along(x))
}

/// The first guess, plus factor · M.
pub(super) fn learned(
    trial: &TrialFunction,
    xs: &[f64],
    network: impl FnOnce(&[Jet]) -> Vec<Jet>,
) -> Vec<Jet> {
    let outputs = xs.iter().zip(network(&inputs(trial, xs)));
    outputs
        .map(|(&x, output)| trial.parabola(x).0 + factor(trial, x) * output)
        .collect()
}

/// The lowest zero of φ - y in each column, among candidates that crowd around the first guess.
pub(super) fn sampled(
    trial: &TrialFunction,
    xs: &[f64],
    network: impl Fn(&[Jet]) -> Vec<Jet>,
) -> Vec<Crossing> {
    let mut candidates: Vec<Point> = Vec::new();
    for &x in xs {
        // φ - y is zero all along the seepage face, so look just inside.
        let x = x.min((1.0 - 1e-7) * trial.width);
        let (finest, middle) = (trial.clearance(x), trial.parabola(x).0.value);
        let [bottom, top] = [0.0, 1.05].map(|y| ((y - middle) / finest).asinh());
        candidates.extend((0..CANDIDATES).map(|index| {
            let stretched = bottom + (top - bottom) * index as f64 / (CANDIDATES - 1) as f64;
            [x, middle + finest * stretched.sinh()]
        }));
    }
    lowest_crossings(&candidates, CANDIDATES, |points| {
        trial.heads(points, &network)
    })
}
