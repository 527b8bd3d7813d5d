//! The samples that have come nearest to missing one limit, and where they lie.

use nalgebra::{DMatrix, DVector};
use statrs::distribution::{ContinuousCDF, Normal};

use crate::risk::scores::{FURTHEST, NOISE};

/// A limit that seems more standard deviations away than this is not sought.
const OUT_OF_REACH: f64 = 12.0;

/// Which samples are sought.
#[derive(Clone, Copy, Debug)]
pub(super) enum Goal {
    /// Those that miss a limit.
    Misses,
    /// The worst, which have this probability.
    Worst(f64),
}

/// A sample's variables, and the probability that it stands for.
pub(super) type Weighted<'a> = (&'a DVector<f64>, f64);

pub(super) struct Front {
    /// That of a score as low as its samples'.
    pub probability: f64,
    pub is_at_goal: bool,
    /// About how many standard deviations away the goal is.
    pub distance: f64,
    /// The middle of each cluster of its samples, with the share of the draws that it is to get.
    pub centres: Vec<(DVector<f64>, f64)>,
}

impl Front {
    /// All the `samples` that are within the goal, and at least the `fewest` that score lowest.
    /// `None` if the goal is out of reach.
    pub fn new(
        mut samples: Vec<(f64, Weighted)>,
        median: f64,
        goal: Goal,
        fewest: usize,
    ) -> Option<Self> {
        samples.retain(|(score, _)| *score < FURTHEST);
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut passed = 0.0;
        let within = samples.iter().take_while(|(score, (_, weight))| {
            passed += weight;
            match goal {
                Goal::Misses => *score < 0.0,
                Goal::Worst(probability) => passed <= probability,
            }
        });
        let within = within.count();
        samples.truncate(within.max(fewest));
        let (level, _) = *samples.last()?;
        let members: Vec<Weighted> = samples.into_iter().map(|(_, own)| own).collect();
        let probability = weight(&members);
        let distance = match goal {
            Goal::Misses => distance(median, level, probability)?,
            Goal::Worst(_) => (median - level > NOISE).then_some(1.0)?,
        };
        let clusters = clusters(members);
        // A cluster that is small by chance must not starve.
        let share =
            |own: &[Weighted]| (weight(own) / probability).midpoint(1.0 / clusters.len() as f64);
        Some(Self {
            probability,
            is_at_goal: within >= fewest,
            distance,
            centres: clusters
                .iter()
                .map(|own| (centre(own), share(own)))
                .collect(),
        })
    }
}

/// How many standard deviations from its `median` a score would reach 0, if it were normal and had
/// this `probability` of lying below `level`. `None` if that is out of reach.
pub(super) fn distance(median: f64, level: f64, probability: f64) -> Option<f64> {
    let reached = -Normal::standard().inverse_cdf(probability.min(0.16));
    let distance = reached * median / (median - level.max(0.0)).max(0.0);
    (distance <= OUT_OF_REACH).then_some(distance)
}

fn weight(members: &[Weighted]) -> f64 {
    members.iter().map(|(_, weight)| weight).sum()
}

/// The mean, less what chance alone would give it: most inputs have no part in a miss.
fn centre(members: &[Weighted]) -> DVector<f64> {
    let whole = weight(members);
    let shares = members.iter().map(|&(at, own)| (at, own / whole));
    let noise = shares
        .clone()
        .map(|(_, own)| own * own)
        .sum::<f64>()
        .min(0.25);
    let mean: DVector<f64> = shares.map(|(at, own)| at * own).sum();
    mean.map(|own| own * (1.0 - noise / (own * own)).max(0.0))
}

/// A limit may be missed in two ways. Its samples then scatter more widely than plain ones do. Their
/// weights are left out, since one heavy sample would hide the rest.
fn clusters(members: Vec<Weighted>) -> Vec<Vec<Weighted>> {
    let count = members.len() as f64;
    let middle = members.iter().map(|&(at, _)| at).sum::<DVector<f64>>() / count;
    let scatter = |&(at, _): &Weighted| (at - &middle) * (at - &middle).transpose() / count;
    let axes = members
        .iter()
        .map(scatter)
        .sum::<DMatrix<f64>>()
        .symmetric_eigen();
    let (widest, variance) = axes.eigenvalues.argmax();
    if variance <= (1.0 + f64::sqrt(middle.len() as f64 / count)).powi(2) {
        return vec![members];
    }
    let is_ahead =
        |&(at, _): &Weighted| (at - &middle).dot(&axes.eigenvectors.column(widest)) > 0.0;
    let (ahead, behind) = members.into_iter().partition(is_ahead);
    [ahead, behind].into_iter().flat_map(clusters).collect()
}
