//! A sparse matrix stored by edges.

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
            upper: vec![0.0; pattern.edges.len() * pattern.planes],
            lower: vec![0.0; pattern.edges.len() * pattern.planes],
        }
    }

    /// An edge's entries on every plane, in the columns of one `end`.
    #[inline(always)]
    pub(super) fn column(&self, edge: usize, end: usize) -> &[f64] {
        let planes = self.pattern.planes;
        &[&self.lower, &self.upper][end][edge * planes..][..planes]
    }

    /// `residual = right - self × x`.
    pub(super) fn residual(&self, right: &[f64], x: &[f64], residual: &mut [f64]) {
        residual_of(self, right, x, residual)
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

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn residual_of(matrix: &Matrix, right: &[f64], x: &[f64], residual: &mut [f64]) {
    for ((residual, right), (diagonal, x)) in residual
        .iter_mut()
        .zip(right)
        .zip(matrix.diagonal.iter().zip(x))
    {
        *residual = right - diagonal * x;
    }
    for (edge, ends) in matrix.pattern.edges.iter().enumerate() {
        for end in [0, 1] {
            let (row, column, entries) = (
                ends[1 - end] as usize,
                ends[end] as usize,
                matrix.column(edge, end),
            );
            for ((residual, entry), x) in residual[row..].iter_mut().zip(entries).zip(&x[column..])
            {
                *residual -= entry * x;
            }
        }
    }
}
