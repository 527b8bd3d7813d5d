use serde::{Deserialize, Serialize};

/// How close predictions are to the truth. Errors are in the target's unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// The coefficient of determination; 0 where the truth does not vary.
    pub r2: f64,
    /// The mean absolute error.
    pub mae: f64,
    /// The root mean square error.
    pub rmse: f64,
    /// The mean of |error / truth| as a fraction, over the rows whose truth is not 0.
    pub mape: f64,
    /// R² with any constant bias forgiven.
    pub explained_variance: f64,
    /// The absolute error that 99% of the rows stay within.
    pub error_99: f64,
    /// The largest absolute error.
    pub max_error: f64,
}

impl Scores {
    /// # Panics
    /// Without rows, or with different numbers of them.
    pub fn new(truth: &[f64], predicted: &[f64]) -> Self {
        assert!(!truth.is_empty() && truth.len() == predicted.len());
        let errors = predicted
            .iter()
            .zip(truth)
            .map(|(predicted, truth)| predicted - truth);
        let (bias, scatter) = mean_and_deviation(errors.clone());
        let rmse = bias.hypot(scatter);
        let (_, variation) = mean_and_deviation(truth.iter().copied());
        let explained = |error: f64| {
            if variation > 0.0 {
                1.0 - (error / variation).powi(2)
            } else {
                0.0
            }
        };
        let mut sizes: Vec<f64> = errors.map(f64::abs).collect();
        let relative = sizes.iter().zip(truth).filter(|(_, truth)| **truth != 0.0);
        Self {
            r2: explained(rmse),
            mae: mean(sizes.iter().copied()),
            rmse,
            mape: mean(relative.map(|(size, truth)| size / truth.abs())),
            explained_variance: explained(scatter),
            max_error: extent(sizes.iter().copied()).1,
            error_99: quantile(&mut sizes, 0.99),
        }
    }
}

/// 0 for no values.
fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0usize), |(sum, count), value| {
        (sum + value, count + 1)
    });
    sum / count.max(1) as f64
}

/// The mean and the population's standard deviation.
pub(crate) fn mean_and_deviation(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let centre = mean(values.clone());
    (
        centre,
        mean(values.map(|value| (value - centre).powi(2))).sqrt(),
    )
}

/// The least and the greatest.
pub(crate) fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let none = (f64::INFINITY, f64::NEG_INFINITY);
    values.fold(none, |(least, most), value| {
        (least.min(value), most.max(value))
    })
}

/// The value that one more like these stays within with probability `share`.
pub(crate) fn quantile(values: &mut [f64], share: f64) -> f64 {
    let rank = ((values.len() + 1) as f64 * share).ceil() as usize;
    *values
        .select_nth_unstable_by(rank.min(values.len()) - 1, f64::total_cmp)
        .1
}
