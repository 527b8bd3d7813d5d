use faer::{ColRef, Mat};

use crate::Real;
use crate::dense::rows;

/// The derivatives J of a problem's residuals by its parameters, in whatever form suits it.
pub trait Jacobian {
    /// JᵀJ, of which only the lower triangle is read.
    fn gram(&self) -> Mat<f64>;

    /// J · `direction`.
    fn times(&self, direction: &[f64]) -> Vec<f64>;

    /// Jᵀ · `residuals`.
    fn transposed_times(&self, residuals: &[f64]) -> Vec<f64>;
}

/// A Jacobian stored in full, one row to a residual.
#[derive(Clone, Debug)]
pub struct DenseJacobian {
    parameter_count: usize,
    entries: Vec<f64>,
}

impl DenseJacobian {
    /// From row-major `entries`, each row `parameter_count` long.
    ///
    /// # Panics
    /// If the entries are not whole rows.
    pub fn new(parameter_count: usize, entries: Vec<f64>) -> Self {
        assert!(entries.len().is_multiple_of(parameter_count));
        Self {
            parameter_count,
            entries,
        }
    }

    /// The derivatives of each residual in turn.
    pub fn rows(&self) -> impl Iterator<Item = &[f64]> {
        self.entries.chunks_exact(self.parameter_count)
    }
}

impl Jacobian for DenseJacobian {
    fn gram(&self) -> Mat<f64> {
        let mut gram = Mat::zeros(self.parameter_count, self.parameter_count);
        f64::add_gram(gram.as_mut(), rows(&self.entries, self.parameter_count));
        gram
    }

    fn times(&self, direction: &[f64]) -> Vec<f64> {
        let product = rows(&self.entries, self.parameter_count) * ColRef::from_slice(direction);
        product.iter().copied().collect()
    }

    fn transposed_times(&self, residuals: &[f64]) -> Vec<f64> {
        let transposed = rows(&self.entries, self.parameter_count).transpose();
        (transposed * ColRef::from_slice(residuals))
            .iter()
            .copied()
            .collect()
    }
}
