//! The generalised conjugate residual method, which allows the preconditioner to vary.

use super::hierarchy::{Hierarchy, Preconditioner};
use super::matrix::Matrix;
use super::vector::{add_scaled, dot, product, update};

/// Directions kept before a restart.
const MEMORY: usize = 24;
pub(crate) const MOST_ITERATIONS: usize = 4 * MEMORY;

/// Holds all the memory that solves with one sparsity pattern need.
pub(crate) struct LinearSolver<'a> {
    multigrid: Box<dyn Preconditioner + 'a>,
    directions: Vec<Direction>,
    /// Weighted.
    residual: Vec<f64>,
    scratch: [Vec<f64>; 2],
}

#[derive(Debug)]
struct Direction {
    x: Vec<f64>,
    /// The weighted product of the matrix and `x`, less its `overlaps` with earlier images.
    image: Vec<f64>,
    overlaps: [f64; MEMORY],
    norm_squared: f64,
    step: f64,
}

impl<'a> LinearSolver<'a> {
    pub fn new(hierarchy: &'a Hierarchy) -> Self {
        let size = hierarchy.pattern().size;
        Self {
            multigrid: hierarchy.preconditioner(),
            directions: Vec::new(),
            residual: vec![0.0; size],
            scratch: [vec![0.0; size], vec![0.0; size]],
        }
    }

    /// Sets up the preconditioner for `matrix`, in which the `held` rows have only a diagonal.
    pub fn prepare(&mut self, matrix: &Matrix, held: &[usize]) {
        self.multigrid.update(matrix, held);
    }

    /// Finds an `x` that cuts the norm of the residual, with row `i` divided by `scales[i]`, by
    /// the factor `reduction`, or as far as it can. Held rows must have no right-hand side.
    /// Returns the number of iterations.
    pub fn solve(
        &mut self,
        matrix: &Matrix,
        right: &[f64],
        scales: &[f64],
        reduction: f64,
        x: &mut [f64],
    ) -> usize {
        let [weights, unweighted] = &mut self.scratch;
        update(weights, [scales, scales], |_, scale, _| 1.0 / scale);
        product(&mut self.residual, right, weights);
        x.fill(0.0);
        let mut remaining = dot(&self.residual, &self.residual);
        let goal = reduction * reduction * remaining;
        let (mut iterations, mut used) = (0, 0);
        while remaining > goal && iterations < MOST_ITERATIONS {
            iterations += 1;
            if self.directions.len() == used {
                self.directions.push(Direction::zeros(x.len()));
            }
            let (earlier, later) = self.directions.split_at_mut(used);
            let new = &mut later[0];
            product(unweighted, &self.residual, scales);
            self.multigrid
                .apply(matrix, unweighted, &mut new.x, &mut new.image);
            update(
                &mut new.image,
                [unweighted, weights],
                |left, right, weight| (right - left) * weight,
            );
            for (old, overlap) in earlier.iter().zip(&mut new.overlaps) {
                *overlap = dot(&old.image, &new.image) / old.norm_squared;
                add_scaled(&mut new.image, -*overlap, &old.image);
            }
            new.norm_squared = dot(&new.image, &new.image);
            new.step = dot(&new.image, &self.residual) / new.norm_squared;
            if !new.step.is_finite() {
                break;
            }
            add_scaled(&mut self.residual, -new.step, &new.image);
            remaining = dot(&self.residual, &self.residual);
            used += 1;
            if used == MEMORY {
                combine(&mut self.directions[..std::mem::take(&mut used)], x);
            }
        }
        combine(&mut self.directions[..used], x);
        iterations
    }
}

impl Direction {
    fn zeros(size: usize) -> Self {
        Self {
            x: vec![0.0; size],
            image: vec![0.0; size],
            overlaps: [0.0; MEMORY],
            norm_squared: 0.0,
            step: 0.0,
        }
    }
}

/// Adds the steps to `x`. Only the images were made orthogonal, so this undoes their overlaps.
fn combine(mut directions: &mut [Direction], x: &mut [f64]) {
    while let Some((last, earlier)) = directions.split_last_mut() {
        add_scaled(x, last.step, &last.x);
        for (direction, overlap) in earlier.iter_mut().zip(last.overlaps) {
            direction.step -= overlap * last.step;
        }
        directions = earlier;
    }
}
