//! The flow across a fence, from the solver's own links, so that it balances as the boundaries do.
//!
//! The links that a line crosses carry the flow across a zigzag between the nodes' cells. In a
//! section, the elements' velocities add the short steps from its ends to the line's own.

use nalgebra::Vector3;

use super::fence::{Placed, Xy};
use super::{Piece, shares_of};
use crate::discrete::Curves;
use crate::lanes::Lanes;
use crate::mesh::base;
use crate::mesh::cells::Cells;
use crate::{Curve, Point};

/// Where a stretch of the line that lies in the soil starts or stops.
struct End<'a> {
    piece: &'a Piece,
    /// Where the line is read.
    read_at: Xy,
    /// Whether the soil stops there too.
    is_on_outline: bool,
}

impl Placed<'_> {
    pub fn flow_across(&self) -> f64 {
        let path = self.path();
        let mesh = self.flow.mesh();
        let is_section = mesh.is_extruded()
            && self.axes == [0, 1, 2]
            && (mesh.is_plane() || mesh.prisms().is_some());
        self.through_links(&path)
            + if is_section {
                self.past_ends(&path)
            } else {
                0.0
            }
    }

    /// The line where it is read. Each end hooks round the line's own, and so leaves the soil if that
    /// lies on an outline.
    fn path(&self) -> Vec<Xy> {
        let mut path = Vec::new();
        for (index, leg) in self.legs.iter().enumerate() {
            let ([from, to], onward) = (leg.read_at(), leg.step().normalize() * leg.aside.norm());
            match index == 0 {
                true => path.extend([from - 2.0 * leg.aside - 1.3 * onward, from - 0.7 * onward]),
                false => path.push(from + 1.7 * onward),
            }
            match index + 1 == self.legs.len() {
                true => path.extend([to + 0.7 * onward, to - 2.0 * leg.aside + 1.3 * onward]),
                false => path.push(to - 1.7 * onward),
            }
        }
        path
    }

    fn through_links(&self, path: &[Xy]) -> f64 {
        let (ground, network) = (
            &self.flow.problem().posed.ground,
            &self.flow.problem().posed.network,
        );
        let mut node_at = vec![None; network.node_count()];
        for (node, &number) in (0_u32..).zip(&network.numbering.number_of) {
            node_at[number as usize] = Some(node);
        }
        let curves = Curves {
            tables: &network.tables,
            least: 0.0,
        };
        let in_section = |node| {
            let at = ground.position(node);
            Xy::new(at[self.axes[0]], at[self.axes[1]])
        };
        let mut flow = 0.0;
        for (link, conductances) in (0..network.links.len()).map(|index| network.link(index)) {
            let lanes = conductances
                .iter()
                .enumerate()
                .filter_map(|(lane, &conductance)| {
                    let [from, to] = link.nodes.map(|node| node_at[node as usize + lane]);
                    Some(([from?, to?], conductance))
                });
            let Some((first, _)) = lanes.clone().next() else {
                continue;
            };
            for (way, share) in path
                .array_windows()
                .filter_map(|&leg| crossing(leg, first.map(in_section)))
            {
                for (nodes, conductance) in lanes.clone() {
                    let heads = nodes
                        .map(|node| Lanes::splat(self.flow.heads()[node as usize] - ground.datum));
                    let transfer = link.between::<1>(Lanes::splat(conductance), heads, curves);
                    flow += way * self.share_in_range(nodes, share) * transfer.flow.0[0];
                }
            }
        }
        flow
    }

    /// How much of a link's flow passes within the fence's range, given where it crosses.
    fn share_in_range(&self, nodes: [u32; 2], share: f64) -> f64 {
        let (ground, [from, to]) = (&self.flow.problem().posed.ground, self.range);
        if self.range == self.whole {
            return 1.0;
        }
        let [first, last] = nodes.map(|node| ground.position(node)[self.axes[2]]);
        let at = first + share * (last - first);
        let [back, on] = match ground.layers().filter(|_| self.axes[2] == 2) {
            Some(layers) => {
                let plane = ground.place(nodes[0])[1] as usize;
                let part =
                    |layer: usize, end: usize| layers.parts.get(layer).map_or(0.0, |own| own[end]);
                [part(plane.wrapping_sub(1), 1), part(plane, 0)]
            }
            None => [1e-6 * (to - from); 2],
        };
        let cell = [(at - back).max(self.whole[0]), (at + on).min(self.whole[1])];
        (cell[1].min(to) - cell[0].max(from)).max(0.0) / (cell[1] - cell[0])
    }

    /// What passes between the zigzag's ends and those of each stretch of the line in the soil.
    fn past_ends(&self, path: &[Xy]) -> f64 {
        let lines = Vec::from_iter(path.array_windows().copied());
        let (pieces, pressure_heads) = (self.in_sections(&lines), self.flow.pressure_heads());
        let mut flow = 0.0;
        for (&[_, width], pieces) in self.sections.iter().zip(pieces.chunks(lines.len())) {
            // Each piece, with its ends counted in lines from the start of the path.
            let placed = (0..lines.len()).flat_map(|line| {
                (pieces[line].iter())
                    .map(move |piece| (piece, line, piece.shares.map(|share| line as f64 + share)))
            });
            let placed = Vec::from_iter(placed);
            for stretch in placed.chunk_by(|before, after| after.2[0] - before.2[1] < 1e-5) {
                for (end, way) in [(0, -1.0), (1, 1.0)] {
                    let (piece, line, counts) = stretch[end * (stretch.len() - 1)];
                    let end = End {
                        piece,
                        read_at: lines[line][0].lerp(&lines[line][1], piece.shares[end]),
                        is_on_outline: counts[end] != (end * lines.len()) as f64,
                    };
                    flow += way * width * self.past(&end, &pressure_heads).unwrap_or(0.0);
                }
            }
        }
        flow
    }

    /// Across the step from the zigzag's end to the line's, per metre. `None` on a closed outline,
    /// and under suction, where an element's velocity is too rough.
    fn past(&self, end: &End, pressure_heads: &[f64]) -> Option<f64> {
        let (flow, tetrahedron) = (self.flow, end.piece.tetrahedron);
        let (mesh, ground) = (flow.mesh(), &flow.problem().posed.ground);
        let corners = base(mesh.tetrahedra()[tetrahedron]);
        let is_wet = |node: u32| pressure_heads[node as usize] >= -flow.pressure_rounding();
        if !corners.into_iter().all(is_wet) && ground.soil(tetrahedron).curve != Curve::Saturated {
            return None;
        }
        let shares = match end.is_on_outline {
            false => Cells::meeting(mesh, corners, ground.conductivity(tetrahedron)),
            true => {
                let own = shares_of(mesh, corners, self.point(end.read_at, 0.0));
                let apart = (0..3).min_by(|&a, &b| own[a].total_cmp(&own[b]))?;
                let is_open = |corner: usize| flow.node_inflows()[corners[corner] as usize] != 0.0;
                (0..3)
                    .all(|corner| corner == apart || is_open(corner))
                    .then_some(())?;
                Cells::meeting_on_side(mesh, corners, ground.conductivity(tetrahedron), apart)
            }
        };
        let places = corners.map(|node| Vector3::from(mesh.nodes()[node as usize]).xy());
        let start = places[0]
            + (1..3)
                .map(|k| (places[k] - places[0]) * shares[k])
                .sum::<Xy>();
        let own_ends = [self.legs.first()?.ends[0], self.legs.last()?.ends[1]].into_iter();
        let mut near =
            own_ends.filter(|own| (own - end.read_at).norm() < 3.0 * self.legs[0].aside.norm());
        let step = near.next().unwrap_or(end.read_at) - start;
        let velocity: Point = flow
            .velocity(tetrahedron, flow.gradient(tetrahedron), pressure_heads)
            .into();
        Some(mesh.breadth(start.x + step.x / 2.0) * Xy::new(velocity[0], velocity[1]).perp(&step))
    }
}

/// If a `link` crosses a `leg`: 1 from left to right or else -1, and how far along the link.
fn crossing(leg: [Xy; 2], link: [Xy; 2]) -> Option<(f64, f64)> {
    let leftness = |[from, to]: [Xy; 2], at: Xy| (to - from).perp(&(at - from));
    let [from, to] = link.map(|end| leftness(leg, end));
    let is_met = || (leftness(link, leg[0]) > 0.0) != (leftness(link, leg[1]) > 0.0);
    ((from > 0.0) != (to > 0.0) && is_met()).then(|| ((from - to).signum(), from / (from - to)))
}
