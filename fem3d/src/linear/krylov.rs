//! The generalised conjugate residual method, which allows the preconditioner to vary.

use super::hierarchy::{Hierarchy, Preconditioner};
use super::matrix::Matrix;
use super::vector::{add_scaled, dot, product, update};

/// Directions kept before a restart.
const MEMORY: usize = 24;
pub(crate) const MOST_ITERATIONS: usize = 4 * MEMORY;
/// A residual that keeps this share of its square would give the same direction again, so the next
/// comes from the last image instead (Jiránek and Rozložník 2010).
const STAGNANT: f64 = 0.8;
/// The preconditioner adapts, once in a solve, if the residual keeps `SLOW` of its square over
/// this many iterations. That costs about as much as they did.
const PATIENCE: usize = 8;
const SLOW: f64 = 1e-3;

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
        let (mut iterations, mut used, mut is_stagnant) = (0, 0, false);
        let (mut last_checked, mut has_adapted) = (f64::INFINITY, false);
        while remaining > goal && iterations < MOST_ITERATIONS {
            if iterations % PATIENCE == 0 && !has_adapted {
                has_adapted = remaining > SLOW * std::mem::replace(&mut last_checked, remaining);
                if has_adapted {
                    self.multigrid.adapt(matrix);
                }
            }
            iterations += 1;
            if self.directions.len() == used {
                self.directions.push(Direction::zeros(x.len()));
            }
            let (earlier, later) = self.directions.split_at_mut(used);
            let new = &mut later[0];
            match earlier.last().filter(|_| is_stagnant) {
                Some(last) => {
                    let size = f64::sqrt(remaining / last.norm_squared);
                    update(unweighted, [&last.image, scales], |_, a, b| size * a * b);
                }
                None => product(unweighted, &self.residual, scales),
            }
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
            let before = std::mem::replace(&mut remaining, dot(&self.residual, &self.residual));
            is_stagnant = remaining > STAGNANT * before;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linear::Pattern;
    use crate::linear::product::find_residual;

    struct Identity;

    impl Preconditioner for Identity {
        fn update(&mut self, _: &Matrix, _: &[usize]) {}

        fn apply(&mut self, matrix: &Matrix, right: &[f64], x: &mut [f64], residual: &mut [f64]) {
            x.copy_from_slice(right);
            find_residual(matrix, right, x, residual);
        }
    }

    /// The matrix turns a vector through a right angle, so no step along the residual shortens it.
    #[test]
    fn a_step_that_gains_nothing_does_not_end_the_solve() {
        let hierarchy = Hierarchy::of_aggregates(Pattern::new(2, 1, vec![[0, 1]]), vec![1.0]);
        let mut matrix = Matrix::zeros(hierarchy.pattern());
        (matrix.upper[0], matrix.lower[0]) = (1.0, -1.0);
        let mut solver = LinearSolver::new(&hierarchy);
        solver.multigrid = Box::new(Identity);
        let mut x = [0.0; 2];
        let iterations = solver.solve(&matrix, &[3.0, 4.0], &[1.0; 2], 1e-9, &mut x);
        assert_eq!((iterations, x), (2, [-4.0, 3.0]));
    }
}
