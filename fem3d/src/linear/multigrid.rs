//! One multigrid cycle: an approximate inverse whose quality does not fall with the mesh's size.

use nalgebra::{DMatrix, DVectorViewMut, Dyn, LU};

use super::coarsening::{Coarsening, Transfer, WITHIN};
use super::matrix::{Matrix, Smoother};
use super::vector::{add_scaled, dot};

#[derive(Debug)]
pub(super) struct Multigrid<'a> {
    levels: Vec<Level<'a>>,
    coarsest: Coarsest,
}

/// What improves a solution on one grid: its smoother, and the next grid down.
#[derive(Debug)]
struct Level<'a> {
    smoother: Smoother,
    transfer: &'a Transfer,
    /// 0 for nodes whose value is given, which coarse grids must leave alone; otherwise 1.
    freedom: Vec<f64>,
    scratch: [Vec<f64>; 3],
    coarse: Matrix<'a>,
    coarse_scratch: [Vec<f64>; 6],
}

/// An LU factorisation of the matrix with its rows scaled to a unit diagonal.
#[derive(Debug)]
struct Coarsest(LU<f64, Dyn, Dyn>);

impl<'a> Multigrid<'a> {
    pub fn new(coarsening: &'a Coarsening) -> Self {
        let pairs = coarsening.grids.windows(2).zip(&coarsening.transfers);
        let levels = pairs.map(|(grids, transfer)| {
            let (fine, coarse) = (&grids[0], &grids[1]);
            Level {
                smoother: Smoother::new(fine.size, fine.edges.len()),
                transfer,
                freedom: vec![1.0; fine.size],
                scratch: std::array::from_fn(|_| vec![0.0; fine.size]),
                coarse: Matrix::zeros(coarse.size, &coarse.edges),
                coarse_scratch: std::array::from_fn(|_| vec![0.0; coarse.size]),
            }
        });
        Self {
            levels: levels.collect(),
            coarsest: Coarsest(DMatrix::zeros(0, 0).lu()),
        }
    }

    /// Takes the values of `matrix`, in which the rows that `is_held` have only a diagonal.
    pub fn update(&mut self, matrix: &Matrix, is_held: &[bool]) {
        if let Some(finest) = self.levels.first_mut() {
            for (freedom, &held) in finest.freedom.iter_mut().zip(is_held) {
                *freedom = if held { 0.0 } else { 1.0 };
            }
        }
        let mut matrix = matrix;
        for level in &mut self.levels {
            level.smoother.factorise(matrix);
            level.coarsen(matrix);
            matrix = &level.coarse;
        }
        self.coarsest = Coarsest::new(matrix);
    }

    /// Sets `x` near the solution for `right`, and `image = matrix × x`.
    pub fn apply(&mut self, matrix: &Matrix, right: &[f64], x: &mut [f64], image: &mut [f64]) {
        cycle(&mut self.levels, &self.coarsest, matrix, right, x, image);
    }
}

impl Level<'_> {
    /// Sums the rows and columns of each aggregate.
    fn coarsen(&mut self, fine: &Matrix) {
        let (coarse, aggregate_of) = (&mut self.coarse, &self.transfer.aggregate_of);
        coarse.clear();
        for ((&aggregate, diagonal), freedom) in
            aggregate_of.iter().zip(&fine.diagonal).zip(&self.freedom)
        {
            coarse.diagonal[aggregate as usize] += diagonal * freedom;
        }
        for (edge, (ends, &target)) in fine.edges.iter().zip(&self.transfer.edge_of).enumerate() {
            let [a, b] = ends.map(|node| aggregate_of[node as usize]);
            let (upper, lower) = (fine.upper[edge], fine.lower[edge]);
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
}

fn cycle(
    levels: &mut [Level],
    coarsest: &Coarsest,
    matrix: &Matrix,
    right: &[f64],
    x: &mut [f64],
    image: &mut [f64],
) {
    let Some((level, coarser)) = levels.split_first_mut() else {
        coarsest.solve(matrix, right, x);
        return matrix.multiply(x, image);
    };
    let aggregate_of = &level.transfer.aggregate_of;
    let [residual, change, change_image] = &mut level.scratch;
    let [coarse_right, coarse_x, coarse_scratch @ ..] = &mut level.coarse_scratch;

    let mode = crate::knob(4, 1.0);
    if mode > 0.5 {
        level.smoother.solve(matrix, right, x, image);
    } else {
        x.fill(0.0);
        image.fill(0.0);
    }
    coarse_right.fill(0.0);
    for (&aggregate, (right, image)) in aggregate_of.iter().zip(right.iter().zip(image.iter())) {
        coarse_right[aggregate as usize] += right - image;
    }
    accelerated_cycle(
        coarser,
        coarsest,
        &level.coarse,
        coarse_right,
        coarse_x,
        coarse_scratch,
    );
    for (x, (&aggregate, freedom)) in x.iter_mut().zip(aggregate_of.iter().zip(&level.freedom)) {
        *x += freedom * coarse_x[aggregate as usize];
    }
    matrix.multiply(x, image);
    for (residual, (right, image)) in residual.iter_mut().zip(right.iter().zip(image.iter())) {
        *residual = right - image;
    }
    level.smoother.solve(matrix, residual, change, change_image);
    add_scaled(x, 1.0, change);
    add_scaled(image, 1.0, change_image);
}

/// The best combination of two cycles (the K-cycle of Notay and Vassilevski 2008). It makes up
/// for the stiffness of piecewise constant corrections. `right` is used up.
fn accelerated_cycle(
    levels: &mut [Level],
    coarsest: &Coarsest,
    matrix: &Matrix,
    right: &mut [f64],
    x: &mut [f64],
    [first, first_image, second, second_image]: &mut [Vec<f64>; 4],
) {
    if levels.is_empty() {
        return coarsest.solve(matrix, right, x);
    }
    cycle(levels, coarsest, matrix, right, first, first_image);
    x.fill(0.0);
    let energy = dot(first, first_image);
    let step = dot(first, right) / energy;
    if !(energy > 0.0 && (0.2..5.0).contains(&step)) {
        return x.copy_from_slice(first);
    }
    add_scaled(x, step, first);
    if (levels.len() as f64) < crate::knob(5, 0.0) {
        return;
    }
    add_scaled(right, -step, first_image);
    cycle(levels, coarsest, matrix, right, second, second_image);
    let overlap = dot(first, second_image) / energy;
    let second_energy = dot(second, second_image) - overlap * dot(second, first_image);
    let second_step = dot(second, right) / second_energy;
    if second_energy > 0.0 && (0.2..5.0).contains(&second_step) {
        add_scaled(x, second_step, second);
        add_scaled(x, -second_step * overlap, first);
    } else {
        add_scaled(x, 1.0, second);
    }
}

impl Coarsest {
    fn new(matrix: &Matrix) -> Self {
        let size = matrix.diagonal.len();
        let mut dense = DMatrix::identity(size, size);
        for (edge, ends) in matrix.edges.iter().enumerate() {
            let [a, b] = ends.map(|node| node as usize);
            dense[(a, b)] = matrix.upper[edge] / matrix.diagonal[a];
            dense[(b, a)] = matrix.lower[edge] / matrix.diagonal[b];
        }
        Self(dense.lu())
    }

    fn solve(&self, matrix: &Matrix, right: &[f64], x: &mut [f64]) {
        for (x, (right, diagonal)) in x.iter_mut().zip(right.iter().zip(&matrix.diagonal)) {
            *x = right / diagonal;
        }
        let size = x.len();
        if !self.0.solve_mut(&mut DVectorViewMut::from_slice(x, size)) {
            x.fill(0.0);
        }
    }
}
