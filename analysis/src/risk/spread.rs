//! How a result scatters.

use serde::Serialize;

/// A result's distribution over the plain samples in which it has a value.
#[derive(Clone, Debug, Serialize)]
pub struct Spread {
    /// Its mean.
    pub mean: f64,
    /// Its standard deviation.
    pub sd: f64,
    /// What 5% of the samples lie below.
    pub p05: f64,
    /// Its median.
    pub p50: f64,
    /// What 95% of them lie below.
    pub p95: f64,
    /// How many those are.
    pub samples: usize,
    /// Their values, ascending.
    #[serde(skip)]
    pub values: Vec<f64>,
}

impl Spread {
    /// That of the finite `values`, if there are any.
    pub(super) fn of(mut values: Vec<f64>) -> Option<Self> {
        values.retain(|value| value.is_finite());
        values.sort_by(f64::total_cmp);
        let (last, count) = (values.len().checked_sub(1)?, values.len() as f64);
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        // Each sample stands for an equal share of the distribution, and lies in its middle.
        let [p05, p50, p95] = [0.05, 0.5, 0.95].map(|share| {
            let rank = (share * count - 0.5).clamp(0.0, last as f64);
            let [below, above] = [rank.floor(), rank.ceil()].map(|own| values[own as usize]);
            below + rank.fract() * (above - below)
        });
        Some(Self {
            mean,
            sd: f64::sqrt(squares / last.max(1) as f64),
            p05,
            p50,
            p95,
            samples: values.len(),
            values,
        })
    }
}
