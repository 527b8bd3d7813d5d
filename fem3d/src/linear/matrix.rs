//! A sparse matrix stored by edges.

use rayon::prelude::*;

use super::vector::update_block;
use crate::blocks::Blocks;

/// A symmetric sparsity pattern. Edge `[a, b]` has `a < b`, and edges are sorted by `a`, so that
/// every sweep over a matrix is one loop with no branch to mispredict.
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

    /// `residual = right - self × x`.
    pub(super) fn residual(&self, right: &[f64], x: &[f64], residual: &mut [f64]) {
        let blocks = &self.pattern.blocks;
        residual
            .par_chunks_mut(blocks.length)
            .zip(&blocks.list)
            .for_each(|(residual, block)| {
                let (nodes, edges) = (block.nodes.clone(), block.edges.clone());
                residual.copy_from_slice(&right[nodes.clone()]);
                let x = &x[nodes.clone()][..residual.len()];
                update_block(residual, &self.diagonal[nodes], x, |right, diagonal, x| {
                    right - diagonal * x
                });
                let values = self.upper[edges.clone()]
                    .iter()
                    .zip(&self.lower[edges.clone()]);
                for (&ends, (upper, lower)) in self.pattern.edges[edges].iter().zip(values) {
                    let [a, b] = block.local(ends);
                    if b < x.len() {
                        residual[a] -= upper * x[b];
                        residual[b] -= lower * x[a];
                    }
                }
            });
        self.subtract_cut(x, residual);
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
