//! One cycle: solve the even planes, correct the odd ones by cyclic reduction, and solve both again.

use std::array::from_fn;

use rayon::prelude::*;

use super::factors::{Factors, factorise, solve};
use super::grid::{Grid, read, reduce};
use super::removal::Soils;
use super::stack::Stack;
use super::{LANES, Lanes};
use crate::blocks::by_rows;
use crate::linear::Matrix;
use crate::linear::hierarchy::Preconditioner;
use crate::linear::product::find_residual;
use crate::linear::vector::update;

#[derive(Debug)]
pub(crate) struct Multigrid<'a> {
    stack: &'a Stack,
    soils: Soils,
    grid: Grid,
    /// The diagonal and held rows that were factorised, and the cycles since.
    diagonal: Vec<f64>,
    held: Vec<usize>,
    cycles: usize,
    even: Planes<'a>,
    odd: Planes<'a>,
    /// The odd planes again, each as it is on the coarsest grid that has it.
    coarse: Planes<'a>,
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

/// The factors of every second plane.
#[derive(Debug)]
struct Planes<'a> {
    stack: &'a Stack,
    groups: Vec<Factors>,
    is_transposed: bool,
}

/// The slopes between planes and their neighbours: the one before, then the one after.
#[derive(Debug)]
struct Couplings([Vec<f32>; 2]);

impl<'a> Multigrid<'a> {
    pub fn new(stack: &'a Stack, soils: Soils) -> Self {
        let zeros = || vec![0.0; stack.stride() * stack.elimination.rows()];
        let couplings = || from_fn(|_| Couplings([zeros(), zeros()]));
        Self {
            stack,
            soils,
            grid: Grid::new(stack),
            diagonal: Vec::new(),
            held: Vec::new(),
            cycles: usize::MAX,
            even: Planes::new(stack, 0),
            odd: Planes::new(stack, 1),
            coarse: Planes::new(stack, 1),
            fine_couplings: couplings(),
            coarse_couplings: couplings(),
            rights: [zeros(), zeros()],
            solutions: [zeros(), zeros()],
            coarse_right: zeros(),
            scratch: zeros(),
        }
    }

    /// Factorising costs several cycles, so Newton's last steps, which change little, go without.
    fn still_fits(&self, matrix: &Matrix, held: &[usize]) -> bool {
        let is_near = |(old, new): (&f64, &f64)| (old - new).abs() <= 0.2 * old.max(*new);
        self.cycles < 12
            && self.held == held
            && self.diagonal.iter().zip(&matrix.diagonal).all(is_near)
    }

    /// Transposed, what flowed out of a plane flows into it.
    fn cycle(&mut self, is_transposed: bool) {
        for planes in [&mut self.even, &mut self.odd, &mut self.coarse] {
            planes.is_transposed = is_transposed;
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
        let at = |depth: u32| move |lane: usize| (lane + 1).trailing_zeros() == depth;
        let deepest = (self.stack.pattern.planes / 2).ilog2();
        for depth in 0..deepest {
            self.coarse.solve(coarse_right, at(depth), odd);
            outward.spread(odd, [1 << depth; 2], coarse_right);
        }
        odd.fill(0.0);
        self.coarse.solve(coarse_right, at(deepest), odd);
        for depth in (0..deepest).rev() {
            copy(scratch, coarse_right);
            inward.gather(odd, [1 << depth; 2], scratch);
            self.coarse.solve(scratch, at(depth), even);
            update(odd, [even, even], |sum, part, _| sum + part);
        }

        drive(1, odd, even_right, scratch);
        self.even.solve(scratch, every, even);
        drive(0, even, odd_right, scratch);
        self.odd.solve(scratch, every, odd);
    }
}

impl Preconditioner for Multigrid<'_> {
    fn update(&mut self, matrix: &Matrix, held: &[usize]) {
        if self.still_fits(matrix, held) {
            return;
        }
        self.diagonal.clone_from(&matrix.diagonal);
        held.clone_into(&mut self.held);
        self.cycles = 0;
        let (stack, grid) = (self.stack, &mut self.grid);
        read(grid, stack, matrix);
        rayon::join(|| self.even.factorise(grid), || self.odd.factorise(grid));
        for (parity, couplings) in self.fine_couplings.iter_mut().enumerate() {
            couplings.read(grid, [&grid.back, &grid.ahead], stack.stride(), parity);
        }
        reduce(grid, &stack.removals, stack.elimination.rows(), self.soils);
        self.coarse.factorise(grid);
        let [outward, inward] = &mut self.coarse_couplings;
        outward.read(grid, [&grid.back, &grid.ahead], stack.stride(), 1);
        inward.read(grid, [&grid.from_back, &grid.from_ahead], stack.stride(), 1);
    }

    fn apply(&mut self, matrix: &Matrix, right: &[f64], x: &mut [f64], residual: &mut [f64]) {
        let (planes, stride, scale) = (
            self.stack.pattern.planes,
            self.stack.stride(),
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

impl<'a> Planes<'a> {
    fn new(stack: &'a Stack, parity: usize) -> Self {
        let firsts = (parity..stack.pattern.planes).step_by(2 * LANES);
        let groups = firsts.map(|first| Factors::new(&stack.elimination, first));
        Self {
            stack,
            groups: groups.collect(),
            is_transposed: false,
        }
    }

    fn factorise(&mut self, grid: &Grid) {
        let elimination = &self.stack.elimination;
        self.groups
            .par_iter_mut()
            .for_each(|factors| factorise(factors, elimination, grid));
    }

    /// Solves the lanes that are `chosen`, and sets the rest to 0.
    fn solve(&mut self, right: &[f32], chosen: impl Fn(usize) -> bool + Sync, x: &mut [f32]) {
        let (elimination, stride) = (&self.stack.elimination, self.stack.stride());
        self.groups
            .par_iter_mut()
            .enumerate()
            .for_each(|(group, factors)| {
                let mask = Lanes::from_fn(|lane| f32::from(chosen(group * LANES + lane)));
                solve(
                    factors,
                    elimination,
                    &right[group * LANES..],
                    stride,
                    mask,
                    self.is_transposed,
                );
            });
        by_rows(x, stride).for_each(|(row, x)| {
            for (group, x) in x.as_chunks_mut().0.iter_mut().enumerate() {
                *x = self
                    .groups
                    .get(group)
                    .map_or([0.0; LANES], |factors| factors.x[row].0);
            }
        });
    }
}

impl Couplings {
    fn read(&mut self, grid: &Grid, sources: [&[f32]; 2], stride: usize, parity: usize) {
        for (target, source) in self.0.iter_mut().zip(sources) {
            for (row, target) in target.chunks_mut(stride).enumerate() {
                for (first, target) in (parity..).step_by(2 * LANES).zip(target.as_chunks_mut().0) {
                    *target = grid.alternate_planes(source, row, first).0;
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
