//! Products and residuals of a matrix, in double precision.

use multiversion::multiversion;
use rayon::prelude::*;

use super::matrix::Matrix;
use super::vector::subtract_products;
use crate::blocks::Block;

impl Matrix<'_> {
    pub fn times(&self, x: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; x.len()];
        find_residual(self, &vec![0.0; x.len()], x, &mut product);
        product.iter_mut().for_each(|value| *value = -*value);
        product
    }
}

/// `residual = right - matrix × x`.
pub(super) fn find_residual(matrix: &Matrix, right: &[f64], x: &[f64], residual: &mut [f64]) {
    let blocks = &matrix.pattern.blocks;
    let parts = blocks
        .list
        .par_iter()
        .zip(residual.par_chunks_mut(blocks.length));
    parts.for_each(|(block, residual)| within_block(matrix, block, right, x, residual));
    matrix.subtract_cut(x, residual);
}

#[multiversion(targets("x86_64+avx2"))]
fn within_block(matrix: &Matrix, block: &Block, right: &[f64], x: &[f64], residual: &mut [f64]) {
    let [right, x, diagonal] =
        [right, x, &matrix.diagonal].map(|values| &values[block.nodes.clone()]);
    for ((residual, right), (diagonal, x)) in
        residual.iter_mut().zip(right).zip(diagonal.iter().zip(x))
    {
        *residual = right - diagonal * x;
    }
    for edge in block.edges.clone() {
        let [a, b] = block.local(matrix.pattern.edges[edge]);
        if b < x.len() {
            subtract_products(&mut residual[a..], matrix.column(edge, 1), &x[b..]);
            subtract_products(&mut residual[b..], matrix.column(edge, 0), &x[a..]);
        }
    }
}
