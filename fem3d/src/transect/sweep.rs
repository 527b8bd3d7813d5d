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

/// Some segments that are close together on one level axis, in order along the other.
struct Slab {
    reach: [f64; 2],
    /// The most that one of them spans on that other axis.
    widest: f64,
    boxes: Vec<(usize, [[f64; 2]; 3])>,
}

/// Each segment's hits, in order along it. `weigher` gives the weights of a cell's corners at any point.
pub(super) fn sweep<const N: usize, Weights: Fn(Point) -> [f64; N]>(
    mesh: &Mesh,
    cells: impl Iterator<Item = [u32; N]>,
    segments: &[[Point; 2]],
    weigher: impl Fn([u32; N]) -> Weights,
) -> Vec<Vec<Hit<N>>> {
    // A triangle of the section has only one level axis.
    let [outer, inner] = match (N, mesh.up()) {
        (3, _) => [0, 0],
        (_, Axis::X) => [1, 2],
        (_, Axis::Y) => [0, 2],
        (_, Axis::Z) => [0, 1],
    };
    let mut boxes = Vec::from_iter(segments.iter().map(|&ends| bounds(ends)).enumerate());
    boxes.sort_by(|a, b| a.1[outer][0].total_cmp(&b.1[outer][0]));
    let size = if N == 3 {
        boxes.len()
    } else {
        2 * boxes.len().isqrt()
    };
    let slabs = Vec::from_iter(boxes.chunks_mut(size.max(1)).map(|boxes| {
        boxes.sort_by(|a, b| a.1[inner][0].total_cmp(&b.1[inner][0]));
        let spans = boxes.iter().map(|(_, own)| own[inner][1] - own[inner][0]);
        Slab {
            reach: (boxes.iter().map(|(_, own)| own[outer])).fold(boxes[0].1[outer], widen),
            widest: spans.fold(0.0, f64::max),
            boxes: boxes.to_vec(),
        }
    }));

    let meets = |a: [f64; 2], b: [f64; 2]| a[0] <= b[1] && b[0] <= a[1];
    let mut hits = vec![Vec::new(); segments.len()];
    for (cell, corners) in cells.enumerate() {
        let (own, mut weights) = (
            bounds(corners.map(|node| mesh.nodes()[node as usize])),
            None,
        );
        for Slab { widest, boxes, .. } in slabs.iter().filter(|slab| meets(slab.reach, own[outer]))
        {
            let first =
                boxes.partition_point(|(_, other)| other[inner][0] + widest < own[inner][0]);
            let near =
                (boxes[first..].iter()).take_while(|(_, other)| other[inner][0] <= own[inner][1]);
            for &(segment, _) in
                near.filter(|(_, other)| (0..N - 1).all(|axis| meets(other[axis], own[axis])))
            {
                let weights = weights.get_or_insert_with(|| weigher(corners));
                hits[segment].extend(clip(cell, segments[segment].map(&*weights)));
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
