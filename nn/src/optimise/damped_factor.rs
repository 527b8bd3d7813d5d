use faer::linalg::solvers::{Llt, Solve};
use faer::{ColMut, Mat, Side};

/// The Cholesky factor of JᵀJ + λI.
pub(super) struct DampedFactor(Llt<f64>);

impl DampedFactor {
    /// `None` when λ is too small to outweigh the rounding errors in JᵀJ.
    pub fn new(gram: &Mat<f64>, damping: f64) -> Option<Self> {
        let mut damped = gram.clone();
        (0..damped.nrows()).for_each(|index| damped[(index, index)] += damping);
        damped.llt(Side::Lower).ok().map(Self)
    }

    /// -(JᵀJ + λI)⁻¹ · `gradient`.
    pub fn descent(&self, mut gradient: Vec<f64>) -> Vec<f64> {
        self.0
            .solve_in_place(ColMut::from_slice_mut(&mut gradient).as_mat_mut());
        gradient.iter_mut().for_each(|value| *value = -*value);
        gradient
    }
}
