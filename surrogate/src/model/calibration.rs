//! The interval's width, from the errors on dams that a network never saw.
//!
//! The rows of a dam share most of their error, so it is dams that count as evidence.

use crate::assess::mean_and_deviation;

/// The share of the rows of unseen dams that the interval is made to cover.
const CONFIDENCE: f64 = 0.9;
/// The standard errors by which coverage must pass that, which make it nine times in ten.
const STANDARD_ERRORS: f64 = 1.28;
/// With fewer dams than this, a model has no interval.
pub const LEAST_INTERVAL_DAMS: usize = 20;
/// Coverage is measured on each of this many parts of the dams, calibrated on the others.
const PARTS: usize = 5;

/// A held-back row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Miss {
    pub error: f64,
    /// The interval's half-width before calibration.
    pub scale: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Calibration {
    /// What turns a row's scale into its half-width.
    pub factor: f64,
    /// The mean share of a dam's rows inside an interval that was calibrated without that dam.
    pub coverage: f64,
    pub mean_width: f64,
}

impl Calibration {
    /// From the rows of each dam, if they are enough.
    pub fn new(dams: &[Vec<Miss>]) -> Option<Self> {
        if dams.len() < LEAST_INTERVAL_DAMS {
            return None;
        }
        let mut ratios: Vec<(f64, usize)> = (dams.iter().enumerate())
            .flat_map(|(dam, rows)| rows.iter().map(move |row| (row.error / row.scale, dam)))
            .collect();
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        let least = |counts: &dyn Fn(usize) -> bool| least_factor(dams, &ratios, counts);
        let factor = least(&|_| true);
        let without: [f64; PARTS] = std::array::from_fn(|part| least(&|dam| dam % PARTS != part));
        let shares = dams.iter().enumerate().map(|(dam, rows)| {
            let is_covered = |row: &&Miss| row.error / row.scale <= without[dam % PARTS];
            rows.iter().filter(is_covered).count() as f64 / rows.len() as f64
        });
        let widths = dams.iter().flatten().map(|row| 2.0 * factor * row.scale);
        let mean_width = mean_and_deviation(widths).0;
        mean_width.is_finite().then(|| Self {
            factor,
            coverage: mean_and_deviation(shares).0,
            mean_width,
        })
    }
}

/// The least of the sorted `ratios` that covers enough of the dams that `counts`.
fn least_factor(
    dams: &[Vec<Miss>],
    ratios: &[(f64, usize)],
    counts: &dyn Fn(usize) -> bool,
) -> f64 {
    let count = (0..dams.len()).filter(|&dam| counts(dam)).count() as f64;
    let mut shares = vec![0.0; dams.len()];
    let (mut sum, mut squares) = (0.0, 0.0);
    for &(ratio, dam) in ratios.iter().filter(|(_, dam)| counts(*dam)) {
        let step = (dams[dam].len() as f64).recip();
        sum += step;
        squares += step * (2.0 * shares[dam] + step);
        shares[dam] += step;
        let variance = (squares - sum * sum / count).max(0.0) / (count - 1.0);
        let lower_bound = sum / count - STANDARD_ERRORS * (variance / count).sqrt();
        // The next dam may be worse than all of these, as in conformal prediction.
        if lower_bound.min(sum / (count + 1.0)) >= CONFIDENCE {
            return ratio;
        }
    }
    f64::INFINITY
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Dam `k`, from 1, has `rows(k)` rows with an error of `k`.
    fn factor(dams: usize, rows: fn(usize) -> usize) -> Option<f64> {
        let miss = |dam: usize| Miss {
            error: dam as f64,
            scale: 1.0,
        };
        let dams: Vec<_> = (1..=dams).map(|dam| vec![miss(dam); rows(dam)]).collect();
        Calibration::new(&dams).map(|calibration| calibration.factor)
    }

    #[test]
    fn more_rows_of_the_same_dams_are_no_more_evidence() {
        // With 93 of 100 covered the lower bound is 0.897, and with 94 it is 0.909.
        assert_eq!(factor(100, |_| 1), Some(94.0));
        assert_eq!(factor(100, |_| 64), Some(94.0));
        assert_eq!(
            factor(100, |dam| if dam <= 10 { 1024 } else { 1 }),
            Some(94.0)
        );
        assert_eq!(factor(19, |_| 1000), None);
    }

    #[test]
    fn the_allowance_for_chance_shrinks_as_dams_are_added() {
        assert_eq!(factor(20, |_| 1), Some(20.0));
        assert_eq!(factor(10_000, |_| 1), Some(9038.0));
    }
}
