//! A dam's tetrahedral mesh: one graded section, extruded along the axis round the wraparound.

mod grid;
mod lines;
mod outline;
mod section;

use fem3d::{Mesh, MeshError, Section};

use super::Dam;
use grid::Resolution;

/// The section that a dam's baseline and all its wraparounds share, so that most of its error
/// cancels in their ratios.
#[derive(Clone, Debug)]
pub(super) struct DamSection {
    pub section: Section,
    resolution: Resolution,
    /// X of the wraparound's faces, on the grid.
    faces: [f64; 2],
}

impl DamSection {
    pub fn new(dam: &Dam, refine: f64) -> Self {
        let (sides, resolution) = (dam.sides(), Resolution::new(dam, refine));
        let lines = grid::section_lines(dam, &sides, resolution);
        let on_grid =
            |x: f64| lines[0][lines[0].partition_point(|&line| line < x - grid::tolerance(dam))];
        Self {
            section: section::triangulate(dam, &sides, &lines),
            resolution,
            faces: dam.wall_faces().map(on_grid),
        }
    }

    /// The Z of each plane of nodes, for a wraparound of `length`.
    pub fn planes(&self, dam: &Dam, length: f64) -> Vec<f64> {
        grid::planes(dam, length, self.resolution)
    }

    /// Whether a point of the section is within the concrete on the plane `z`, and so no node.
    pub fn is_in_wall(&self, point: usize, z: f64, length: f64) -> bool {
        let x = self.section.points[point][0];
        z < length && self.faces[0] < x && x < self.faces[1]
    }

    /// The mesh on `planes`. Its nodes are the section's points, plane by plane, less those in the wall.
    pub fn extrude(&self, planes: &[f64], length: f64) -> Result<Mesh, MeshError> {
        let section = &self.section;
        let x = |point: u32| section.points[point as usize][0];
        let is_wall = |corners: &[u32; 3]| {
            corners
                .iter()
                .all(|&point| (self.faces[0]..=self.faces[1]).contains(&x(point)))
        };
        let in_wall: Vec<bool> = section.triangles.iter().map(is_wall).collect();
        let tip = planes.partition_point(|&z| z < length);

        let mut contact = Vec::new();
        for (corners, &is_wall) in section.triangles.iter().zip(&in_wall) {
            let plane = if is_wall { tip } else { 0 };
            contact.push(corners.map(|point| section.node(point, plane)));
        }
        for point in 1..section.points.len() as u32 {
            if x(point - 1) == x(point) && self.faces.contains(&x(point)) {
                contact.extend((0..tip).flat_map(|layer| section.side([point - 1, point], layer)));
            }
        }
        let builder = section.extrude(planes, |triangle, layer| layer >= tip || !in_wall[triangle]);
        builder.surface(Dam::CONTACT, contact).build()
    }
}
