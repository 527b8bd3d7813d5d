//! An incomplete factorisation of each block of a matrix.

use rayon::prelude::*;

use super::triangle::Triangle;
use crate::blocks::Block;
use crate::groups::Groups;
use crate::linear::matrix::{Matrix, Pattern};
use crate::linear::vector::update_block as update;

/// The share of the dropped fill that is added to the pivots. Without it, the factors only change
/// the sign of some errors in very flat elements (Wittum 1989).
const DAMPING: f64 = 0.15;

/// The factors `P (I + L) (I + U)`, where `P` holds the pivots, and `L` and `U` are the matrix's own
/// triangles with their rows divided by them. On a mesh cut from boxes this is ILU(0), damped.
#[derive(Debug)]
pub(super) struct Smoother(Vec<Factors>);

#[derive(Debug)]
struct Factors {
    lower: Triangle,
    upper: Triangle,
    pivots: Vec<f64>,
    inverse_pivots: Vec<f64>,
    /// The diagonal over the pivot.
    diagonal: Vec<f64>,
    scratch: Vec<f64>,
}

impl Smoother {
    pub fn new(pattern: &Pattern) -> Self {
        let blocks = pattern.blocks.list.par_iter();
        Self(blocks.map(|block| Factors::new(pattern, block)).collect())
    }

    pub fn factorise(&mut self, matrix: &Matrix) {
        let blocks = self.0.par_iter_mut().zip(&matrix.pattern.blocks.list);
        blocks.for_each(|(factors, block)| factors.factorise(matrix, block));
    }

    /// Solves the factors for the `change` that `residual` asks for, and leaves in `residual` what
    /// then remains.
    pub fn smooth(&mut self, matrix: &Matrix, residual: &mut [f64], change: &mut [f64]) {
        let length = matrix.pattern.blocks.length;
        let parts = (
            &mut self.0,
            residual.par_chunks_mut(length),
            change.par_chunks_mut(length),
        );
        parts
            .into_par_iter()
            .for_each(|(factors, residual, change)| factors.smooth(residual, change));
        matrix.subtract_cut(change, residual);
    }

    /// `residual = right - matrix × x`, for the matrix last factorised.
    pub fn residual(&self, matrix: &Matrix, right: &[f64], x: &[f64], residual: &mut [f64]) {
        let length = matrix.pattern.blocks.length;
        let parts = (
            &self.0,
            right.par_chunks(length),
            x.par_chunks(length),
            residual.par_chunks_mut(length),
        );
        parts
            .into_par_iter()
            .for_each(|(factors, right, x, residual)| {
                update(residual, &factors.diagonal, x, |_, diagonal, x| {
                    diagonal * x
                });
                factors.lower.add_product(x, residual);
                factors.upper.add_product(x, residual);
                update(residual, right, &factors.pivots, |image, right, pivot| {
                    right - pivot * image
                });
            });
        matrix.subtract_cut(x, residual);
    }
}

impl Factors {
    fn new(pattern: &Pattern, block: &Block) -> Self {
        let size = block.nodes.len();
        let inner = block.edges.clone().filter_map(|edge| {
            let [a, b] = block.local(pattern.edges[edge]);
            (b < size).then_some([a as u32, b as u32, edge as u32])
        });
        let by_second = Groups::new(size, inner.clone().map(|[a, b, edge]| (b, [b, a, edge])));
        Self {
            lower: Triangle::new(size, by_second.all().iter().copied()),
            upper: Triangle::new(size, inner.rev()),
            pivots: vec![0.0; size],
            inverse_pivots: vec![0.0; size],
            diagonal: vec![0.0; size],
            scratch: vec![0.0; size],
        }
    }

    fn factorise(&mut self, matrix: &Matrix, block: &Block) {
        let diagonal = &matrix.diagonal[block.nodes.clone()];
        let (pivots, row_sums) = (
            &mut self.pivots[..diagonal.len()],
            &mut self.scratch[..diagonal.len()],
        );
        let edges = matrix.pattern.edges[block.edges.clone()]
            .iter()
            .map(|&ends| block.local(ends));
        let (lower, upper) = (
            &matrix.lower[block.edges.clone()],
            &matrix.upper[block.edges.clone()],
        );
        row_sums.fill(0.0);
        for ([a, _], upper) in edges.clone().zip(upper) {
            row_sums[a] += upper.abs();
        }
        pivots.copy_from_slice(diagonal);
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
        update(&mut self.inverse_pivots, pivots, pivots, |_, pivot, _| {
            1.0 / pivot
        });
        update(
            &mut self.diagonal,
            diagonal,
            &self.inverse_pivots,
            |_, diagonal, inverse| diagonal * inverse,
        );
        self.lower.set(&matrix.lower, &self.inverse_pivots);
        self.upper.set(&matrix.upper, &self.inverse_pivots);
    }

    /// With `y = (I + U) change`, the residual that remains is `P ((I - D) change + L (y - change))`:
    /// one more sweep, where a product would take two (Eisenstat 1981).
    fn smooth(&mut self, residual: &mut [f64], change: &mut [f64]) {
        let y = &mut self.scratch;
        update(y, residual, &self.inverse_pivots, |_, residual, inverse| {
            residual * inverse
        });
        self.lower.solve(y);
        change.copy_from_slice(y);
        self.upper.solve(change);
        update(y, change, change, |y, change, _| y - change);
        update(residual, &self.diagonal, change, |_, diagonal, change| {
            (1.0 - diagonal) * change
        });
        self.lower.add_product(y, residual);
        update(residual, &self.pivots, y, |residual, pivot, _| {
            pivot * residual
        });
    }
}
