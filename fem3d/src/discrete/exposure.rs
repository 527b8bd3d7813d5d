//! Which way a boundary faces: what rain falls on, and what water can fall out of.

use nalgebra::Vector3;

use super::contact::faces;
use super::ground::Ground;
use super::patch::BoundaryPatch;
use crate::ProblemError;
use crate::mesh::shape::Triangle;

/// A face whose unit normal rises by less than this is upright.
const UPRIGHT: f64 = 1e-9;

#[derive(Debug)]
pub(crate) struct Exposure {
    pub facets: Vec<Facet>,
    /// The plan area of the faces that look up, at each of the patch's nodes.
    pub catchments: Vec<f64>,
}

/// A triangle of a boundary, as one tetrahedron sees it.
#[derive(Debug)]
pub(crate) struct Facet {
    pub corners: [u32; 3],
    pub tetrahedron: usize,
    /// Each corner's position among the patch's nodes, and its area. Some on an axis have none.
    pub parts: Vec<(usize, f64)>,
    /// The unit normal that points away from the tetrahedron.
    outward: Vector3<f64>,
}

impl Exposure {
    pub(super) fn new(ground: &Ground, patch: &BoundaryPatch) -> Result<Self, ProblemError> {
        let (mesh, mut facets) = (&ground.mesh, Vec::new());
        let index_of = |node| patch.index_of(ground.independent(node));
        for face in faces(mesh, mesh.surface(&patch.name)?)? {
            let corners = face.corners;
            let normal = Triangle::new(mesh.nodes(), corners).normal().normalize();
            let depth = |node| normal.dot(&Vector3::from(ground.position(node)));
            let sides = 1 + usize::from(face.beside[0] != face.beside[1]);
            for tetrahedron in face.beside[..sides].iter().map(|&own| own as usize) {
                let nodes = mesh.tetrahedra()[tetrahedron].into_iter();
                let behind: f64 = nodes.map(|node| depth(corners[0]) - depth(node)).sum();
                let parts = corners.into_iter().zip(mesh.corner_areas(corners));
                facets.push(Facet {
                    corners,
                    tetrahedron,
                    parts: parts
                        .filter_map(|(node, area)| Some((index_of(node)?, area)))
                        .collect(),
                    outward: normal * behind.signum(),
                });
            }
        }
        let mut catchments = vec![0.0; patch.nodes.len()];
        for facet in &facets {
            for &(index, area) in &facet.parts {
                catchments[index] += area * facet.plan_share(ground);
            }
        }
        Ok(Self { facets, catchments })
    }
}

impl Facet {
    /// The plan area of a unit of it, if it looks up.
    pub fn plan_share(&self, ground: &Ground) -> f64 {
        let rise = self.outward[ground.mesh.up() as usize];
        if rise > UPRIGHT { rise } else { 0.0 }
    }

    /// What falls out of a unit of it at unit gradient when the soil is saturated, m/s.
    pub fn drainage(&self, ground: &Ground) -> f64 {
        let up = Vector3::ith(ground.mesh.up() as usize, 1.0);
        let upward = ground.conductivity(self.tetrahedron) * up;
        let flux = -self.outward.dot(&upward);
        if flux > UPRIGHT * upward.norm() {
            flux
        } else {
            0.0
        }
    }
}
