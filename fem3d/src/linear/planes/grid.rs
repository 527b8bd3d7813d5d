//! The equations of all planes, and their reduction to ever fewer.

use multiversion::multiversion;
use rayon::prelude::*;

use super::removal::{Removal, Soils, bridge_holes};
use super::stack::Stack;
use super::{LANES, Lanes};
use crate::blocks::by_rows;
use crate::linear::Matrix;

/// The largest diagonal is scaled to this, which leaves room for the driest soil below it.
const LARGEST: f64 = 1e15;

/// A matrix as the flows that a unit rise in each node's head drives out of it. Every list has a
/// value for each plane of each row, or of each entry.
#[derive(Debug)]
pub(super) struct Grid {
    planes: usize,
    /// The factor on the matrix.
    pub scale: f64,
    /// From an entry's column to its row.
    pub flat: Vec<f32>,
    /// To the same point on the plane before, and on the plane after.
    pub back: Vec<f32>,
    pub ahead: Vec<f32>,
    /// To storage and held nodes.
    pub lost: Vec<f32>,
    /// The flows of those two planes' heads to this node, when its plane was removed.
    pub from_back: Vec<f32>,
    pub from_ahead: Vec<f32>,
    /// `lost` in the matrix's order and precision.
    column_sums: Vec<f64>,
}

impl Grid {
    pub fn new(stack: &Stack) -> Self {
        let (planes, elimination) = (stack.pattern.planes, &stack.elimination);
        let zeros = |count: usize| vec![0.0; count * planes + 2 * LANES];
        let by_row = || zeros(elimination.rows());
        Self {
            planes,
            scale: 1.0,
            flat: zeros(elimination.matrix.all().len()),
            back: by_row(),
            ahead: by_row(),
            lost: by_row(),
            from_back: by_row(),
            from_ahead: by_row(),
            column_sums: vec![0.0; stack.pattern.size],
        }
    }

    /// The values of one row or entry on every second plane from `first`; 0 past the last.
    #[inline(always)]
    pub fn alternate_planes(&self, values: &[f32], index: usize, first: usize) -> Lanes {
        let values = &values[index * self.planes + first..][..2 * LANES];
        let left = self.planes.saturating_sub(first) as u32;
        Lanes::from_fn(|lane| values[2 * lane])
            * Lanes::from_fn(|lane| f32::from(2 * (lane as u32) < left))
    }
}

/// Takes the values of `matrix`, as they were before any transposing.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn read(grid: &mut Grid, stack: &Stack, matrix: &Matrix) {
    let planes = grid.planes;
    let largest = matrix.diagonal.iter().map(|x| x.abs().to_bits()).max();
    let scale = LARGEST / f64::from_bits(largest.unwrap_or(0));
    let remaining = &mut grid.column_sums[..];
    remaining.copy_from_slice(&matrix.diagonal);
    let mut flows = Flows {
        matrix,
        scale,
        remaining,
    };
    for &(edge, entries) in &stack.flat {
        flows.take(edge, 0, &mut grid.flat[entries[0] * planes..]);
        flows.take(edge, 1, &mut grid.flat[entries[1] * planes..]);
    }
    for &(edge, row) in &stack.axial {
        flows.take(edge, 0, &mut grid.ahead[row * planes..]);
        flows.take(edge, 1, &mut grid.back[row * planes + 1..]);
    }
    for (sums, &row) in flows
        .remaining
        .chunks(planes)
        .zip(&stack.elimination.row_of)
    {
        for (lost, sum) in grid.lost[row as usize * planes..].iter_mut().zip(sums) {
            *lost = (scale * sum) as f32;
        }
    }
    grid.scale = scale;
}

/// A matrix being read, and the part of its diagonal that is not yet accounted for.
struct Flows<'a> {
    matrix: &'a Matrix<'a>,
    scale: f64,
    remaining: &'a mut [f64],
}

impl Flows<'_> {
    #[inline(always)]
    fn take(&mut self, edge: usize, end: usize, slopes: &mut [f32]) {
        let remaining = &mut self.remaining[self.matrix.pattern.edges[edge][end] as usize..];
        for ((slope, remaining), entry) in slopes.iter_mut().zip(remaining).zip(
            self.matrix
                .column(edge, end ^ usize::from(self.matrix.is_transposed)),
        ) {
            (*slope, *remaining) = ((-self.scale * entry) as f32, *remaining + entry);
        }
    }
}

/// Removes planes one by one, and leaves each with its equations as they were at the time. Axial
/// edges join in series across a removed plane, and its neighbours share its other flows.
pub(super) fn reduce(grid: &mut Grid, removals: &[Removal], rows: usize, soils: Soils) {
    let planes = grid.planes;
    by_rows(&mut grid.flat, planes).for_each(|(_, slopes)| {
        match soils {
            Soils::Repeated => removals.iter().for_each(|removal| {
                removal.share_out(slopes, removal.neighbours.map(|plane| slopes[plane] != 0.0));
            }),
            Soils::Changing => removals
                .iter()
                .for_each(|removal| removal.share_in_kind(slopes)),
        }
        bridge_holes(slopes);
    });
    for row in 0..rows {
        let [back, ahead, lost, from_back, from_ahead] = [
            &mut grid.back,
            &mut grid.ahead,
            &mut grid.lost,
            &mut grid.from_back,
            &mut grid.from_ahead,
        ]
        .map(|values| &mut values[row * planes..][..planes]);
        for removal in removals {
            let (plane, [before, after]) = (removal.plane, removal.neighbours);
            let outward = [back[plane].max(0.0), ahead[plane].max(0.0)];
            match soils {
                Soils::Repeated => removal.share_out(lost, outward.map(|slope| slope > 0.0)),
                Soils::Changing => removal.share_loss(lost, outward),
            }
            let per_sum = 1.0 / (outward[0] + outward[1] + 1e-30);
            (from_back[plane], from_ahead[plane]) = (0.0, 0.0);
            if before < plane {
                from_back[plane] = ahead[before];
                ahead[before] = ahead[before].max(0.0) * (outward[1] * per_sum);
            }
            if after > plane {
                from_ahead[plane] = back[after];
                back[after] = back[after].max(0.0) * (outward[0] * per_sum);
            }
        }
    }
}
