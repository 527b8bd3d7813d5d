//! How far a dam lies from those of the training, which widens its interval.
//!
//! A dam with many inputs at the ends of their ranges is in range, yet unlike any that was drawn.
//! So is one whose fill lies between the few that were drawn. No held-back dam is of either kind,
//! so calibration alone would not cover them.

use serde::{Deserialize, Serialize};

use crate::Samples;
use crate::assess::{mean_and_deviation, quantile};
use crate::dam::{FILL, PER_ROW};
use crate::encoding::Encoding;

/// The share of the training rows whose interval is not widened.
const USUAL_SHARE: f64 = 0.75;
/// With more values of `km` than this, they are taken to fill its range.
const MOST_FILLS: usize = 16;
/// What widens the interval of a fill whose `km` is e times or more from any in the training.
const BETWEEN_FILLS: f64 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Remoteness {
    /// The mean of each encoded input, and the weight of its squared distance from that.
    inputs: Vec<[f64; 2]>,
    /// The dams' values of `km`, if they are few.
    fills: Vec<f64>,
}

impl Remoteness {
    pub fn of(train: &Samples, encoding: &Encoding) -> Self {
        let encoded = encoding.inputs(train.inputs());
        let rows = || encoded.chunks(encoding.width());
        let input = |index: usize| {
            let (mean, deviation) = mean_and_deviation(rows().map(|row| f64::from(row[index])));
            let is_own = |known: &&str| train.features()[index].eq_ignore_ascii_case(known);
            let is_per_row = train.are_dams() && PER_ROW.iter().any(is_own);
            let counts = !is_per_row && deviation > f64::from(f32::EPSILON);
            [mean, if counts { deviation.powi(-2) } else { 0.0 }]
        };
        // The rows are sorted, and `km` comes first.
        let mut fills: Vec<f64> = train.rows().map(|row| row[FILL]).collect();
        fills.dedup();
        if !train.are_dams() || fills.len() > MOST_FILLS {
            fills.clear();
        }
        let mut remoteness = Self {
            fills,
            inputs: (0..encoding.width()).map(input).collect(),
        };
        let mut squares: Vec<f64> = rows().map(|row| remoteness.square(row)).collect();
        // Their mean is the number of inputs that count, so 1 is a floor for very skewed columns.
        let usual = quantile(&mut squares, USUAL_SHARE).max(1.0);
        remoteness
            .inputs
            .iter_mut()
            .for_each(|[_, weight]| *weight /= usual);
        remoteness
    }

    /// What multiplies the interval of a row. Both factors follow the errors that were measured
    /// at the corners of the built-in studies, and on the other preset soils.
    pub fn widening(&self, row: &[f64], encoded: &[f32]) -> f64 {
        let gaps = self.fills.iter().map(|km| (row[FILL] / km).ln().abs());
        let gap = gaps.reduce(f64::min).map_or(0.0, |gap| gap.min(1.0));
        self.square(encoded).max(1.0).powi(2) * (1.0 + (BETWEEN_FILLS - 1.0) * gap)
    }

    fn square(&self, row: &[f32]) -> f64 {
        let terms = row.iter().zip(&self.inputs);
        terms
            .map(|(&value, [mean, weight])| weight * (f64::from(value) - mean).powi(2))
            .sum()
    }
}
