//! Two-dimensional sections: checking their outlines and meshing them.
//!
//! A [`Drawing`] becomes a [`Layout`] of segments, which is surveyed for places that need
//! small elements. The segments are divided, each zone is filled with a graded lattice and
//! triangulated where its soil is isotropic, and the zones are joined.

mod assembly;
mod boundary;
mod corner;
mod cutoff;
mod division;
mod error;
mod gaps;
mod geometry;
mod lattice;
mod layout;
#[cfg(test)]
mod outline_tests;
mod rows;
mod sizing;
mod survey;
#[cfg(test)]
mod tests;
mod triangulation;

use fem3d::{Section, Soil};

use assembly::Assembly;
use division::Division;
use error::Fault;
pub(crate) use error::{Culprit, SectionError};
use geometry::{Polygon, Vec2};
use layout::Layout;
pub(crate) use rows::Swing;
use sizing::Sizes;
use triangulation::ZoneTriangulation;

/// The most points that a section's mesh may have.
pub(crate) const MAX_POINTS: usize = 2_000_000;

/// A section as its author drew it.
pub(crate) struct Drawing<'a> {
    pub zones: Vec<DrawnZone<'a>>,
    pub boundaries: Vec<DrawnBoundary<'a>>,
    /// Walls without thickness, as polylines.
    pub cutoffs: &'a [Vec<[f64; 2]>],
    /// The largest element, if it is not to be chosen.
    pub element_size: Option<f64>,
    /// The lowest head that is given, and one that the flow cannot exceed. Nothing seeps above that.
    pub heads: [f64; 2],
    /// Where the water table may stand, if the flow is transient or has a flux.
    pub swing: Option<Swing>,
    /// Whether a flux sends wetting fronts into the soil.
    pub has_fronts: bool,
}

pub(crate) struct DrawnZone<'a> {
    pub name: &'a str,
    pub outline: &'a [[f64; 2]],
    pub soil: &'a Soil,
}

pub(crate) struct DrawnBoundary<'a> {
    pub name: &'a str,
    pub along: &'a [[f64; 2]],
    pub role: Role,
}

/// As much of a boundary condition as the mesh depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Head,
    WaterLevel { lowest: f64, highest: f64 },
    SeepageFace,
    Flux,
}

impl Drawing<'_> {
    /// Meshes the section, with every element size divided by `refine`.
    pub fn mesh(&self, refine: f64) -> Result<Section, SectionError> {
        let layout = self.layout()?;
        let sizes = Sizes::new(self, &layout, refine);
        let too_fine = || Fault::TooFine { limit: MAX_POINTS }.of(Culprit::Section);
        if sizes.fewest_points(&layout) > MAX_POINTS as f64 {
            return Err(too_fine());
        }
        let division = Division::new(&layout, &sizes)?;
        let mut assembly = Assembly::new(&layout, &division);
        for (zone, sizes) in sizes.zones.iter().enumerate() {
            let first = assembly.point_count();
            let room = MAX_POINTS.saturating_sub(first);
            let interior = lattice::interior_points(&layout, &division, zone, sizes, room)
                .ok_or_else(too_fine)?;
            let triangles =
                ZoneTriangulation::new(&layout, &division, zone, sizes.metric, &interior)?
                    .triangles(first);
            assembly.add_zone(
                zone,
                interior.into_iter().map(|point| sizes.metric.undo(point)),
                triangles,
            );
        }
        Ok(assembly.finish(self))
    }

    fn layout(&self) -> Result<Layout, SectionError> {
        let outlines: Vec<_> = self
            .zones
            .iter()
            .map(|zone| (zone.name, zone.outline))
            .collect();
        let lines = self
            .boundaries
            .iter()
            .map(|boundary| boundary.along.len())
            .chain(self.cutoffs.iter().map(Vec::len));
        layout::check_point_count(lines.sum(), Culprit::Section)?;
        let mut layout = Layout::new(&outlines)?;
        layout.refuse_gaps(&self.zones)?;
        for (index, cutoff) in self.cutoffs.iter().enumerate() {
            layout.add_cutoff(index, cutoff)?;
        }
        for index in 0..self.boundaries.len() {
            layout.add_boundary(&self.boundaries, index)?;
        }
        for (index, boundary) in self.boundaries.iter().enumerate() {
            if let Role::WaterLevel { lowest, highest } = boundary.role {
                layout.mark_level(index, lowest);
                layout.mark_level(index, highest);
            }
        }
        Ok(layout)
    }
}

/// Refuses named outlines that overlap, cross themselves or have no area. They need not touch.
pub(crate) fn check_outlines(zones: &[(&str, &[[f64; 2]])]) -> Result<(), SectionError> {
    Layout::new(zones).map(drop)
}

/// Whether `point` is inside `outline`. A point on the outline may count either way.
pub(crate) fn contains(outline: &[[f64; 2]], point: [f64; 2]) -> bool {
    Polygon(outline.iter().map(|&corner| Vec2::from(corner)).collect()).contains(point.into())
}
