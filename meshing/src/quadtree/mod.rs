//! Any section, triangulated on a graded quadtree.
//!
//! A [`Drawing`] becomes a [`Layout`] of segments round cells, which is surveyed for places that
//! need small elements. The segments are divided, each cell is filled with a graded lattice and
//! triangulated where its soil is isotropic, and the cells are joined.

mod assembly;
mod boundary;
mod boxes;
mod corner;
mod cutoff;
mod division;
mod gaps;
mod grading;
mod guides;
mod lattice;
mod layout;
#[cfg(test)]
mod outline_tests;
mod outlines;
mod overlay;
mod points;
mod rows;
mod sizing;
mod sparing;
mod survey;
#[cfg(test)]
mod tests;
mod triangulation;
mod wells;

use rayon::prelude::*;

use crate::drawing::Drawing;
use crate::error::{Culprit, DrawingError, Fault};
use crate::geometry::{Line, Polygon};
use crate::mesher::Triangulated;
use assembly::Assembly;
use division::Division;
use layout::Layout;
use sizing::Sizes;
use triangulation::ZoneTriangulation;

/// The most points that a section's mesh may have.
const MAX_POINTS: usize = 2_000_000;

/// Fewer points than this are not worth waking another thread for.
const FEWEST_SHARED: usize = 20_000;

/// Meshes the section, with every element size divided by `refine`.
pub(crate) fn triangulate(drawing: &Drawing, refine: f64) -> Result<Triangulated, DrawingError> {
    let mut layout = drawing.layout()?;
    let sizes = Sizes::new(drawing, &layout, refine);
    let too_fine = || Fault::TooFine { limit: MAX_POINTS }.of(Culprit::Section);
    if sizes.fewest_points(&layout) > MAX_POINTS as f64 {
        return Err(too_fine());
    }
    layout.add_guides(&sizes.guides)?;
    let division = Division::new(&layout, &sizes)?;
    // Each zone's interior points, and the number of the first.
    let (mut interiors, mut count) = (Vec::new(), division.points.len());
    for (zone, sizes) in sizes.zones.iter().enumerate() {
        let room = MAX_POINTS.saturating_sub(count);
        let interior =
            lattice::interior_points(&layout, &division, zone, sizes, room).ok_or_else(too_fine)?;
        let first = count;
        count += interior.len();
        interiors.push((interior, first));
    }
    let zones = interiors.par_iter().zip(&sizes.zones).enumerate();
    let zones = zones.with_min_len(if count < FEWEST_SHARED { usize::MAX } else { 1 });
    let triangles: Vec<_> = zones
        .map(|(zone, ((interior, first), sizes))| {
            ZoneTriangulation::new(&layout, &division, zone, sizes.metric, interior)
                .map(|own| own.triangles(*first))
        })
        .collect();
    let mut assembly = Assembly::new(&layout, &division);
    for (zone, triangles) in triangles.into_iter().enumerate() {
        let (interior, metric) = (&interiors[zone].0, sizes.zones[zone].metric);
        assembly.add_zone(
            zone,
            interior.iter().map(|&point| metric.undo(point)),
            triangles?,
        );
    }
    let moved = |side: Line| Line(side.0 + layout.origin, side.1 + layout.origin);
    let section = assembly.finish(drawing);
    Ok(Triangulated {
        weights: vec![[0.0; 2]; section.points.len()],
        section,
        solids: (layout.solids.iter())
            .map(|solid| Polygon(solid.sides().map(moved).collect()))
            .collect(),
        stacks: layout.stacks,
    })
}

impl Drawing {
    pub(crate) fn layout(&self) -> Result<Layout, DrawingError> {
        let lines = (self.boundaries.iter().flat_map(|boundary| &boundary.along))
            .chain(self.cutoffs.iter().map(|cutoff| &cutoff.along))
            .chain(self.structures.iter().map(|structure| &structure.outline));
        outlines::check_point_count(lines.map(Vec::len).sum(), Culprit::Section)?;
        let mut layout = Layout::of_zones(self)?;
        for (index, cutoff) in self.cutoffs.iter().enumerate() {
            if cutoff.z.is_none() {
                layout.add_cutoff(index, &cutoff.along)?;
            }
        }
        for index in 0..self.boundaries.len() {
            layout.add_boundary(&self.boundaries, index)?;
        }
        for (index, boundary) in self.boundaries.iter().enumerate() {
            if let fem3d::Boundary::WaterLevel(level) = &boundary.condition {
                for level in level.range() {
                    layout.mark_level(index, level);
                }
            }
        }
        layout.add_solids(self)?;
        Ok(layout)
    }
}

/// Refuses named outlines that overlap, cross themselves or have no area. They need not touch.
pub fn check_outlines(zones: &[(&str, &[[f64; 2]])]) -> Result<(), DrawingError> {
    Layout::new(zones).map(drop)
}
