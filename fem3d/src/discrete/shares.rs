//! What each element and contact adds to the saturated conductance of each of its edges.

use super::ground::Ground;
use crate::mesh::cells::{Cells, accumulate};
use crate::mesh::{Column, Prisms, base};

/// A part of one edge's conductance.
#[derive(Clone, Copy)]
pub(crate) struct Share<'a> {
    /// Nodes of the mesh. An edge from a node to itself goes on to the next plane.
    pub ends: [u32; 2],
    pub zone: u32,
    /// The lowest and highest elevation of the element. Its cells meet half-way to those.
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
                let [first, second] = prisms.parts[layer];
                visit(element, layer, size * first);
                visit(element, layer + 1, size * second);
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
            _ => self.for_each_part(ground, |_, plane, part| {
                accumulate(&mut by_plane[plane], part)
            }),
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
    } else if mesh.is_plane() && ground.has_whole_prisms {
        for (index, &corners) in mesh.tetrahedra().iter().enumerate().step_by(3) {
            of_sheet(ground, index, base(corners), 1.0, &mut visit);
        }
    } else {
        for &index in mesh.nearby_order() {
            of_tetrahedron(ground, index as usize, &mut visit);
        }
    }
    for (index, contact) in ground.contacts().iter().enumerate() {
        let mut visit = |share: Share| {
            let contact = Some(index);
            visit(Share { contact, ..share });
        };
        for face in contact.faces() {
            let source = face.source(ground);
            of_sheet(ground, source, face.corners, contact.thickness, &mut visit);
        }
    }
}

#[inline(always)]
fn of_tetrahedron(ground: &Ground, index: usize, visit: &mut impl FnMut(Share)) {
    let (corners, shape) = (ground.mesh.tetrahedra()[index], ground.mesh.shape(index));
    let (reach, gradients) = (ground.reach(&corners), shape.gradients());
    let weighted = ground.conductivity(index) * ground.mesh.volume_of(index, &shape);
    let flows = gradients.map(|gradient| weighted * gradient);
    let diagonal = [0, 1, 2, 3].map(|i| flows[i].dot(&gradients[i]));
    for i in 0..4 {
        for j in 0..i {
            let conductance = -flows[i].dot(&gradients[j]);
            // An edge opposite a right angle conducts nothing, and leaving it out halves the
            // work on a mesh cut from boxes.
            if conductance.abs() > 1e-11 * diagonal[i].min(diagonal[j]) {
                let ends = [corners[i], corners[j]];
                single(ground, index, ends, reach, conductance, visit);
            }
        }
    }
}

/// A triangle that has a tetrahedron's soil.
#[inline(always)]
fn of_sheet(
    ground: &Ground,
    tetrahedron: usize,
    corners: [u32; 3],
    thickness: f64,
    visit: &mut impl FnMut(Share),
) {
    let conductivity = ground.conductivity(tetrahedron) * thickness;
    let cells = Cells::new(&ground.mesh, corners, conductivity);
    for (ends, size) in sides(corners, &cells) {
        let reach = reach(ground, corners, &ends, &cells);
        single(ground, tetrahedron, ends, reach, size, visit);
    }
}

#[inline(always)]
fn single(
    ground: &Ground,
    tetrahedron: usize,
    ends: [u32; 2],
    reach: [f64; 2],
    size: f64,
    visit: &mut impl FnMut(Share),
) {
    let [a, b] = ends.map(|node| ground.place(node));
    if a != b {
        let plane = a[1].min(b[1]) as usize;
        visit(Share {
            ends,
            zone: ground.zone_of[tetrahedron],
            reach,
            contact: None,
            size,
            extent: Extent::Single { tetrahedron, plane },
        });
    }
}

/// Each prism's three tetrahedra go together, with their flow across the section lumped onto its
/// two planes. Left on the edges that slant between the planes, that flow would carry trickling
/// water along the extrusion, always the same way.
#[inline(always)]
fn of_column(ground: &Ground, prisms: &Prisms, column: &Column, visit: &mut impl FnMut(Share)) {
    let corners = column.corners(ground.mesh.tetrahedra());
    let conductivity = ground.conductivity(column.tetrahedron);
    let cells = Cells::new(&ground.mesh, corners, conductivity);
    let share = |ends: [u32; 2], size, extent| Share {
        ends,
        zone: ground.zone_of[column.tetrahedron],
        reach: reach(ground, corners, &ends, &cells),
        contact: None,
        size,
        extent,
    };
    for (ends, size) in sides(corners, &cells) {
        visit(share(ends, size, Extent::Across(prisms, column)));
    }
    for (corner, area) in corners.into_iter().zip(cells.areas) {
        let extent = Extent::Along(prisms, column);
        visit(share([corner; 2], conductivity.diagonal.z * area, extent));
    }
}

/// The ends and conductance of each side that conducts.
#[inline(always)]
fn sides([a, b, c]: [u32; 3], cells: &Cells) -> impl Iterator<Item = ([u32; 2], f64)> {
    let sides = [[c, b], [c, a], [b, a]].into_iter().zip(cells.conductances);
    sides.filter(|&(_, conductance)| conductance != 0.0)
}

/// The [`Share::reach`] of a triangle, from an edge with these `ends`.
#[inline(always)]
fn reach(ground: &Ground, corners: [u32; 3], ends: &[u32; 2], cells: &Cells) -> [f64; 2] {
    let ([bottom, top], [low, high]) = (ground.reach(&corners), ground.reach(ends));
    // Where the cells meet far outside a triangle, that says nothing of its flow's height.
    let stretch = |room: f64, by: f64| room + by.clamp(-0.8 * room, 0.8 * room);
    [
        low - stretch(low - bottom, -2.0 * cells.lift),
        high + stretch(top - high, 2.0 * cells.lift),
    ]
}
