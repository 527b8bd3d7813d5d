//! A sparse matrix stored by edges.

use crate::blocks::Blocks;

/// A symmetric sparsity pattern. Edge `[a, b]` has `a < b`, and edges are sorted by `a`.
#[derive(Debug)]
pub(crate) struct Pattern {
    pub size: usize,
    pub edges: Vec<[u32; 2]>,
    pub blocks: Blocks,
}

impl Pattern {
    pub fn new(size: usize, edges: Vec<[u32; 2]>) -> Self {
        let blocks = Blocks::new(size, &edges, |&ends| ends);
        Self {
            size,
            edges,
            blocks,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Matrix<'a> {
    pub pattern: &'a Pattern,
    pub diagonal: Vec<f64>,
    /// Row `a`, column `b`.
    pub upper: Vec<f64>,
    /// Row `b`, column `a`.
    pub lower: Vec<f64>,
}

impl<'a> Matrix<'a> {
    pub fn zeros(pattern: &'a Pattern) -> Self {
        Self {
            pattern,
            diagonal: vec![0.0; pattern.size],
            upper: vec![0.0; pattern.edges.len()],
            lower: vec![0.0; pattern.edges.len()],
        }
    }

    /// Subtracts the part of `self × x` that crosses between blocks.
    pub(super) fn subtract_cut(&self, x: &[f64], residual: &mut [f64]) {
        for &edge in &self.pattern.blocks.cut {
            let [a, b] = self.pattern.edges[edge].map(|node| node as usize);
            residual[a] -= self.upper[edge] * x[b];
            residual[b] -= self.lower[edge] * x[a];
        }
    }
}
