//! Triangulated vertical sections, and their extrusion into tetrahedra.

use std::collections::HashMap;

use super::{Axis, Mesh, MeshBuilder, MeshError, Prisms};

/// A triangulated vertical section: x across, y up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// The points, in metres.
    pub points: Vec<[f64; 2]>,
    /// Indices into `points`.
    pub triangles: Vec<[u32; 3]>,
    /// Named sets of triangles, which become regions.
    pub regions: Vec<(String, Vec<u32>)>,
    /// Named sets of triangle sides, which become surfaces.
    pub edges: Vec<(String, Vec<[u32; 2]>)>,
}

impl Section {
    /// A slab 1 m thick whose two faces share their heads. It gives the 2D finite element
    /// solution at the 2D cost, with flows per metre of width.
    pub fn plane_mesh(&self) -> Result<Mesh, MeshError> {
        self.plane().build()
    }

    /// The same, before it is built. It has two planes.
    pub fn plane(&self) -> MeshBuilder {
        self.extrude(&[0.0, 1.0], |_, _| true).plane()
    }

    /// Extrudes the section through the planes `z`, leaving out the prisms for which
    /// `keep(triangle, layer)` is false. Point `p` on plane `k` is node `k * points.len() + p`
    /// of the builder, to which more surfaces can be added.
    ///
    /// Each kept prism is three consecutive tetrahedra. They are numbered layer by layer, and
    /// within a layer in the order of the triangles, so regions can be added by index too. The
    /// nodes stay in order, plane by plane, when [`MeshBuilder::build`] drops the unused ones.
    /// The tetrahedra have no obtuse angle if the triangle has a right angle at the corner whose
    /// index is the middle one of its three.
    ///
    /// Whichever prisms are kept, and whatever soil each has, the mesh is solved plane by plane,
    /// several times faster than others of its size. Each prism's storage, and its flow across the
    /// section, are then lumped onto its two planes.
    /// [`Problem::is_solved_by_planes`](crate::Problem::is_solved_by_planes) lists the exceptions.
    pub fn extrude(&self, z: &[f64], keep: impl Fn(usize, usize) -> bool) -> MeshBuilder {
        let layers = z.len().saturating_sub(1);
        let nodes = z
            .iter()
            .flat_map(|&z| self.points.iter().map(move |&[x, y]| [x, y, z]))
            .collect();
        let mut tetrahedra = Vec::with_capacity(3 * layers * self.triangles.len());
        let mut first_of_prism = Vec::with_capacity(layers * self.triangles.len());
        let sorted = self.triangles.iter().map(|&corners| ascending(corners));
        let sorted: Vec<_> = sorted
            .map(|corners| (corners, self.is_anticlockwise(corners)))
            .collect();
        for layer in 0..layers {
            for (triangle, (corners, is_anticlockwise)) in sorted.iter().enumerate() {
                let is_kept = keep(triangle, layer);
                first_of_prism.push(is_kept.then_some(tetrahedra.len() as u32));
                if is_kept {
                    let [a, b, c] = corners.map(|point| self.node(point, layer));
                    let [d, e, f] = corners.map(|point| self.node(point, layer + 1));
                    tetrahedra.extend(if *is_anticlockwise == Some(true) {
                        [[a, b, c, f], [a, b, f, e], [a, d, e, f]]
                    } else {
                        [[a, b, f, c], [a, b, e, f], [a, d, f, e]]
                    });
                }
            }
        }

        let mut builder = Mesh::builder(nodes, tetrahedra).up(Axis::Y);
        for (name, triangles) in &self.regions {
            let mut members = Vec::with_capacity(3 * layers * triangles.len());
            for layer in first_of_prism.chunks(self.triangles.len().max(1)) {
                for first in triangles.iter().filter_map(|&t| *layer.get(t as usize)?) {
                    members.extend([first, first + 1, first + 2]);
                }
            }
            builder = builder.region(name, members);
        }
        let owners = self.owners_of_named_edges();
        for (name, edges) in &self.edges {
            let mut faces = Vec::new();
            for &edge in edges {
                let owners = &owners[&ascending(edge)];
                for layer in (0..layers).filter(|&k| owners.iter().any(|&t| keep(t, k))) {
                    faces.extend(self.side(edge, layer));
                }
            }
            builder = builder.surface(name, faces);
        }
        let corners = sorted.iter().map(|&(corners, turn)| turn.map(|_| corners));
        let prisms = |triangles| Prisms::new(self.points.len(), triangles, z, first_of_prism);
        builder.extruded(corners.collect::<Option<_>>().and_then(prisms))
    }

    /// `None` if a corner is not a point.
    fn is_anticlockwise(&self, corners: [u32; 3]) -> Option<bool> {
        let [a, b, c] = corners.map(|point| self.points.get(point as usize));
        let (a, b, c) = (a?, b?, c?);
        Some((b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]))
    }

    /// The builder's index for `point` on a plane of [`Section::extrude`].
    pub fn node(&self, point: u32, plane: usize) -> u32 {
        (plane * self.points.len()) as u32 + point
    }

    /// The two faces that `edge` sweeps out across a layer of [`Section::extrude`].
    pub fn side(&self, edge: [u32; 2], layer: usize) -> [[u32; 3]; 2] {
        let [a, b] = ascending(edge).map(|point| self.node(point, layer));
        let [d, e] = ascending(edge).map(|point| self.node(point, layer + 1));
        [[a, b, e], [a, d, e]]
    }

    fn owners_of_named_edges(&self) -> HashMap<[u32; 2], Vec<usize>> {
        let named = self.edges.iter().flat_map(|(_, edges)| edges);
        let mut owners: HashMap<_, _> = named.map(|&edge| (ascending(edge), Vec::new())).collect();
        let mut is_named = vec![false; self.points.len()];
        for &point in owners.keys().flatten() {
            if let Some(is_named) = is_named.get_mut(point as usize) {
                *is_named = true;
            }
        }
        // Hashing every side would take longer than extruding it.
        let could_be = |side: &[u32; 2]| {
            side.iter()
                .all(|&point| is_named.get(point as usize) != Some(&false))
        };
        for (triangle, &[a, b, c]) in self.triangles.iter().enumerate() {
            for side in [[a, b], [b, c], [c, a]].into_iter().filter(could_be) {
                if let Some(list) = owners.get_mut(&ascending(side)) {
                    list.push(triangle);
                }
            }
        }
        owners
    }
}

fn ascending<const N: usize>(mut indices: [u32; N]) -> [u32; N] {
    indices.sort_unstable();
    indices
}
