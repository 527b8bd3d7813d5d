//! The distance between two surfaces, as the paper measures it.

use serde::Serialize;

/// How far a surface is from a reference, over the same positions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    /// The root mean square of the difference in height.
    pub rmse: f64,
    /// The same, over the root mean square of the reference.
    pub relative_l2: f64,
}

impl Score {
    /// Compares `heights` with the `reference` heights.
    pub fn new(heights: &[f64], reference: &[f64]) -> Self {
        let miss = heights
            .iter()
            .zip(reference)
            .fold(0.0, |norm: f64, (a, b)| norm.hypot(a - b));
        let size = reference
            .iter()
            .fold(0.0, |norm: f64, &height| norm.hypot(height));
        Self {
            rmse: miss / (reference.len() as f64).sqrt(),
            relative_l2: miss / size,
        }
    }
}
