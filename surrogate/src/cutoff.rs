//! The cutoff's depth, which a network sees over H in place of the flag `T`.

use serde::{Deserialize, Serialize};

use crate::assess::{extent, mean_and_deviation};
use crate::dam::{self, CUTOFF, HEIGHT};
use crate::values::{Cell, Seen};
use crate::{OutOfRange, Samples};

/// The column that holds the depth, in metres.
pub const CUTOFF_DEPTH: &str = "cutoff_depth";

/// With a depth for a smaller share of the cutoffs, its effect would be learnt from too few.
const LEAST_KNOWN_SHARE: f64 = 0.25;

/// Whether a row's `T` and its depth can both be true. NaN is a depth that is not known.
pub(crate) fn agree(flag: f64, depth: f64) -> bool {
    depth.is_nan() || (flag == 0.0 && depth == 0.0) || (flag == 1.0 && depth > 0.0)
}

/// The depths over H of the cutoffs that a model was trained on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Cutoffs {
    least: f64,
    most: f64,
    mean: f64,
    deviation: f64,
}

impl Cutoffs {
    /// `None` where the depths say no more than the flag, or cannot be trusted to.
    pub fn of(samples: &Samples) -> Option<Self> {
        let rows = || samples.rows().zip(samples.depths());
        let is_sound = |(row, depth): (&[f64], f64)| {
            [0.0, 1.0].contains(&row[CUTOFF]) && agree(row[CUTOFF], depth) && row[HEIGHT] > 0.0
        };
        if !dam::start_with_a_dam(samples.features()) || !rows().all(is_sound) {
            return None;
        }
        let flagged = rows().filter(|(row, _)| row[CUTOFF] == 1.0);
        let ratios = flagged.map(|(row, depth)| depth / row[HEIGHT]);
        let known = ratios.clone().filter(|ratio| !ratio.is_nan());
        let (least, most) = extent(known.clone());
        let (mean, deviation) = mean_and_deviation(known.clone());
        let cutoffs = Self {
            least,
            most,
            mean,
            deviation,
        };
        let are_enough = known.count() as f64 >= LEAST_KNOWN_SHARE * ratios.count() as f64;
        (are_enough && deviation.is_finite() && cutoffs.seen().varies()).then_some(cutoffs)
    }

    /// `row` as the network takes it. A cutoff whose depth is not known has the mean one.
    pub fn feed(&self, row: &mut [f64], depth: f64) {
        row[CUTOFF] *= match depth > 0.0 {
            true => depth / row[HEIGHT],
            false => self.mean,
        };
    }

    /// Whether `row` has a cutoff, and no depth for it.
    pub fn is_unknown(row: &[f64], depth: f64) -> bool {
        row[CUTOFF] == 1.0 && depth.is_nan()
    }

    /// `row` as the network takes it with the shallowest cutoff, and then with the deepest.
    pub fn at_ends(&self, row: &[f64]) -> impl Iterator<Item = f64> {
        [self.least, self.most].into_iter().flat_map(move |ratio| {
            let (before, after) = (&row[..CUTOFF], &row[CUTOFF + 1..]);
            let before = before.iter().copied();
            before.chain([ratio]).chain(after.iter().copied())
        })
    }

    /// The mean over the trained depths of what has these values at the mean depth and at the ends.
    /// It is exact for a parabola, and no weight is negative.
    pub fn average(&self, middle: f64, [shallow, deep]: [f64; 2]) -> f64 {
        let weight = self.deviation.powi(2) / (self.most - self.least);
        let slope = |value: f64, ratio: f64| (value - middle) / (ratio - self.mean);
        middle + weight * (slope(deep, self.most) - slope(shallow, self.least))
    }

    /// Why `depth` puts `row` out of range, if it does.
    pub fn check(&self, row: &[f64], depth: f64) -> Option<OutOfRange> {
        if !agree(row[CUTOFF], depth) {
            return Some(OutOfRange::Contradiction);
        }
        let ratio = Cell::Number(depth / row[HEIGHT]);
        (depth > 0.0 && !self.seen().admits(ratio)).then_some(OutOfRange::Depth)
    }

    /// The range of the depths over H.
    pub fn seen(&self) -> Seen {
        let ends = [self.least, self.most].map(Cell::of);
        Seen::of(ends)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_average_over_the_depths_is_exact_for_a_parabola() {
        let ratios = [0.1, 0.1, 0.15, 0.3, 0.4];
        let (mean, deviation) = mean_and_deviation(ratios.into_iter());
        let cutoffs = Cutoffs {
            least: 0.1,
            most: 0.4,
            mean,
            deviation,
        };
        let law = |ratio: f64| 3.0 - 2.0 * ratio + 50.0 * ratio * ratio;
        let exact = ratios.map(law).iter().sum::<f64>() / 5.0;
        assert!((cutoffs.average(law(mean), [0.1, 0.4].map(law)) - exact).abs() < 1e-12);
    }
}
