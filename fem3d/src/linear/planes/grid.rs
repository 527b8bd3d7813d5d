//! The equations of all planes, and their reduction to ever fewer.

use multiversion::multiversion;
use rayon::prelude::*;

use super::removal::{Removal, Soils, bridge_holes};
use super::stack::Stack;
use super::{Lanes, MOST_LANES};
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
    /// Whether each entry was among those last read.
    is_read: Vec<bool>,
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
        let zeros = |count: usize| vec![0.0; count * planes + 2 * MOST_LANES];
        let by_row = || zeros(elimination.rows());
        Self {
            planes,
            scale: 0.0,
            flat: zeros(elimination.matrix.all().len()),
            is_read: vec![false; elimination.matrix.all().len()],
            back: by_row(),
            ahead: by_row(),
            lost: by_row(),
            from_back: by_row(),
            from_ahead: by_row(),
            column_sums: vec![0.0; stack.pattern.size],
        }
    }

    /// Every `GAP`th plane from `first`.
    #[inline(always)]
    pub fn spaced<const N: usize, const GAP: usize>(&self, first: usize) -> Spaced<N, GAP> {
        let left = self.planes.saturating_sub(first) as u32;
        Spaced {
            planes: self.planes,
            first,
            is_present: Lanes::from_fn(|lane| f32::from(((GAP * lane) as u32) < left)),
        }
    }

    /// Takes a new scale, unless the last still suits `matrix`. Returns whether it did.
    pub fn rescale(&mut self, matrix: &Matrix) -> bool {
        let scale = LARGEST / largest(&matrix.diagonal);
        let is_new = !(0.1..10.0).contains(&(self.scale / scale));
        if is_new {
            self.scale = scale;
        }
        is_new
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn largest(values: &[f64]) -> f64 {
    let bits = values.iter().map(|x| x.abs().to_bits());
    f64::from_bits(bits.max().unwrap_or(0))
}

/// `N` planes that are `GAP` apart.
pub(super) struct Spaced<const N: usize, const GAP: usize> {
    planes: usize,
    first: usize,
    is_present: Lanes<N>,
}

impl<const N: usize, const GAP: usize> Spaced<N, GAP> {
    /// Their values in one row or entry of a [`Grid`]'s list; 0 past the last plane.
    #[inline(always)]
    pub fn of(&self, values: &[f32], index: usize) -> Lanes<N> {
        let values = &values[index * self.planes + self.first..][..GAP * N];
        Lanes::from_fn(|lane| values[GAP * lane]) * self.is_present
    }
}

/// Takes the values of `matrix`, as they were before any transposing, for the rows that are `is_stale`.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn read(grid: &mut Grid, stack: &Stack, matrix: &Matrix, is_stale: &[bool]) {
    let (planes, scale) = (grid.planes, grid.scale);
    let remaining = &mut grid.column_sums[..];
    remaining.copy_from_slice(&matrix.diagonal);
    let mut flows = Flows {
        matrix,
        scale,
        remaining,
    };
    let columns = stack.elimination.matrix.all();
    for &(edge, entries) in &stack.flat {
        let is_read = entries
            .iter()
            .any(|&entry| is_stale[columns[entry] as usize]);
        (grid.is_read[entries[0]], grid.is_read[entries[1]]) = (is_read, is_read);
        if !is_read {
            continue;
        }
        flows.take(edge, 0, &mut grid.flat[entries[0] * planes..]);
        flows.take(edge, 1, &mut grid.flat[entries[1] * planes..]);
    }
    for &(edge, row) in stack.axial.iter().filter(|&&(_, row)| is_stale[row]) {
        flows.take(edge, 0, &mut grid.ahead[row * planes..]);
        flows.take(edge, 1, &mut grid.back[row * planes + 1..]);
    }
    for (sums, &row) in flows
        .remaining
        .chunks(planes)
        .zip(&stack.elimination.row_of)
        .filter(|&(_, &row)| is_stale[row as usize])
    {
        for (lost, sum) in grid.lost[row as usize * planes..].iter_mut().zip(sums) {
            *lost = (scale * sum) as f32;
        }
    }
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
pub(super) fn reduce(grid: &mut Grid, removals: &[Removal], is_stale: &[bool], soils: Soils) {
    let planes = grid.planes;
    by_rows(&mut grid.flat, planes).for_each(|(entry, slopes)| {
        if grid.is_read.get(entry) != Some(&true) {
            return;
        }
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
    for row in (0..is_stale.len()).filter(|&row| is_stale[row]) {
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
