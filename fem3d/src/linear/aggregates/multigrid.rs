//! One cycle: smooth, correct on a coarser grid, and smooth again.

use std::borrow::Cow;

use nalgebra::{DMatrix, DVectorViewMut, Dyn, LU};
use rayon::prelude::*;

use super::coarsening::{Coarsening, Transfer, WITHIN, coarser_grids};
use super::smoother::Smoother;
use crate::linear::hierarchy::Preconditioner;
use crate::linear::matrix::{Matrix, Pattern};
use crate::linear::vector::{add_scaled, dot, update};

#[derive(Debug)]
pub(crate) struct Multigrid<'a> {
    levels: Vec<Level<'a>>,
    coarsest: Coarsest,
}

/// What improves a solution on one grid: its smoother, and the next grid down.
#[derive(Debug)]
struct Level<'a> {
    smoother: Smoother,
    transfer: Cow<'a, Transfer>,
    /// Nodes whose value is given, which coarse grids must leave alone.
    held: Vec<usize>,
    change: Vec<f64>,
    coarse: Matrix<'a>,
    coarse_right: Vec<f64>,
    /// Two solutions on the coarse grid, and their residuals.
    trials: [Vec<f64>; 4],
}

/// An LU factorisation of the matrix with its rows scaled to a unit diagonal.
#[derive(Debug)]
struct Coarsest(LU<f64, Dyn, Dyn>);

impl<'a> Multigrid<'a> {
    pub fn new(coarsening: &'a Coarsening) -> Self {
        let borrowed =
            |(grid, transfer): &'a (_, _)| (Cow::Borrowed(grid), Cow::Borrowed(transfer));
        let grids = coarsening.coarser.iter().map(borrowed);
        Self {
            levels: levels(Smoother::new(coarsening.finest()), grids),
            coarsest: Coarsest(DMatrix::zeros(0, 0).lu()),
        }
    }
}

fn levels<'a>(
    finest: Smoother,
    grids: impl Iterator<Item = (Cow<'a, Pattern>, Cow<'a, Transfer>)>,
) -> Vec<Level<'a>> {
    let mut smoother = finest;
    let level = |(coarse, transfer): (Cow<'a, Pattern>, Cow<'a, Transfer>)| Level {
        smoother: std::mem::replace(&mut smoother, Smoother::new(&coarse)),
        held: Vec::new(),
        change: vec![0.0; transfer.aggregate_of.len()],
        transfer,
        coarse_right: vec![0.0; coarse.size],
        trials: std::array::from_fn(|_| vec![0.0; coarse.size]),
        coarse: Matrix::zeros_on(coarse),
    };
    grids.map(level).collect()
}

impl Preconditioner for Multigrid<'_> {
    fn update(&mut self, matrix: &Matrix, held: &[usize]) {
        if let Some(finest) = self.levels.first_mut() {
            held.clone_into(&mut finest.held);
        }
        self.coarsest = prepare(&mut self.levels, matrix);
    }

    /// Finds aggregates that follow the matrix as it is. Sand that has dried parts the silt on its
    /// two sides, which it joined when saturated.
    fn adapt(&mut self, matrix: &Matrix) {
        let Some(finest) = self.levels.drain(..).next() else {
            return;
        };
        let entries = matrix.upper.iter().zip(&matrix.lower);
        let weaker = entries.map(|(upper, lower)| -upper.max(*lower));
        let grids = coarser_grids(&matrix.pattern, weaker.collect()).into_iter();
        let owned = grids.map(|(grid, transfer)| (Cow::Owned(grid), Cow::Owned(transfer)));
        self.levels = levels(finest.smoother, owned);
        self.update(matrix, &finest.held);
    }

    fn apply(&mut self, matrix: &Matrix, right: &[f64], x: &mut [f64], residual: &mut [f64]) {
        cycle(&mut self.levels, &self.coarsest, matrix, right, x, residual);
    }
}

/// Factorises each grid's smoother while the next grid is summed.
fn prepare(levels: &mut [Level], matrix: &Matrix) -> Coarsest {
    let Some((level, coarser)) = levels.split_first_mut() else {
        return Coarsest::new(matrix);
    };
    let mut own = || level.smoother.factorise(matrix);
    let mut rest = || {
        level.change.copy_from_slice(&matrix.diagonal);
        level.held.iter().for_each(|&node| level.change[node] = 0.0);
        (level.transfer).coarsen(matrix, &level.change, &mut level.coarse);
        prepare(coarser, &level.coarse)
    };
    if matrix.pattern.blocks.list.len() > 1 {
        return rayon::join(rest, own).0;
    }
    own();
    rest()
}

impl Level<'_> {
    /// Solves the coarse grid into the first of `trials`, by the best combination of two cycles (the
    /// K-cycle of Notay and Vassilevski 2008). That makes up for the stiffness of piecewise constant
    /// corrections. With few grids left, one cycle does as well.
    fn solve_coarse(&mut self, coarser: &mut [Level], coarsest: &Coarsest) {
        let (matrix, right) = (&self.coarse, &mut self.coarse_right);
        let [first, first_residual, second, second_residual] = &mut self.trials;
        if coarser.is_empty() {
            return coarsest.solve(matrix, right, first);
        }
        // Far from 1, a best step says only that the matrix is far from symmetric.
        let trusted = |step: f64| (0.2..5.0).contains(&step).then_some(step);
        cycle(coarser, coarsest, matrix, right, first, first_residual);
        let pull = dot(first, right);
        let energy = pull - dot(first, first_residual);
        let Some(step) = trusted(pull / energy) else {
            return;
        };
        if coarser.len() < 3 {
            return update(first, [right, right], |x, _, _| step * x);
        }
        let first_image = first_residual;
        update(first_image, [right, right], |residual, right, _| {
            right - residual
        });
        add_scaled(right, -step, first_image);
        cycle(coarser, coarsest, matrix, right, second, second_residual);
        let (pull, overlap) = (dot(second, right), -dot(first, second_residual) / energy);
        let energy = pull - dot(second, second_residual) - overlap * dot(second, first_image);
        let steps =
            trusted(pull / energy).map_or([step, 1.0], |next| [step - next * overlap, next]);
        update(first, [second, second], |first, second, _| {
            steps[0] * first + steps[1] * second
        });
    }
}

impl Transfer {
    /// Sums the rows and columns of each aggregate, with `diagonal` in place of the matrix's own.
    fn coarsen(&self, fine: &Matrix, diagonal: &[f64], coarse: &mut Matrix) {
        self.restrict(diagonal, &mut coarse.diagonal);
        coarse.upper.fill(0.0);
        coarse.lower.fill(0.0);
        let values = fine.upper.iter().zip(&fine.lower);
        for ((ends, &target), (&upper, &lower)) in
            fine.pattern.edges.iter().zip(&self.edge_of).zip(values)
        {
            let [a, b] = ends.map(|node| self.aggregate_of[node as usize]);
            if target == WITHIN {
                coarse.diagonal[a as usize] += upper + lower;
            } else {
                coarse.upper[target as usize] += if a < b { upper } else { lower };
                coarse.lower[target as usize] += if a < b { lower } else { upper };
            }
        }
        // An aggregate of held nodes has an empty row, and adds nothing to the next grid.
        for diagonal in coarse
            .diagonal
            .iter_mut()
            .filter(|diagonal| **diagonal == 0.0)
        {
            *diagonal = 1e-100;
        }
    }

    fn restrict(&self, fine: &[f64], coarse: &mut [f64]) {
        coarse.fill(0.0);
        for (&aggregate, value) in self.aggregate_of.iter().zip(fine) {
            coarse[aggregate as usize] += value;
        }
    }
}

fn cycle(
    levels: &mut [Level],
    coarsest: &Coarsest,
    matrix: &Matrix,
    right: &[f64],
    x: &mut [f64],
    residual: &mut [f64],
) {
    let Some((level, coarser)) = levels.split_first_mut() else {
        coarsest.solve(matrix, right, x);
        // That solve is exact.
        return residual.fill(0.0);
    };
    update(residual, [right, right], |_, right, _| right);
    level.smoother.smooth(matrix, residual, x);

    level.transfer.restrict(residual, &mut level.coarse_right);
    level.solve_coarse(coarser, coarsest);
    let (length, correction) = (matrix.pattern.blocks.length, &level.trials[0]);
    x.par_chunks_mut(length)
        .zip(level.transfer.aggregate_of.par_chunks(length))
        .for_each(|(x, aggregates)| {
            for (x, &aggregate) in x.iter_mut().zip(aggregates) {
                *x += correction[aggregate as usize];
            }
        });
    level.held.iter().for_each(|&node| x[node] = 0.0);

    level.smoother.residual(matrix, right, x, residual);
    level.smoother.smooth(matrix, residual, &mut level.change);
    add_scaled(x, 1.0, &level.change);
}

impl Coarsest {
    fn new(matrix: &Matrix) -> Self {
        let mut dense = DMatrix::identity(matrix.pattern.size, matrix.pattern.size);
        for (edge, ends) in matrix.pattern.edges.iter().enumerate() {
            let [a, b] = ends.map(|node| node as usize);
            dense[(a, b)] = matrix.upper[edge] / matrix.diagonal[a];
            dense[(b, a)] = matrix.lower[edge] / matrix.diagonal[b];
        }
        Self(dense.lu())
    }

    fn solve(&self, matrix: &Matrix, right: &[f64], x: &mut [f64]) {
        update(x, [right, &matrix.diagonal], |_, right, diagonal| {
            right / diagonal
        });
        if !self
            .0
            .solve_mut(&mut DVectorViewMut::from_slice(x, matrix.pattern.size))
        {
            x.fill(0.0);
        }
    }
}
