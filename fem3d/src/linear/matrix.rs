//! A sparse matrix stored by edges.

use std::borrow::Cow;

use super::vector::subtract_products;
use crate::blocks::{Blocks, block_length, coarse_block_length};

/// A symmetric sparsity pattern. Edge `[a, b]` has `a < b`, and edges are sorted by the point of `a`.
/// It stands for `[a + k, b + k]` on each plane `k`.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub size: usize,
    pub planes: usize,
    pub edges: Vec<[u32; 2]>,
    pub blocks: Blocks,
}

impl Pattern {
    pub fn new(size: usize, planes: usize, edges: Vec<[u32; 2]>) -> Self {
        let blocks = Blocks::new(size, block_length(size), planes, &edges, |&ends| ends);
        Self {
            size,
            planes,
            edges,
            blocks,
        }
    }

    /// A coarser grid of one plane, which threads share if they do this one.
    pub(super) fn coarser(&self, size: usize, edges: Vec<[u32; 2]>) -> Self {
        let length = coarse_block_length(size, self.blocks.list.len());
        Self {
            size,
            planes: 1,
            blocks: Blocks::new(size, length, 1, &edges, |&ends| ends),
            edges,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Matrix<'a> {
    pub pattern: Cow<'a, Pattern>,
    pub diagonal: Vec<f64>,
    /// Row `a`, column `b`.
    pub upper: Vec<f64>,
    /// Row `b`, column `a`.
    pub lower: Vec<f64>,
    /// Whether it is the transpose of a water balance, so that its rows conserve, not its columns.
    pub(super) is_transposed: bool,
}

impl<'a> Matrix<'a> {
    pub fn zeros(pattern: &'a Pattern) -> Self {
        Self::zeros_on(Cow::Borrowed(pattern))
    }

    pub(super) fn zeros_on(pattern: Cow<'a, Pattern>) -> Self {
        Self {
            diagonal: vec![0.0; pattern.size],
            upper: vec![0.0; pattern.edges.len() * pattern.planes],
            lower: vec![0.0; pattern.edges.len() * pattern.planes],
            is_transposed: false,
            pattern,
        }
    }

    pub fn set_transposed(&mut self, is_transposed: bool) {
        if std::mem::replace(&mut self.is_transposed, is_transposed) != is_transposed {
            std::mem::swap(&mut self.upper, &mut self.lower);
        }
    }

    /// An edge's entries on every plane, in the columns of one `end`.
    #[inline(always)]
    pub(super) fn column(&self, edge: usize, end: usize) -> &[f64] {
        let planes = self.pattern.planes;
        &[&self.lower, &self.upper][end][edge * planes..][..planes]
    }

    /// Subtracts the part of `self × x` that crosses between blocks.
    pub(super) fn subtract_cut(&self, x: &[f64], residual: &mut [f64]) {
        for &edge in &self.pattern.blocks.cut {
            let [a, b] = self.pattern.edges[edge].map(|node| node as usize);
            if self.pattern.planes == 1 {
                residual[a] -= self.upper[edge] * x[b];
                residual[b] -= self.lower[edge] * x[a];
                continue;
            }
            subtract_products(&mut residual[a..], self.column(edge, 1), &x[b..]);
            subtract_products(&mut residual[b..], self.column(edge, 0), &x[a..]);
        }
    }
}
