//! The flow along straight segments, and across lines drawn in a section.

mod crossing;
mod fence;
mod sweep;

use foldhash::HashMap;

use crate::mesh::shape::Tetrahedron;
use crate::mesh::{Prisms, base};
use crate::{Flow, Mesh, Point};
pub use fence::{Fence, FenceReading, Station};
use sweep::{Hit, sweep};

/// The part of a segment that lies in one element, along which the head is linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// The element, or the first tetrahedron of its prism.
    pub tetrahedron: usize,
    /// Its ends, as shares of the way along the segment.
    pub shares: [f64; 2],
    /// The total head at each.
    pub heads: [f64; 2],
}

/// A shorter share of a segment than this is rounding.
const ROUNDING: f64 = 1e-7;

impl Piece {
    /// Whether it starts where `before` ends, with no concrete or air between them.
    pub fn follows(&self, before: &Self) -> bool {
        self.shares[0] - before.shares[1] < ROUNDING
    }

    /// The head at a share of the way along the segment.
    pub fn head_at(&self, share: f64) -> f64 {
        let ([from, to], [first, last]) = (self.shares, self.heads);
        first + (last - first) * (share - from) / (to - from)
    }
}

impl Flow {
    /// The pieces of each segment that lie in the soil, in order. All are found in one pass.
    pub fn transects(&self, segments: &[[Point; 2]]) -> Vec<Vec<Piece>> {
        let (mesh, tetrahedra) = (self.mesh(), self.mesh().tetrahedra());
        let are_in_planes = segments.iter().all(|[from, to]| from[2] == to[2]);
        if let Some(prisms) = mesh.prisms().filter(|_| are_in_planes) {
            return self.through_layers(prisms, segments);
        }
        if mesh.is_plane() && mesh.is_extruded() {
            let triangles = tetrahedra.iter().step_by(3).map(|&first| base(first));
            let hits = sweep(mesh, triangles, segments, |cell| {
                move |at| shares_of(mesh, cell, at)
            });
            let piece =
                |hit: &Hit<3>| self.piece(hit, 3 * hit.cell, base(tetrahedra[3 * hit.cell]));
            return Vec::from_iter(hits.iter().map(|own| in_turn(own.iter().map(piece))));
        }
        let weights = |corners| Tetrahedron::new(mesh.nodes(), corners).weigher();
        let hits = sweep(mesh, tetrahedra.iter().copied(), segments, weights);
        let piece = |hit: &Hit<4>| self.piece(hit, hit.cell, tetrahedra[hit.cell]);
        Vec::from_iter(hits.iter().map(|own| in_turn(own.iter().map(piece))))
    }

    /// Segments that differ only in z meet the same triangles, which are found once.
    fn through_layers(&self, prisms: &Prisms, segments: &[[Point; 2]]) -> Vec<Vec<Piece>> {
        let (mesh, tetrahedra) = (self.mesh(), self.mesh().tetrahedra());
        let (mut known, mut distinct) = (HashMap::default(), Vec::new());
        let number = |segment: &[Point; 2]| {
            let key = segment.map(|[x, y, _]| [x, y].map(f64::to_bits));
            *known.entry(key).or_insert_with(|| {
                distinct.push(*segment);
                distinct.len() - 1
            })
        };
        let numbers = Vec::from_iter(segments.iter().map(number));
        let triangles = prisms.columns().iter().map(|own| own.corners(tetrahedra));
        let hits = sweep(mesh, triangles, &distinct, |cell| {
            move |at| shares_of(mesh, cell, at)
        });

        let pieces = |(&[[.., z], _], number): (&[Point; 2], usize)| {
            let holds = |&layer: &usize| (prisms.z[layer]..=prisms.z[layer + 1]).contains(&z);
            let Some(layer) = prisms.layers().find(holds) else {
                return Vec::new();
            };
            let onward = (z - prisms.z[layer]) * prisms.per_thickness[layer];
            in_turn(hits[number].iter().filter_map(|hit| {
                let column =
                    Some(&prisms.columns()[hit.cell]).filter(|own| own.layers.contains(&layer))?;
                let first = prisms.tetrahedra(column.triangle, layer).start;
                let [_, a, b, c] = tetrahedra[first + 2];
                let mut piece = self.piece(hit, first, base(tetrahedra[first]));
                let far = self.piece(hit, first, [a, b.min(c), b.max(c)]);
                piece.heads = [0, 1]
                    .map(|end| piece.heads[end] + onward * (far.heads[end] - piece.heads[end]));
                Some(piece)
            }))
        };
        segments.iter().zip(numbers).map(pieces).collect()
    }

    fn piece<const N: usize>(&self, hit: &Hit<N>, tetrahedron: usize, corners: [u32; N]) -> Piece {
        Piece {
            tetrahedron,
            shares: hit.shares,
            heads: hit.weights.map(|weights| self.head_among(corners, weights)),
        }
    }
}

/// A segment that runs along a face is in the elements on both sides; it is counted in the first.
fn in_turn(sorted: impl Iterator<Item = Piece>) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::with_capacity(sorted.size_hint().1.unwrap_or(0));
    for mut piece in sorted {
        let reached = pieces.last().map_or(0.0, |last| last.shares[1]);
        if piece.shares[1] > reached {
            if piece.shares[0] < reached {
                (piece.heads[0], piece.shares[0]) = (piece.head_at(reached), reached);
            }
            pieces.push(piece);
        }
    }
    pieces
}

/// The share that each corner of a triangle in the section has in a point.
fn shares_of(mesh: &Mesh, corners: [u32; 3], [x, y, _]: Point) -> [f64; 3] {
    let [a, b, c] = corners.map(|node| mesh.nodes()[node as usize]);
    let area = |p: [f64; 2], q: [f64; 2]| p[0] * q[1] - p[1] * q[0];
    let [b, c, at] = [b, c, [x, y, 0.0]].map(|own| [own[0] - a[0], own[1] - a[1]]);
    let [second, third] = [area(at, c), area(b, at)].map(|own| own / area(b, c));
    [1.0 - second - third, second, third]
}
