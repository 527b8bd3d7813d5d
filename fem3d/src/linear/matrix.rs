//! A sparse matrix stored by edges.

use super::vector::subtract_products;
use crate::blocks::Blocks;

/// A symmetric sparsity pattern. Edge `[a, b]` has `a < b`, and edges are sorted by the point of `a`.
/// It stands for `[a + k, b + k]` on each plane `k`.
#[derive(Debug)]
pub(crate) struct Pattern {
    pub size: usize,
    pub planes: usize,
    pub edges: Vec<[u32; 2]>,
    pub blocks: Blocks,
}

impl Pattern {
    pub fn new(size: usize, planes: usize, edges: Vec<[u32; 2]>) -> Self {
        let blocks = Blocks::new(size, planes, &edges, |&ends| ends);
        Self {
            size,
            planes,
            edges,
            blocks,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Matrix<'a> {
    pub pattern: &'a Pattern,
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
        Self {
            pattern,
            diagonal: vec![0.0; pattern.size],
            upper: vec![0.0; pattern.edges.len() * pattern.planes],
            lower: vec![0.0; pattern.edges.len() * pattern.planes],
            is_transposed: false,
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
            subtract_products(&mut residual[a..], self.column(edge, 1), &x[b..]);
            subtract_products(&mut residual[b..], self.column(edge, 0), &x[a..]);
        }
    }
}
