//! Evenly spaced planes, which are factorised and solved side by side.

use multiversion::multiversion;
use rayon::prelude::*;

use super::factors::{Factors, factorise, solve};
use super::grid::Grid;
use super::stack::Stack;

/// The factors of every `GAP`th plane, `N` to a vector. `GAP` is 2 or 4.
#[derive(Debug)]
pub(super) struct Sheaf<'a, const N: usize, const GAP: usize> {
    stack: &'a Stack,
    groups: Vec<Factors<N>>,
    pub is_transposed: bool,
}

impl<'a, const N: usize, const GAP: usize> Sheaf<'a, N, GAP> {
    pub fn new(stack: &'a Stack, first_plane: usize) -> Self {
        let firsts = (first_plane..stack.pattern.planes).step_by(GAP * N);
        let groups = firsts.map(|first| Factors::new(&stack.elimination, first));
        Self {
            stack,
            groups: groups.collect(),
            is_transposed: false,
        }
    }

    pub fn factorise(&mut self, grid: &Grid, is_stale: &[bool]) {
        let elimination = &self.stack.elimination;
        self.groups
            .par_iter_mut()
            .for_each(|factors| factorise::<N, GAP>(factors, elimination, grid, is_stale));
    }

    /// Solves the planes that are `chosen`, and sets the rest to 0. Each row of `right` and of `x`
    /// holds all the planes of their parity.
    pub fn solve(&mut self, right: &[f32], chosen: impl Fn(usize) -> bool, x: &mut [f32]) {
        let elimination = &self.stack.elimination;
        let stride = right.len() / elimination.rows();
        self.groups.par_iter_mut().for_each(|factors| {
            let right = &right[factors.first_plane / 2..];
            solve::<N, GAP>(factors, elimination, right, stride, self.is_transposed);
        });
        if GAP > 2 {
            x.fill(0.0);
        }
        for factors in &self.groups {
            let is_chosen = std::array::from_fn(|lane| chosen(factors.first_plane + GAP * lane));
            write_out::<N, GAP>(factors, is_chosen, stride, x);
        }
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn write_out<const N: usize, const GAP: usize>(
    factors: &Factors<N>,
    is_chosen: [bool; N],
    stride: usize,
    x: &mut [f32],
) {
    for (row, solved) in x.chunks_exact_mut(stride).zip(&factors.x) {
        let row = &mut row[factors.first_plane / 2..][..=GAP / 2 * (N - 1)];
        for lane in 0..N {
            row[GAP / 2 * lane] = if is_chosen[lane] { solved.0[lane] } else { 0.0 };
        }
    }
}
