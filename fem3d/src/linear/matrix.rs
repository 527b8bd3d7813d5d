//! A sparse matrix stored by edges, and its incomplete factorisation.

use super::vector::product;

/// A matrix whose pattern is symmetric. Edge `[a, b]` has `a < b`, and edges are sorted by `a`, so
/// that every sweep is one loop with no branch to mispredict.
#[derive(Debug)]
pub(crate) struct Matrix<'a> {
    pub edges: &'a [[u32; 2]],
    pub diagonal: Vec<f64>,
    /// Row `a`, column `b`.
    pub upper: Vec<f64>,
    /// Row `b`, column `a`.
    pub lower: Vec<f64>,
}

impl<'a> Matrix<'a> {
    pub fn zeros(size: usize, edges: &'a [[u32; 2]]) -> Self {
        Self {
            edges,
            diagonal: vec![0.0; size],
            upper: vec![0.0; edges.len()],
            lower: vec![0.0; edges.len()],
        }
    }

    pub fn clear(&mut self) {
        self.diagonal.fill(0.0);
        self.upper.fill(0.0);
        self.lower.fill(0.0);
    }

    /// `image = self × x`.
    pub fn multiply(&self, x: &[f64], image: &mut [f64]) {
        product(image, &self.diagonal, x);
        let image = &mut image[..x.len()];
        for ((&[a, b], upper), lower) in self.edges.iter().zip(&self.upper).zip(&self.lower) {
            let (a, b) = (a as usize, b as usize);
            image[a] += upper * x[b];
            image[b] += lower * x[a];
        }
    }
}

/// The factorisation `(P + L) P⁻¹ (P + U)`, whose diagonal `P` makes its own diagonal that of the
/// matrix. On a mesh cut from boxes this is ILU(0).
#[derive(Debug)]
pub(super) struct Smoother {
    inverse_pivots: Vec<f64>,
    /// `P⁻¹ U`.
    upper: Vec<f64>,
    /// `L P⁻¹`.
    lower: Vec<f64>,
    /// The matrix's diagonal less the pivots.
    remainder: Vec<f64>,
    forward: Vec<f64>,
}

impl Smoother {
    pub fn new(size: usize, edges: usize) -> Self {
        Self {
            inverse_pivots: vec![0.0; size],
            upper: vec![0.0; edges],
            lower: vec![0.0; edges],
            remainder: vec![0.0; size],
            forward: vec![0.0; size],
        }
    }

    pub fn factorise(&mut self, matrix: &Matrix) {
        let pivots = &mut self.forward;
        pivots.copy_from_slice(&matrix.diagonal);
        for (edge, &[a, b]) in matrix.edges.iter().enumerate() {
            let (a, b) = (a as usize, b as usize);
            let inverse = 1.0 / pivots[a];
            self.upper[edge] = matrix.upper[edge] * inverse;
            self.lower[edge] = matrix.lower[edge] * inverse;
            // Obtuse elements can drive a pivot to zero.
            let least = 1e-4 * matrix.diagonal[b];
            let pivot = pivots[b] - self.lower[edge] * matrix.upper[edge];
            pivots[b] = if pivot > least {
                pivot
            } else {
                matrix.diagonal[b]
            };
        }
        for (node, pivot) in pivots.iter().enumerate() {
            self.inverse_pivots[node] = 1.0 / pivot;
            self.remainder[node] = matrix.diagonal[node] - pivot;
        }
    }

    /// Solves the factors for `x`, and gives `image = matrix × x` for one more sweep in place of
    /// two (Eisenstat 1981).
    pub fn solve(&mut self, matrix: &Matrix, right: &[f64], x: &mut [f64], image: &mut [f64]) {
        let size = right.len();
        let (forward, x, image) = (
            &mut self.forward[..size],
            &mut x[..size],
            &mut image[..size],
        );
        forward.copy_from_slice(right);
        for (&[a, b], lower) in matrix.edges.iter().zip(&self.lower) {
            forward[b as usize] -= lower * forward[a as usize];
        }
        product(x, forward, &self.inverse_pivots);
        for (&[a, b], upper) in matrix.edges.iter().zip(&self.upper).rev() {
            x[a as usize] -= upper * x[b as usize];
        }
        // (P + U) x = forward, so the matrix gives forward + (D - P) x + L x.
        let terms = forward.iter().zip(&self.remainder).zip(x.iter());
        for (image, ((forward, remainder), x)) in image.iter_mut().zip(terms) {
            *image = forward + remainder * x;
        }
        for (&[a, b], lower) in matrix.edges.iter().zip(&matrix.lower) {
            image[b as usize] += lower * x[a as usize];
        }
    }
}
