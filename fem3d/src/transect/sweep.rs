//! Finds the cells that many segments pass through, in one pass over cells in any order.

use crate::discrete::widen;
use crate::{Axis, Mesh, Point};

/// How far outside a cell, as a share of its size, still counts as on its face.
const SLACK: f64 = 1e-9;

/// The part of a segment within a triangle of the section, or within a tetrahedron.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit<const N: usize> {
    pub cell: usize,
    pub shares: [f64; 2],
    /// Of the cell's corners, at each end.
    pub weights: [[f64; N]; 2],
}

/// Each segment's hits, in order along it. `weights` gives those of a cell's corners at any point.
pub(super) fn sweep<const N: usize>(
    mesh: &Mesh,
    cells: impl Iterator<Item = [u32; N]>,
    segments: &[[Point; 2]],
    weights: impl Fn([u32; N], Point) -> [f64; N],
) -> Vec<Vec<Hit<N>>> {
    // Sorted along a level axis, upright segments are found by bisection.
    let level = usize::from(mesh.up() == Axis::X);
    let mut boxes = Vec::from_iter(segments.iter().map(|&ends| bounds(ends)).enumerate());
    boxes.sort_by(|a, b| a.1[level][0].total_cmp(&b.1[level][0]));
    let widths = boxes.iter().map(|(_, own)| own[level][1] - own[level][0]);
    let widest = widths.fold(0.0, f64::max);

    let mut hits = vec![Vec::new(); segments.len()];
    for (cell, corners) in cells.enumerate() {
        let own = bounds(corners.map(|node| mesh.nodes()[node as usize]));
        let first = boxes.partition_point(|(_, other)| other[level][0] + widest < own[level][0]);
        let near =
            (boxes[first..].iter()).take_while(|(_, other)| other[level][0] <= own[level][1]);
        for &(segment, other) in near {
            if (0..N - 1)
                .all(|axis| other[axis][0] <= own[axis][1] && own[axis][0] <= other[axis][1])
            {
                hits[segment].extend(clip(
                    cell,
                    segments[segment].map(|end| weights(corners, end)),
                ));
            }
        }
    }
    for own in &mut hits {
        own.sort_by(|a, b| a.shares[0].total_cmp(&b.shares[0]));
    }
    hits
}

fn bounds<const N: usize>(points: [Point; N]) -> [[f64; 2]; 3] {
    [0, 1, 2].map(|axis| {
        let ranges = points.map(|point| [point[axis]; 2]);
        ranges.into_iter().fold(ranges[0], widen)
    })
}

/// The part of a segment on which no weight is negative, given the weights at its ends.
fn clip<const N: usize>(cell: usize, [first, last]: [[f64; N]; 2]) -> Option<Hit<N>> {
    let mut shares = [0.0_f64, 1.0];
    for (from, to) in first.into_iter().zip(last) {
        match [from, to].map(|weight| weight >= -SLACK) {
            [true, true] => {}
            [false, true] => shares[0] = shares[0].max(from / (from - to)),
            [true, false] => shares[1] = shares[1].min(from / (from - to)),
            [false, false] => return None,
        }
    }
    let weights_at = |share: f64| std::array::from_fn(|k| first[k] + share * (last[k] - first[k]));
    (shares[0] < shares[1]).then(|| Hit {
        cell,
        shares,
        weights: shares.map(weights_at),
    })
}
