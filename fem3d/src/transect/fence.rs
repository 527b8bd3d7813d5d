//! A line in a section, carried along the third axis: the flow across it, and the pressure on it.

use nalgebra::Vector2;

use super::Piece;
use crate::{Axis, Flow, Point, UNIT_WEIGHT_OF_WATER};

/// A line is read this far to one side, as a share of the model's height. One that follows an
/// outline is then in the soil, even if its points are rounded, and it passes through no node.
const ASIDE: f64 = 1e-4;
/// The sections in which a mesh that has no layers is read.
const SECTIONS: usize = 64;

/// A polyline in a section, and the surface that it sweeps out along the third axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Fence {
    /// The axes of a point's two coordinates, and then the third.
    pub axes: [Axis; 3],
    /// Its points.
    pub along: Vec<[f64; 2]>,
    /// Its ends on the third axis; `None` for the whole mesh.
    pub range: Option<[f64; 2]>,
}

/// What is read on a [`Fence`]. On a plane mesh, it is per metre of width.
#[derive(Clone, Debug, PartialEq)]
pub struct FenceReading {
    /// The flow from its left to its right, m³/s.
    pub flow: f64,
    /// The pore pressure summed over it, kN. Suction counts as none.
    pub force: f64,
    /// The parts that are in the soil half-way along the third axis, with a station at each element's side.
    pub profile: Vec<Vec<Station>>,
}

/// A point on a [`Fence`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    /// From its first point.
    pub distance: f64,
    /// Where it is.
    pub at: Point,
    /// The total head.
    pub head: f64,
}

pub(super) type Xy = Vector2<f64>;

/// A straight part of a fence, and the step from it to where it is read.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub ends: [Xy; 2],
    pub aside: Xy,
}

/// A fence in one flow.
pub(super) struct Placed<'a> {
    pub flow: &'a Flow,
    pub axes: [usize; 3],
    pub legs: Vec<Leg>,
    /// On the third axis: the fence's ends, and the mesh's.
    pub range: [f64; 2],
    pub whole: [f64; 2],
    /// The place on that axis of each section that is read, and the width that it stands for.
    pub sections: Vec<[f64; 2]>,
}

impl Flow {
    /// `None` if the fence meets no soil. Where it follows an outline, it is read on the side that
    /// has soil; between two soils, on the tighter side; and otherwise on its left.
    pub fn read_fence(&self, fence: &Fence) -> Option<FenceReading> {
        let placed = Placed::new(self, fence);
        let lines = Vec::from_iter(placed.legs.iter().map(Leg::read_at));
        let pieces = placed.in_sections(&lines);
        let mut force = None;
        for (&[across, width], pieces) in placed
            .sections
            .iter()
            .zip(pieces.chunks(lines.len().max(1)))
        {
            for (leg, pieces) in placed.legs.iter().zip(pieces) {
                for piece in pieces {
                    *force.get_or_insert(0.0) += width * placed.force(leg, piece, across);
                }
            }
        }
        Some(FenceReading {
            force: force?,
            flow: placed.flow_across(),
            profile: placed.profile(&lines),
        })
    }
}

impl Leg {
    pub fn step(&self) -> Xy {
        self.ends[1] - self.ends[0]
    }

    pub fn read_at(&self) -> [Xy; 2] {
        self.ends.map(|end| end + self.aside)
    }
}

impl<'a> Placed<'a> {
    fn new(flow: &'a Flow, fence: &Fence) -> Self {
        let (mesh, axes) = (flow.mesh(), fence.axes.map(|axis| axis as usize));
        let whole = mesh.extent(fence.axes[2]);
        let range =
            (fence.range).map_or(whole, |[from, to]| [from.max(whole[0]), to.min(whole[1])]);
        let count = if mesh.is_plane() { 1 } else { SECTIONS };
        let equal = |index| range[0] + (range[1] - range[0]) * index as f64 / count as f64;
        let planes = match mesh.prisms().filter(|_| axes[2] == 2) {
            Some(prisms) => Vec::from_iter(prisms.z.iter().map(|z| z.max(range[0]).min(range[1]))),
            None => Vec::from_iter((0..=count).map(equal)),
        };
        let layers = planes.array_windows().filter(|[from, to]| from < to);
        let mut placed = Self {
            flow,
            axes,
            legs: Vec::new(),
            range,
            whole,
            sections: Vec::from_iter(layers.map(|&[from, to]| [from.midpoint(to), to - from])),
        };
        let distance = ASIDE * flow.problem().posed.ground.height;
        let legs = fence.along.array_windows().filter(|[from, to]| from != to);
        let sides = legs.flat_map(|ends| {
            let ends = ends.map(Xy::from);
            let way = (ends[1] - ends[0]).normalize();
            [distance, -distance].map(|left| Leg {
                ends,
                aside: Xy::new(-way.y, way.x) * left,
            })
        });
        placed.legs = placed.better_sides(&Vec::from_iter(sides));
        placed
    }

    /// One of each pair of `sides`. Beside a drain, the flow along a line would swamp that across it.
    fn better_sides(&self, sides: &[Leg]) -> Vec<Leg> {
        let pieces = self.in_sections(&Vec::from_iter(sides.iter().map(Leg::read_at)));
        let mut totals = vec![[0.0; 2]; sides.len()];
        for (index, pieces) in pieces.iter().enumerate() {
            let [soil, perviousness] = &mut totals[index % sides.len()];
            for &Piece {
                tetrahedron,
                shares: [from, to],
                ..
            } in pieces
            {
                *soil += to - from;
                *perviousness +=
                    (to - from) * self.flow.problem().posed.ground.soil(tetrahedron).ks.ln();
            }
        }
        let pairs = sides.as_chunks().0.iter().zip(totals.as_chunks().0);
        let better = pairs.map(
            |(&[left, right], &[[on_left, k_left], [on_right, k_right]])| {
                let is_right = match (on_right - on_left).abs() > 0.01 * (on_right + on_left) {
                    true => on_right > on_left,
                    false => k_right / on_right < k_left / on_left - 0.01,
                };
                if is_right { right } else { left }
            },
        );
        better.collect()
    }

    pub fn point(&self, at: Xy, across: f64) -> Point {
        let mut point = [across; 3];
        [point[self.axes[0]], point[self.axes[1]]] = at.into();
        point
    }

    /// The pieces of each line, section by section.
    pub fn in_sections(&self, lines: &[[Xy; 2]]) -> Vec<Vec<Piece>> {
        let segments = self.sections.iter().flat_map(|&[across, _]| {
            (lines.iter()).map(move |line| line.map(|end| self.point(end, across)))
        });
        self.flow.transects(&Vec::from_iter(segments))
    }

    fn stations(&self, leg: &Leg, piece: &Piece, across: f64) -> [Station; 2] {
        [0, 1].map(|end| Station {
            distance: piece.shares[end] * leg.step().norm(),
            at: self.point(leg.ends[0] + leg.step() * piece.shares[end], across),
            head: piece.heads[end],
        })
    }

    /// On one piece, per metre along the third axis.
    fn force(&self, leg: &Leg, piece: &Piece, across: f64) -> f64 {
        let (mesh, [from, to]) = (self.flow.mesh(), self.stations(leg, piece, across));
        let [a, b] = [from, to].map(|end| end.head - end.at[mesh.up() as usize]);
        if a.max(b) <= 0.0 {
            return 0.0;
        }
        let wet = [(a, 0.0), (b, 1.0)].map(|(own, end)| if own < 0.0 { a / (a - b) } else { end });
        let load = |share: f64| {
            (a + share * (b - a)) * mesh.breadth(from.at[0] + share * (to.at[0] - from.at[0]))
        };
        // Simpson's rule is exact, since the pressure and the breadth are both linear.
        let mean = (load(wet[0]) + 4.0 * load(wet[0].midpoint(wet[1])) + load(wet[1])) / 6.0;
        UNIT_WEIGHT_OF_WATER * (wet[1] - wet[0]) * (to.distance - from.distance) * mean
    }

    fn profile(&self, lines: &[[Xy; 2]]) -> Vec<Vec<Station>> {
        let middle = self.range[0].midpoint(self.range[1]);
        let segments = lines
            .iter()
            .map(|line| line.map(|end| self.point(end, middle)));
        let pieces = self.flow.transects(&Vec::from_iter(segments));
        let (mut parts, mut before): (Vec<Vec<Station>>, _) = (Vec::new(), 0.0);
        for (leg, pieces) in self.legs.iter().zip(&pieces) {
            for piece in pieces {
                let mut ends = self.stations(leg, piece, middle);
                ends.iter_mut().for_each(|end| end.distance += before);
                let is_joined = |part: &&mut Vec<Station>| {
                    (part.last()).is_some_and(|last| {
                        ends[0].distance - last.distance < 4.0 * leg.aside.norm()
                    })
                };
                match parts.last_mut().filter(is_joined) {
                    // The head jumps at a sheet pile.
                    Some(part)
                        if part
                            .last()
                            .is_some_and(|last| (last.head - ends[0].head).abs() < 1e-6) =>
                    {
                        part.push(ends[1])
                    }
                    Some(part) => part.extend(ends),
                    None => parts.push(ends.to_vec()),
                }
            }
            before += leg.step().norm();
        }
        parts
    }
}
