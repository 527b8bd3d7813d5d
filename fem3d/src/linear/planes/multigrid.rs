//! One cycle: solve the even planes, correct the odd ones by cyclic reduction, and solve both again.

use std::array::from_fn;

use rayon::prelude::*;

use super::changes::Changes;
use super::grid::{Grid, read, reduce};
use super::removal::Soils;
use super::sheaf::Sheaf;
use super::stack::Stack;
use crate::blocks::by_rows;
use crate::linear::Matrix;
use crate::linear::hierarchy::Preconditioner;
use crate::linear::product::find_residual;
use crate::linear::vector::update;

/// Rows that have changed little keep their factors, until solves have taken this many cycles beyond
/// the usual. Factorising every row costs about as much.
const MOST_EXTRA_CYCLES: usize = 6;
const USUAL_CYCLES: usize = 3;

/// A vector's empty lanes cost as much as its full ones, so few planes get short vectors.
pub(in crate::linear) fn preconditioner(
    stack: &Stack,
    soils: Soils,
) -> Box<dyn Preconditioner + '_> {
    match stack.pattern.planes {
        ..=8 => Box::new(Multigrid::<4, 4, 2>::new(stack, soils)),
        9..=16 => Box::new(Multigrid::<8, 8, 2>::new(stack, soils)),
        17..=24 => Box::new(Multigrid::<12, 8, 4>::new(stack, soils)),
        _ => Box::new(Multigrid::<16, 8, 4>::new(stack, soils)),
    }
}

/// It takes `N` planes to a vector, and on the coarse grids `COARSE` that are `GAP` apart.
#[derive(Debug)]
struct Multigrid<'a, const N: usize, const COARSE: usize, const GAP: usize> {
    stack: &'a Stack,
    soils: Soils,
    grid: Grid,
    changes: Changes,
    /// The cycles since the last update, and those beyond the usual since every row was factorised.
    cycles: usize,
    extra_cycles: usize,
    even: Sheaf<'a, N, 2>,
    odd: Sheaf<'a, N, 2>,
    /// The odd planes again, each as it is on the coarsest grid that has it. With a gap of 4, the
    /// first coarse grid's are apart from the rest, and a solve takes only one of the two.
    coarse: Vec<Sheaf<'a, COARSE, GAP>>,
    /// Out of the even planes, and out of the odd ones.
    fine_couplings: [Couplings; 2],
    /// Out of each coarse plane, and into it.
    coarse_couplings: [Couplings; 2],
    /// These hold `stride` planes of one parity for each row.
    rights: [Vec<f32>; 2],
    solutions: [Vec<f32>; 2],
    coarse_right: Vec<f32>,
    scratch: Vec<f32>,
}

/// The slopes between planes and their neighbours: the one before, then the one after.
#[derive(Debug)]
struct Couplings([Vec<f32>; 2]);

impl<'a, const N: usize, const COARSE: usize, const GAP: usize> Multigrid<'a, N, COARSE, GAP> {
    fn new(stack: &'a Stack, soils: Soils) -> Self {
        let zeros = || vec![0.0; Self::stride(stack) * stack.elimination.rows()];
        let couplings = || from_fn(|_| Couplings([zeros(), zeros()]));
        Self {
            stack,
            soils,
            grid: Grid::new(stack),
            changes: Changes::default(),
            cycles: 0,
            extra_cycles: 0,
            even: Sheaf::new(stack, 0),
            odd: Sheaf::new(stack, 1),
            coarse: (1..GAP)
                .step_by(2)
                .map(|first| Sheaf::new(stack, first))
                .collect(),
            fine_couplings: couplings(),
            coarse_couplings: couplings(),
            rights: [zeros(), zeros()],
            solutions: [zeros(), zeros()],
            coarse_right: zeros(),
            scratch: zeros(),
        }
    }

    /// The lanes that hold the even planes, or the odd ones.
    fn stride(stack: &Stack) -> usize {
        stack
            .pattern
            .planes
            .div_ceil(2)
            .next_multiple_of(N.next_power_of_two())
    }

    /// Transposed, what flowed out of a plane flows into it.
    fn cycle(&mut self, is_transposed: bool) {
        (self.even.is_transposed, self.odd.is_transposed) = (is_transposed, is_transposed);
        for sheaf in &mut self.coarse {
            sheaf.is_transposed = is_transposed;
        }
        self.cycles += 1;
        let ([even_right, odd_right], [even, odd]) = (&self.rights, &mut self.solutions);
        let (coarse_right, scratch) = (&mut self.coarse_right, &mut self.scratch);
        let [outward, inward] =
            [is_transposed, !is_transposed].map(|way| &self.coarse_couplings[usize::from(way)]);
        let drive = |parity: usize, x: &[f32], right: &[f32], sums: &mut [f32]| {
            copy(sums, right);
            if is_transposed {
                self.fine_couplings[1 - parity].gather(x, [parity, 1 - parity], sums);
            } else {
                self.fine_couplings[parity].spread(x, [1 - parity, parity], sums);
            }
        };
        let every = |_| true;
        self.even.solve(even_right, every, even);
        drive(0, even, odd_right, coarse_right);

        // Odd plane k, counting from 1, is removed at the depth of its lowest set bit.
        let mut solve_coarse = |depth: u32, right: &[f32], x: &mut [f32]| {
            let is_removed = |plane: usize| plane.div_ceil(2).trailing_zeros() == depth;
            self.coarse[usize::from(GAP > 2 && depth > 0)].solve(right, is_removed, x);
        };
        let deepest = (self.stack.pattern.planes / 2).ilog2();
        for depth in 0..deepest {
            solve_coarse(depth, coarse_right, odd);
            outward.spread(odd, [1 << depth; 2], coarse_right);
        }
        solve_coarse(deepest, coarse_right, odd);
        for depth in (0..deepest).rev() {
            copy(scratch, coarse_right);
            inward.gather(odd, [1 << depth; 2], scratch);
            solve_coarse(depth, scratch, even);
            update(odd, [even, even], |sum, part, _| sum + part);
        }

        drive(1, odd, even_right, scratch);
        self.even.solve(scratch, every, even);
        drive(0, even, odd_right, scratch);
        self.odd.solve(scratch, every, odd);
    }
}

impl<const N: usize, const COARSE: usize, const GAP: usize> Preconditioner
    for Multigrid<'_, N, COARSE, GAP>
{
    fn update(&mut self, matrix: &Matrix, held: &[usize]) {
        let (stack, grid, changes) = (self.stack, &mut self.grid, &mut self.changes);
        self.extra_cycles += std::mem::take(&mut self.cycles).saturating_sub(USUAL_CYCLES);
        if grid.rescale(matrix) || self.extra_cycles >= MOST_EXTRA_CYCLES {
            changes.mark_all(stack, matrix, held);
            self.extra_cycles = 0;
        } else {
            changes.mark(stack, matrix, held);
        }
        let stale = &changes.is_stale[..];
        if !stale.contains(&true) {
            return;
        }
        read(grid, stack, matrix, stale);
        rayon::join(
            || self.even.factorise(grid, stale),
            || self.odd.factorise(grid, stale),
        );
        for (parity, couplings) in self.fine_couplings.iter_mut().enumerate() {
            couplings.read::<N>(grid, [&grid.back, &grid.ahead], stale, parity);
        }
        reduce(grid, &stack.removals, stale, self.soils);
        (self.coarse.par_iter_mut()).for_each(|sheaf| sheaf.factorise(grid, stale));
        let [outward, inward] = &mut self.coarse_couplings;
        outward.read::<N>(grid, [&grid.back, &grid.ahead], stale, 1);
        inward.read::<N>(grid, [&grid.from_back, &grid.from_ahead], stale, 1);
    }

    fn apply(&mut self, matrix: &Matrix, right: &[f64], x: &mut [f64], residual: &mut [f64]) {
        let (planes, stride, scale) = (
            self.stack.pattern.planes,
            Self::stride(self.stack),
            self.grid.scale,
        );
        let elimination = &self.stack.elimination;
        for (parity, half) in self.rights.iter_mut().enumerate() {
            by_rows(half, stride).for_each(|(row, half)| {
                let right = &right[elimination.point_of[row] as usize * planes..][..planes];
                for (half, right) in half.iter_mut().zip(right[parity..].iter().step_by(2)) {
                    *half = (scale * right) as f32;
                }
            });
        }
        self.cycle(matrix.is_transposed);
        by_rows(x, planes).for_each(|(point, x)| {
            let start = elimination.row_of[point] as usize * stride;
            for (parity, half) in self.solutions.iter().enumerate() {
                for (half, x) in half[start..].iter().zip(x[parity..].iter_mut().step_by(2)) {
                    *x = f64::from(*half);
                }
            }
        });
        find_residual(matrix, right, x, residual);
    }
}

impl Couplings {
    fn read<const N: usize>(
        &mut self,
        grid: &Grid,
        sources: [&[f32]; 2],
        is_stale: &[bool],
        parity: usize,
    ) {
        for (target, source) in self.0.iter_mut().zip(sources) {
            let stride = target.len() / is_stale.len();
            let rows = target.chunks_mut(stride).enumerate();
            for (row, target) in rows.filter(|&(row, _)| is_stale[row]) {
                for (first, target) in (parity..).step_by(2 * N).zip(target.as_chunks_mut().0) {
                    *target = grid.spaced::<N, 2>(first).of(source, row).0;
                }
            }
        }
    }

    /// Adds what the removed planes' heads `x` drive into their neighbours, which lie `back` and
    /// `ahead` lanes away. Nothing crosses the end of a row, so the rows are taken as one.
    fn spread(&self, x: &[f32], [back, ahead]: [usize; 2], sums: &mut [f32]) {
        add_products(sums, &self.0[0][back..], &x[back..]);
        add_products(&mut sums[ahead..], &self.0[1], x);
    }

    /// Adds what the neighbours' heads `x` drive into the removed planes.
    fn gather(&self, x: &[f32], [back, ahead]: [usize; 2], sums: &mut [f32]) {
        add_products(&mut sums[back..], &self.0[0][back..], x);
        add_products(sums, &self.0[1], &x[ahead..]);
    }
}

fn add_products(sums: &mut [f32], a: &[f32], b: &[f32]) {
    update(sums, [a, b], |sum, a, b| sum + a * b);
}

fn copy(target: &mut [f32], source: &[f32]) {
    update(target, [source, source], |_, source, _| source);
}
