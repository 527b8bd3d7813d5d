//! Which rows of the factors a new matrix has put out of date.
//!
//! A wetting front or a water table changes a few rows a millionfold, and leaves the rest as they were.

use multiversion::multiversion;

use super::stack::Stack;
use crate::linear::Matrix;

/// A diagonal that moves by less than this share has not changed.
const NEAR: f64 = 0.2;

#[derive(Debug, Default)]
pub(super) struct Changes {
    /// As each point's was when it last counted as changed.
    diagonal: Vec<f64>,
    held: Vec<usize>,
    /// For each row of the elimination.
    pub is_stale: Vec<bool>,
}

impl Changes {
    pub fn mark_all(&mut self, stack: &Stack, matrix: &Matrix, held: &[usize]) {
        self.diagonal.clone_from(&matrix.diagonal);
        held.clone_into(&mut self.held);
        self.is_stale.clear();
        self.is_stale.resize(stack.elimination.rows(), true);
    }

    /// Marks the points whose diagonal or hold has changed on any plane, their neighbours, and the
    /// rows that depend on those. `held` is ascending.
    pub fn mark(&mut self, stack: &Stack, matrix: &Matrix, held: &[usize]) {
        let (planes, elimination) = (stack.pattern.planes, &stack.elimination);
        let is_stale = &mut self.is_stale;
        is_stale.fill(false);
        let mut mark_round = |point: usize| {
            let row = elimination.row_of[point] as usize;
            is_stale[row] = true;
            for &neighbour in elimination.matrix.of(row) {
                is_stale[neighbour as usize] = true;
            }
        };
        let points = (self.diagonal.chunks_mut(planes)).zip(matrix.diagonal.chunks(planes));
        for (point, (old, new)) in points.enumerate() {
            if !is_near(old, new) {
                old.copy_from_slice(new);
                mark_round(point);
            }
        }
        if self.held != held {
            for (some, others) in [(&self.held[..], held), (held, &self.held[..])] {
                let switched = some
                    .iter()
                    .filter(|node| others.binary_search(node).is_err());
                switched.for_each(|node| mark_round(node / planes));
            }
            held.clone_into(&mut self.held);
        }
        for row in 0..is_stale.len() {
            if let Some(&parent) = elimination.upper.of(row).first() {
                is_stale[parent as usize] |= is_stale[row];
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn is_near(old: &[f64], new: &[f64]) -> bool {
    let pairs = old.iter().zip(new);
    pairs.fold(true, |all, (old, new)| {
        all & ((old - new).abs() <= NEAR * 0.5 * (old + new))
    })
}
