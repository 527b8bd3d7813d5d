//! What each element and contact adds to the saturated conductance of each of its edges.

use nalgebra::Vector3;

use super::ground::Ground;
use crate::mesh::shape::Triangle;
use crate::mesh::{Column, Prisms};

/// A part of one edge's conductance.
#[derive(Clone, Copy)]
pub(crate) struct Share<'a> {
    /// Nodes of the mesh. An edge from a node to itself goes on to the next plane.
    pub ends: [u32; 2],
    pub zone: u32,
    /// The lowest and highest elevation of the element.
    pub reach: [f64; 2],
    /// The index of the contact that it belongs to, if any.
    pub contact: Option<usize>,
    /// At the conductivity of the extent's tetrahedron.
    size: f64,
    extent: Extent<'a>,
}

#[derive(Clone, Copy)]
enum Extent<'a> {
    /// The size is a conductance.
    Single { tetrahedron: usize, plane: usize },
    /// An edge of the section, whose size is a conductance for each metre along z.
    Across(&'a Prisms, &'a Column),
    /// An edge along z, whose size is the conductance of one metre.
    Along(&'a Prisms, &'a Column),
}

impl Share<'_> {
    /// Visits each element that has a part in it, with a plane and its conductance from there, m²/s.
    #[inline(always)]
    pub fn for_each_part(&self, ground: &Ground, mut visit: impl FnMut(usize, usize, f64)) {
        let (prisms, column) = match self.extent {
            Extent::Single { tetrahedron, plane } => {
                return visit(ground.element_of(tetrahedron), plane, self.size);
            }
            Extent::Across(prisms, column) | Extent::Along(prisms, column) => (prisms, column),
        };
        let unit = self.size / ground.ks(column.tetrahedron);
        for layer in column.layers.clone() {
            let tetrahedron = prisms.tetrahedra(column.triangle, layer).start;
            let (element, size) = (
                ground.element_of(tetrahedron),
                unit * ground.ks(tetrahedron),
            );
            if let Extent::Across(..) = self.extent {
                let half = size * 0.5 * (prisms.z[layer + 1] - prisms.z[layer]);
                visit(element, layer, half);
                visit(element, layer + 1, half);
            } else {
                visit(element, layer, size * prisms.per_thickness[layer]);
            }
        }
    }

    /// Adds its conductance from each plane.
    #[inline(always)]
    pub fn add_to(&self, ground: &Ground, by_plane: &mut [f64]) {
        match (self.extent, &ground.element_ks) {
            (Extent::Across(prisms, column), None) => {
                prisms.lump(self.size, &column.layers, by_plane);
            }
            (Extent::Along(prisms, Column { layers, .. }), None) => {
                let inverses = &prisms.per_thickness[layers.clone()];
                for (sum, inverse) in by_plane[layers.clone()].iter_mut().zip(inverses) {
                    *sum += self.size * inverse;
                }
            }
            _ => self.for_each_part(ground, |_, plane, part| by_plane[plane] += part),
        }
    }
}

/// Visits every share of every edge.
#[inline(always)]
pub(crate) fn for_each_share(ground: &Ground, mut visit: impl FnMut(Share)) {
    let mesh = &ground.mesh;
    if let Some(prisms) = ground.layers() {
        for column in ground.columns.iter() {
            of_column(ground, prisms, column, &mut visit);
        }
    } else {
        for index in mesh.nearby_order().iter().map(|&index| index as usize) {
            let (corners, shape) = (mesh.tetrahedra()[index], mesh.shape(index));
            let weighted = ground.conductivity(index) * shape.volume();
            let gradients = shape.gradients();
            of_simplex(ground, index, corners, gradients, weighted, &mut visit);
        }
    }
    for (index, contact) in ground.contacts().iter().enumerate() {
        let mut visit = |share: Share| {
            let contact = Some(index);
            visit(Share { contact, ..share });
        };
        for face in contact.faces() {
            let (shape, source) = (
                Triangle::new(mesh.nodes(), face.corners),
                face.source(ground),
            );
            let weighted = ground.conductivity(source) * shape.area() * contact.thickness;
            let gradients = shape.gradients();
            of_simplex(
                ground,
                source,
                face.corners,
                gradients,
                weighted,
                &mut visit,
            );
        }
    }
}

/// A tetrahedron, or a triangle that has its soil.
#[inline(always)]
fn of_simplex<const N: usize>(
    ground: &Ground,
    tetrahedron: usize,
    corners: [u32; N],
    gradients: [Vector3<f64>; N],
    conductivity_times_volume: Vector3<f64>,
    visit: &mut impl FnMut(Share),
) {
    let (zone, reach) = (ground.zone_of[tetrahedron], ground.reach(&corners));
    for_each_edge(
        corners,
        gradients,
        conductivity_times_volume,
        |ends, size| {
            let [a, b] = ends.map(|node| ground.place(node));
            if a != b {
                let plane = a[1].min(b[1]) as usize;
                visit(Share {
                    ends,
                    zone,
                    reach,
                    contact: None,
                    size,
                    extent: Extent::Single { tetrahedron, plane },
                });
            }
        },
    );
}

/// Each prism's three tetrahedra go together, with their flow across the section lumped onto its
/// two planes. Left on the edges that slant between the planes, that flow would carry trickling
/// water along the extrusion, always the same way.
#[inline(always)]
fn of_column(ground: &Ground, prisms: &Prisms, column: &Column, visit: &mut impl FnMut(Share)) {
    let corners = column.corners(ground.mesh.tetrahedra());
    let (zone, reach) = (ground.zone_of[column.tetrahedron], ground.reach(&corners));
    let share = |ends, size, extent| Share {
        ends,
        zone,
        reach,
        contact: None,
        size,
        extent,
    };
    let shape = Triangle::new(ground.mesh.nodes(), corners);
    let weighted = ground.conductivity(column.tetrahedron) * shape.area();
    for_each_edge(corners, shape.gradients(), weighted, |ends, size| {
        visit(share(ends, size, Extent::Across(prisms, column)));
    });
    for corner in corners {
        let extent = Extent::Along(prisms, column);
        visit(share([corner; 2], weighted.z / 3.0, extent));
    }
}

/// Visits the ends and conductance of each edge of one element.
#[inline(always)]
fn for_each_edge<const N: usize>(
    corners: [u32; N],
    gradients: [Vector3<f64>; N],
    conductivity_times_volume: Vector3<f64>,
    mut visit: impl FnMut([u32; 2], f64),
) {
    let flows = gradients.map(|gradient| gradient.component_mul(&conductivity_times_volume));
    let diagonal: [f64; N] = std::array::from_fn(|i| flows[i].dot(&gradients[i]));
    for i in 0..N {
        for j in 0..i {
            let conductance = -flows[i].dot(&gradients[j]);
            // An edge opposite a right angle conducts nothing, and leaving it out halves the
            // work on a mesh cut from boxes.
            if conductance.abs() > 1e-11 * diagonal[i].min(diagonal[j]) {
                visit([corners[i], corners[j]], conductance);
            }
        }
    }
}
