//! The Jacobian of a steady flow, and solves with it or its transpose.

use super::error::SensitivityError;
use crate::discrete::Network;
use crate::linear::{LinearSolver, Matrix, Shortfall};
use crate::solve::isolate;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Forward,
    Transposed,
}

pub(crate) struct System<'a> {
    whole: Matrix<'a>,
    /// With only a diagonal at the held nodes.
    free: Matrix<'a>,
    held: Vec<usize>,
    solver: LinearSolver<'a>,
    /// What the solver is set up for.
    way: Option<Way>,
    pub iterations: usize,
}

impl<'a> System<'a> {
    pub fn new(network: &'a Network, jacobian: Matrix<'a>, held: Vec<usize>) -> Self {
        let mut free = jacobian.clone();
        isolate(network, &held, &mut free);
        // Nodes that the mesh leaves out have no diagonal.
        for &node in held.iter().filter(|&&node| jacobian.diagonal[node] == 0.0) {
            free.diagonal[node] = f64::MIN_POSITIVE;
        }
        Self {
            whole: jacobian,
            free,
            held,
            solver: LinearSolver::new(&network.hierarchy),
            way: None,
            iterations: 0,
        }
    }

    pub fn size(&self) -> usize {
        self.whole.diagonal.len()
    }

    pub(super) fn held(&self) -> &[usize] {
        &self.held
    }

    /// Given `x` at the held nodes, and 0 elsewhere, fills in the rest so that `matrix × x + offset`
    /// is 0 there. Returns that sum at every node.
    pub(super) fn balance(
        &mut self,
        way: Way,
        x: &mut [f64],
        offset: &[f64],
    ) -> Result<Vec<f64>, SensitivityError> {
        let (right, scales) = self.pose(way, x, offset);
        let rest = (self.solver)
            .solve_tightly(&self.free, &right, &scales, &mut self.iterations)
            .map_err(|Shortfall { residual }| SensitivityError::NotConverged { residual })?;
        x.iter_mut().zip(rest).for_each(|(x, rest)| *x += rest);
        Ok(self.sum(x, offset))
    }

    /// A forward solve with `x` 0 at the held nodes, which only cuts the residual by `reduction`.
    /// Returns `x` and the sum.
    pub fn balance_roughly(&mut self, offset: &[f64], reduction: f64) -> [Vec<f64>; 2] {
        let mut x = vec![0.0; offset.len()];
        let (right, scales) = self.pose(Way::Forward, &x, offset);
        self.iterations += (self.solver).solve(&self.free, &right, &scales, reduction, &mut x);
        let sum = self.sum(&x, offset);
        [x, sum]
    }

    /// The same to five digits or more, which as a rule takes half the work of [`Self::balance`].
    pub(super) fn balance_closely(
        &mut self,
        offset: &[f64],
    ) -> Result<[Vec<f64>; 2], SensitivityError> {
        let [mut x, mut sum] = self.balance_roughly(offset, 1e-6);
        let size = |imbalances: &[f64]| {
            let mut rises = Vec::from_iter(
                (imbalances.iter().zip(&self.free.diagonal)).map(|(own, d)| own / d),
            );
            self.held.iter().for_each(|&node| rises[node] = 0.0);
            rises.iter().map(|own| own * own).sum::<f64>().sqrt()
        };
        let is_close = size(&sum) <= 1e-5 * size(offset);
        if !is_close {
            x.fill(0.0);
            sum = self.balance(Way::Forward, &mut x, offset)?;
        }
        Ok([x, sum])
    }

    /// Sets the solver up, and gives the right-hand side and the scales of its rows.
    fn pose(&mut self, way: Way, x: &[f64], offset: &[f64]) -> (Vec<f64>, Vec<f64>) {
        if self.way.replace(way) != Some(way) {
            for matrix in [&mut self.whole, &mut self.free] {
                matrix.set_transposed(way == Way::Transposed);
            }
            self.solver.prepare(&self.free, &self.held);
        }
        let mut right = self.sum(x, offset);
        right.iter_mut().for_each(|value| *value = -*value);
        // A forward residual over its diagonal is an error in head. A transposed one is the weight
        // of a head in the quantity's error as it stands, in dry soil as in wet.
        let mut scales = match way {
            Way::Forward => self.free.diagonal.iter().map(|d| d.abs()).collect(),
            Way::Transposed => vec![1.0; right.len()],
        };
        for &node in &self.held {
            (right[node], scales[node]) = (0.0, 1.0);
        }
        (right, scales)
    }

    fn sum(&self, x: &[f64], offset: &[f64]) -> Vec<f64> {
        let mut sum = self.whole.times(x);
        (sum.iter_mut().zip(offset)).for_each(|(sum, offset)| *sum += offset);
        sum
    }
}
