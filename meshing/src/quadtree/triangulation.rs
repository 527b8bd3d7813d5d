//! One zone's constrained Delaunay triangulation, in its metric.

use std::collections::{HashMap, HashSet};

use spade::handles::FixedDirectedEdgeHandle;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::division::Division;
use super::layout::Layout;
use crate::error::{Culprit, DrawingError, Fault};
use crate::geometry::{Metric, Vec2};

pub(super) struct ZoneTriangulation {
    triangulation: ConstrainedDelaunayTriangulation<Point2<f64>>,
    /// The division's number for each of the first vertices. The interior ones follow them.
    nodes: Vec<usize>,
    /// Each piece of a segment, as the edge that has the zone on its left.
    pieces: Vec<(usize, usize, FixedDirectedEdgeHandle)>,
}

impl ZoneTriangulation {
    pub fn new(
        layout: &Layout,
        division: &Division,
        zone: usize,
        metric: Metric,
        interior: &[Vec2],
    ) -> Result<Self, DrawingError> {
        let mut nodes = Vec::new();
        let mut vertex_of = HashMap::new();
        let mut vertex = |node: usize| {
            *vertex_of.entry(node).or_insert_with(|| {
                nodes.push(node);
                nodes.len() - 1
            })
        };
        let mut sides = Vec::new();
        for (segment, chain) in division.chains.iter().enumerate() {
            for hand in (0..2).filter(|&hand| layout.segments[segment].zones[hand] == Some(zone)) {
                let pieces = chain.windows(2).enumerate();
                sides.extend(pieces.map(|(piece, ends)| {
                    (segment, piece, [vertex(ends[hand]), vertex(ends[1 - hand])])
                }));
            }
        }

        let degenerate = |vertex: usize| {
            let (name, at) = (
                layout.names[zone].clone(),
                layout.spot(division.points[nodes[vertex]]),
            );
            Fault::Degenerate { zone: name, at }.of(Culprit::Zone(zone))
        };
        let places = nodes
            .iter()
            .map(|&node| metric.apply(division.points[node]))
            .chain(interior.iter().copied());
        let vertices = places
            .map(|place| spade::mitigate_underflow(Point2::new(place.x, place.y)))
            .collect();
        let constraints = sides.iter().map(|side| side.2).collect();
        // A constraint that is left out shows below, as an edge that cannot be found.
        let triangulation =
            ConstrainedDelaunayTriangulation::<_>::try_bulk_load_cdt(vertices, constraints, |_| ())
                .ok()
                .filter(|loaded| loaded.num_vertices() == nodes.len() + interior.len())
                .ok_or_else(|| degenerate(0))?;
        let mut pieces = Vec::with_capacity(sides.len());
        for (segment, piece, ends) in sides {
            let [from, to] = ends.map(FixedVertexHandle::from_index);
            let edge = triangulation
                .get_edge_from_neighbors(from, to)
                .filter(|edge| edge.is_constraint_edge() && !edge.is_outer_edge());
            pieces.push((
                segment,
                piece,
                edge.ok_or_else(|| degenerate(ends[0]))?.fix(),
            ));
        }
        Ok(Self {
            triangulation,
            nodes,
            pieces,
        })
    }

    /// Each segment and piece, with the third corner of the zone's triangle on it.
    pub fn apexes(&self) -> impl Iterator<Item = (usize, usize, Vec2)> + '_ {
        self.pieces.iter().map(|&(segment, piece, edge)| {
            let apex = self
                .triangulation
                .directed_edge(edge)
                .next()
                .to()
                .position();
            (segment, piece, Vec2::new(apex.x, apex.y))
        })
    }

    /// The triangles inside the zone, anticlockwise, with the interior points numbered from `first_interior`.
    pub fn triangles(&self, first_interior: usize) -> Vec<[usize; 3]> {
        let number = |vertex: usize| {
            self.nodes
                .get(vertex)
                .copied()
                .unwrap_or_else(|| first_interior + vertex - self.nodes.len())
        };
        let is_outside = self.outside();
        let faces = self.triangulation.inner_faces();
        faces
            .filter(|face| !is_outside[face.index()])
            .map(|face| face.vertices().map(|vertex| number(vertex.index())))
            .collect()
    }

    /// Whether each face lies in a bay or a hole. Those are far fewer than the zone's own.
    fn outside(&self) -> Vec<bool> {
        let own: HashSet<_> = self.pieces.iter().map(|piece| piece.2).collect();
        let backs = self.pieces.iter().map(|piece| piece.2.rev());
        let mut pending: Vec<_> = backs
            .filter(|back| !own.contains(back))
            .map(|back| self.triangulation.directed_edge(back))
            .collect();
        let mut is_outside = vec![false; self.triangulation.num_all_faces()];
        while let Some(edge) = pending.pop() {
            if let Some(face) = edge.face().as_inner()
                && !std::mem::replace(&mut is_outside[face.index()], true)
            {
                let open = face
                    .adjacent_edges()
                    .into_iter()
                    .filter(|side| !side.is_constraint_edge());
                pending.extend(open.map(|side| side.rev()));
            }
        }
        is_outside
    }
}
