//! An estimated probability, and its interval.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Gamma};
use statrs::function::beta::inv_beta_reg;

/// The chance left on each side of an interval.
const TAIL: f64 = 0.025;

/// How likely a miss is. It is never 0, since no number of samples can show that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Probability {
    /// The estimate. With no misses it is Jeffreys', half a miss, and only the interval means much.
    #[serde(rename = "probability")]
    pub value: f64,
    /// What holds the true value with at least 95% confidence.
    pub interval: [f64; 2],
    /// The samples that the estimate rests on.
    pub misses: usize,
}

impl Probability {
    /// Clopper and Pearson's interval. Low-discrepancy points scatter less than it allows for.
    pub(super) fn counted(misses: usize, samples: usize) -> Self {
        let lowest = |count| lowest(count, samples, TAIL);
        Self {
            value: match misses {
                0 => 0.5 / (samples + 1) as f64,
                _ => misses as f64 / samples as f64,
            },
            interval: [lowest(misses), 1.0 - lowest(samples - misses)],
            misses,
        }
    }

    /// A sum of independent `parts`, with the interval of a count that scatters as much.
    pub(super) fn summed(parts: Parts) -> Option<Self> {
        let count = parts.sum.powi(2) / parts.squares;
        let end = |shape, share| {
            let quantile = Gamma::new(shape, 1.0).ok()?.inverse_cdf(share);
            Some(f64::min(parts.sum * quantile / count, 1.0))
        };
        Some(Self {
            value: parts.sum.min(1.0),
            interval: [end(count, TAIL)?, end(count + 1.0, 1.0 - TAIL)?],
            misses: parts.misses,
        })
    }

    /// The same, within an event of this `probability`.
    pub(super) fn times(self, probability: f64) -> Self {
        Self {
            value: self.value * probability,
            interval: self.interval.map(|end| end * probability),
            ..self
        }
    }

    /// The count of plain samples, or a `guided` estimate if that is the sharper. One that makes the
    /// count very unlikely has overlooked some way to miss.
    pub(super) fn sharpest(misses: usize, samples: usize, guided: Option<Self>) -> Self {
        const UNLIKELY: f64 = 1e-4;
        let plain = Self::counted(misses, samples);
        let width = |own: &Self| own.interval[1] - own.interval[0];
        let is_better = |guided: &Self| {
            let has_overlooked = guided.interval[1] < lowest(misses, samples, UNLIKELY)
                || (guided.misses == 0 && misses > 0);
            width(guided) < width(&plain) && !has_overlooked
        };
        guided.filter(is_better).unwrap_or(plain)
    }
}

/// The probability at which so many `misses` or more have this `chance`.
fn lowest(misses: usize, samples: usize, chance: f64) -> f64 {
    match misses {
        0 => 0.0,
        _ => inv_beta_reg(misses as f64, (samples - misses + 1) as f64, chance),
    }
}

/// What independent samples, or groups of them, add to a probability.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Parts {
    sum: f64,
    squares: f64,
    misses: usize,
}

impl Parts {
    /// Adds a group of `misses`, each of one `weight`.
    pub fn add(&mut self, misses: usize, weight: f64) {
        let part = misses as f64 * weight;
        self.sum += part;
        self.squares += part * part;
        self.misses += misses;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_have_the_exact_binomial_interval() {
        for (misses, samples, expected) in [
            (0, 1000, [0.0, 1.0 - TAIL.powf(1e-3)]),
            (1, 1, [TAIL, 1.0]),
            (5, 20, [0.086_571_47, 0.491_045_87]),
            (500_000, 1_000_000, [0.499_019_52, 0.500_980_48]),
        ] {
            let Probability {
                value, interval, ..
            } = Probability::counted(misses, samples);
            assert!(value > 0.0);
            assert!(
                (0..2).all(|end| (interval[end] - expected[end]).abs() < 1e-5),
                "{interval:?}"
            );
        }
    }
}
