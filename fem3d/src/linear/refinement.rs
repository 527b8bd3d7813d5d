//! Linear solves that are taken as far as double precision allows.

use super::krylov::LinearSolver;
use super::matrix::Matrix;
use super::product::find_residual;
use super::vector::add_scaled;

/// The share of the right-hand side that may remain.
const GOAL: f64 = 1e-13;
/// The share of the size of a row's terms that is lost in adding them up.
const ROUNDING: f64 = 4.0 * f64::EPSILON;
const MOST_ROUNDS: usize = 12;
/// The largest residual over its diagonal is scaled to this, in the middle of what the single
/// precision of the preconditioner can hold.
const MAGNITUDE: f64 = 1e10;

/// A solve that stopped short.
#[derive(Debug)]
pub(crate) struct Shortfall {
    /// As a share of the right-hand side.
    pub residual: f64,
}

impl LinearSolver<'_> {
    /// Solves until the true residual, with row `i` divided by `scales[i]`, is negligible or is only
    /// rounding error. Held rows must have no right-hand side. Adds to `iterations`.
    pub fn solve_tightly(
        &mut self,
        matrix: &Matrix,
        right: &[f64],
        scales: &[f64],
        iterations: &mut usize,
    ) -> Result<Vec<f64>, Shortfall> {
        let norm = |values: &[f64]| {
            let squares = values.iter().zip(scales).map(|(v, s)| (v / s).powi(2));
            squares.sum::<f64>().sqrt()
        };
        let (mut x, mut change) = (vec![0.0; right.len()], vec![0.0; right.len()]);
        let (mut residual, whole) = (right.to_vec(), norm(right));
        let (mut remaining, mut goal) = (whole, GOAL * whole);
        for _ in 0..MOST_ROUNDS {
            if remaining <= goal || !remaining.is_finite() {
                break;
            }
            let rises = residual.iter().zip(&matrix.diagonal).map(|(r, d)| r / d);
            let factor = MAGNITUDE / rises.map(f64::abs).fold(0.0, f64::max);
            residual.iter_mut().for_each(|value| *value *= factor);
            // The method's own residual drifts from the true one, so it is not trusted all the way.
            let reduction = f64::max(0.3 * goal / remaining, 1e-8);
            *iterations += self.solve(matrix, &residual, scales, reduction, &mut change);
            add_scaled(&mut x, factor.recip(), &change);
            find_residual(matrix, right, &x, &mut residual);
            remaining = norm(&residual);
            // A solution that has run away would pass as rounding error.
            let rounding = f64::min(ROUNDING * norm(&term_sizes(matrix, &x)), 1e-6 * whole);
            goal = rounding.max(GOAL * whole);
        }
        if remaining <= goal && remaining.is_finite() {
            Ok(x)
        } else {
            let residual = remaining / whole;
            Err(Shortfall { residual })
        }
    }
}

/// The sum of the sizes of the terms in each row of `matrix × x`.
fn term_sizes(matrix: &Matrix, x: &[f64]) -> Vec<f64> {
    let own = matrix.diagonal.iter().zip(x);
    let mut sizes: Vec<_> = own.map(|(entry, x)| (entry * x).abs()).collect();
    for (edge, ends) in matrix.pattern.edges.iter().enumerate() {
        for end in 0..2 {
            let terms = matrix
                .column(edge, end)
                .iter()
                .zip(&x[ends[end] as usize..]);
            for (size, (entry, x)) in sizes[ends[1 - end] as usize..].iter_mut().zip(terms) {
                *size += (entry * x).abs();
            }
        }
    }
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linear::{Hierarchy, Pattern};

    /// Water enters one end of a chain of 200 unit conductances, and may `leak` from the other.
    fn first_head(leak: f64) -> Result<f64, Shortfall> {
        let edges = (0..200).map(|node| [node, node + 1]).collect();
        let hierarchy = Hierarchy::of_aggregates(Pattern::new(201, 1, edges), vec![1.0; 200]);
        let mut matrix = Matrix::zeros(hierarchy.pattern());
        matrix.upper.fill(-1.0);
        matrix.lower.fill(-1.0);
        matrix.diagonal.fill(2.0);
        (matrix.diagonal[0], matrix.diagonal[200]) = (1.0, 1.0 + leak);
        let mut right = [0.0; 201];
        right[0] = 1.0;
        let mut solver = LinearSolver::new(&hierarchy);
        solver.prepare(&matrix, &[]);
        Ok(solver.solve_tightly(&matrix, &right, &[1.0; 201], &mut 0)?[0])
    }

    #[test]
    fn a_system_is_solved_to_rounding_or_refused() {
        assert!((first_head(0.5).unwrap() / 202.0 - 1.0).abs() < 1e-11);
        assert!(first_head(0.0).is_err());
    }
}
