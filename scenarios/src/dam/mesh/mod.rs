//! A dam's tetrahedral mesh: one graded section, extruded along the axis round the wraparound.

mod gauges;
mod grid;
mod lines;
mod outline;
mod projection;
mod section;
mod swing;
mod wall;
mod zones;

use fem3d::{Mesh, MeshError, Section};

pub(super) use projection::Projection;
pub(super) use swing::Swing;

use super::{Dam, DamError, DamSolver};
use grid::Resolution;
use wall::Wall;

/// The section that a dam's baseline and all its wraparounds share, so that most of its error
/// cancels in their ratios.
#[derive(Clone, Debug)]
pub(super) struct DamSection {
    section: Section,
    resolution: Resolution,
    wall: Wall,
}

/// Where the section's planes stand for one wraparound.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub length: f64,
    pub planes: Vec<f64>,
}

impl DamSection {
    pub fn new(dam: &Dam, refine: f64) -> Self {
        Self::with_resolution(dam, Resolution::new(dam, refine))
    }

    /// The section for a transient run. It is graded for the highest water, with the dam's own probes.
    pub fn for_swing(dam: &Dam, refine: f64, swing: Swing) -> Self {
        let mut full = dam.clone();
        if swing.highest > dam.reservoir_level {
            (full.reservoir_level, full.probes) = (swing.highest, dam.all_probes());
        }
        Self::with_resolution(&full, Resolution::new(dam, refine).with_swing(swing))
    }

    fn with_resolution(dam: &Dam, resolution: Resolution) -> Self {
        let sides = dam.sides();
        let lines = grid::section_lines(dam, &sides, resolution);
        let section = section::triangulate(dam, &sides, &lines);
        Self {
            wall: Wall::new(dam, &section),
            section,
            resolution,
        }
    }

    /// The planes for a wraparound of `length`, which counts as none if it has no width.
    pub fn layout(&self, dam: &Dam, length: f64) -> Result<Layout, DamError> {
        if !(0.0..dam.length).contains(&length) {
            let dam_length = dam.length;
            return Err(DamError::Length { length, dam_length });
        }
        let length = if dam.wraparound.width > 0.0 {
            length
        } else {
            0.0
        };
        let planes = grid::planes(dam, length, self.resolution);
        let tetrahedra = self.tetrahedra_between(&planes);
        if tetrahedra > DamSolver::MOST_TETRAHEDRA {
            return Err(DamError::TooLarge { tetrahedra });
        }
        Ok(Layout { length, planes })
    }

    /// About how many tetrahedra the mesh would have with a wraparound of `length`.
    pub fn tetrahedra(&self, dam: &Dam, length: f64) -> usize {
        self.tetrahedra_between(&grid::planes(dam, length, self.resolution))
    }

    fn tetrahedra_between(&self, planes: &[f64]) -> usize {
        3 * self.section.triangles.len() * (planes.len() - 1)
    }

    pub fn points(&self) -> &[[f64; 2]] {
        &self.section.points
    }

    /// The section as a slab, with no concrete.
    pub fn plane(&self) -> Result<Mesh, MeshError> {
        self.section.plane_mesh()
    }

    /// The points of the section that are nodes on the plane `z`: all but those within the concrete.
    pub fn soil_points(&self, z: f64, length: f64) -> impl Iterator<Item = usize> {
        let buried = self.wall.buries.iter().enumerate();
        buried.filter_map(move |(point, &is_buried)| (z >= length || !is_buried).then_some(point))
    }

    /// The whole mesh. Its nodes are the section's points, plane by plane, less those in the wall.
    pub fn extrude(&self, Layout { length, planes }: &Layout) -> Result<Mesh, MeshError> {
        let (section, in_wall) = (&self.section, &self.wall.fills);
        let tip = planes.partition_point(|z| z < length);

        let mut contact = Vec::new();
        for (corners, &is_wall) in section.triangles.iter().zip(in_wall) {
            let plane = if is_wall { tip } else { 0 };
            contact.push(corners.map(|point| section.node(point, plane)));
        }
        for &edge in &self.wall.edges {
            contact.extend((0..tip).flat_map(|layer| section.side(edge, layer)));
        }
        let builder = section.extrude(planes, |triangle, layer| layer >= tip || !in_wall[triangle]);
        builder.surface(Dam::CONTACT, contact).build()
    }
}
