//! An incomplete factorisation of each block of a matrix.

use rayon::prelude::*;

use super::matrix::{Matrix, Pattern};
use super::vector::update_block;

/// The share of the dropped fill that is added to the pivots. Without it, the factors only change
/// the sign of some errors in very flat elements (Wittum 1989).
const DAMPING: f64 = 0.15;

/// The factors `(P + L) P⁻¹ (P + U)`, where `L` and `U` are the matrix's own and `P` holds the
/// pivots. On a mesh cut from boxes this is ILU(0), damped.
#[derive(Debug)]
pub(super) struct Smoother(Vec<Factors>);

#[derive(Debug)]
struct Factors {
    inverse_pivots: Vec<f64>,
    /// The pivots less the diagonal.
    excess: Vec<f64>,
    scaled: Vec<f64>,
}

impl Smoother {
    pub fn new(pattern: &Pattern) -> Self {
        let blocks = pattern.blocks.list.iter().map(|block| Factors {
            inverse_pivots: vec![0.0; block.nodes.len()],
            excess: vec![0.0; block.nodes.len()],
            scaled: vec![0.0; block.nodes.len()],
        });
        Self(blocks.collect())
    }

    pub fn factorise(&mut self, matrix: &Matrix) {
        self.0
            .par_iter_mut()
            .zip(&matrix.pattern.blocks.list)
            .for_each(|(factors, block)| {
                let diagonal = &matrix.diagonal[block.nodes.clone()];
                let pivots = &mut factors.excess[..diagonal.len()];
                pivots.copy_from_slice(diagonal);
                let edges = matrix.pattern.edges[block.edges.clone()]
                    .iter()
                    .map(|&ends| block.local(ends));
                let (lower, upper) = (
                    &matrix.lower[block.edges.clone()],
                    &matrix.upper[block.edges.clone()],
                );
                let row_sums = &mut factors.scaled[..diagonal.len()];
                row_sums.fill(0.0);
                for ([a, _], upper) in edges.clone().zip(upper) {
                    row_sums[a] += upper.abs();
                }
                for ([a, b], (lower, upper)) in edges.zip(lower.iter().zip(upper)) {
                    if b < pivots.len() {
                        let dropped = lower.abs() * (row_sums[a] - upper.abs());
                        let pivot = pivots[b] + (DAMPING * dropped - lower * upper) / pivots[a];
                        // Obtuse elements can drive a pivot to zero.
                        pivots[b] = if pivot > 1e-12 * diagonal[b] {
                            pivot
                        } else {
                            diagonal[b]
                        };
                    }
                }
                update_block(
                    &mut factors.inverse_pivots,
                    pivots,
                    pivots,
                    |_, pivot, _| 1.0 / pivot,
                );
                update_block(pivots, diagonal, diagonal, |pivot, diagonal, _| {
                    pivot - diagonal
                });
            });
    }

    /// Solves the factors for the `change` that `residual` asks for, and leaves in `residual` what
    /// then remains. That takes one more sweep where a product would take two (Eisenstat 1981).
    pub fn smooth(&mut self, matrix: &Matrix, residual: &mut [f64], change: &mut [f64]) {
        let blocks = &matrix.pattern.blocks;
        let parts = (
            &mut self.0,
            &blocks.list,
            residual.par_chunks_mut(blocks.length),
            change.par_chunks_mut(blocks.length),
        );
        parts
            .into_par_iter()
            .for_each(|(factors, block, residual, change)| {
                let size = residual.len();
                let (change, scaled) = (&mut change[..size], &mut factors.scaled[..size]);
                let inverse_pivots = &factors.inverse_pivots[..size];
                let edges = matrix.pattern.edges[block.edges.clone()]
                    .iter()
                    .map(|&ends| block.local(ends));
                let (lower, upper) = (
                    &matrix.lower[block.edges.clone()],
                    &matrix.upper[block.edges.clone()],
                );

                // (P + L) y = residual, kept as P y.
                for ([a, b], lower) in edges.clone().zip(lower) {
                    if b < size {
                        residual[b] -= lower * inverse_pivots[a] * residual[a];
                    }
                }
                // (P + U) change = P y; `scaled` ends as y - change.
                update_block(scaled, residual, inverse_pivots, |_, residual, inverse| {
                    residual * inverse
                });
                change.copy_from_slice(scaled);
                for ([a, b], upper) in edges.clone().zip(upper).rev() {
                    if b < size {
                        change[a] -= upper * inverse_pivots[a] * change[b];
                    }
                }
                update_block(scaled, change, change, |y, change, _| y - change);
                // What remains is (P - D) change + L (y - change).
                update_block(residual, &factors.excess, change, |_, excess, change| {
                    excess * change
                });
                for ([a, b], lower) in edges.zip(lower) {
                    if b < size {
                        residual[b] += lower * scaled[a];
                    }
                }
            });
        matrix.subtract_cut(change, residual);
    }
}
