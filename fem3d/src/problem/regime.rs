//! Which [`Averaging`] suits a flow.

use super::Posed;
use crate::discrete::{Averaging, BoundaryPatch, Ground, Rule, widen};
use crate::{Boundary, Curve, Start};

/// A water table that crosses fewer elements than this loses more by filling them one at a time than
/// by taking the soil above it to drain at once.
const FEWEST_CROSSED: f64 = 8.0;

/// Steady water stands still above the water table, unless a boundary moves it.
pub(super) fn steady(ground: &Ground, patches: &[BoundaryPatch]) -> Averaging {
    if (patches.iter()).any(|patch| drives_unsaturated_flow(ground, patch)) {
        Averaging::AtLevel
    } else {
        Averaging::OverBand
    }
}

/// Fronts and delayed drainage need [`Averaging::AtLevel`], if the mesh is fine enough for it.
pub(super) fn transient(ground: &Ground, patches: &[BoundaryPatch], start: &Start) -> Averaging {
    let ranges = patches
        .iter()
        .filter_map(|patch| level_range(ground, patch));
    let (levels, swing) = match *start {
        Start::Steady => {
            let swings = ranges.clone().map(|[low, high]| high - low);
            (ranges.fold(NOWHERE, widen), swings.fold(0.0, f64::max))
        }
        Start::Hydrostatic(level) => {
            let seeps = |patch: &&BoundaryPatch| is_outlet(patch);
            let outlets = patches
                .iter()
                .filter(seeps)
                .map(|patch| lowest_point(ground, patch));
            let [low, high] = ranges.fold([level; 2], widen);
            let low = outlets.fold(low, f64::min);
            ([low, high], high - low)
        }
        Start::PressureHead(_) | Start::Heads(_) => return Averaging::AtLevel,
    };
    if swing >= FEWEST_CROSSED * element_height(ground, levels) {
        Averaging::AtLevel
    } else {
        steady(ground, patches)
    }
}

/// Under a pond the other links conduct in full, so obtuse ones must too. Elsewhere a band is more
/// accurate where they are many, and levels converge more often where they are few, as in a mesh
/// that is made from a section.
pub(super) fn is_obtuse_at_level(ground: &Ground, patches: &[BoundaryPatch]) -> bool {
    has_pond(ground, patches) || ground.mesh.is_plane() || ground.layers().is_some()
}

/// Whether obtuse links could be read the other way too.
pub(super) fn has_choice(ground: &Ground, patches: &[BoundaryPatch], averaging: Averaging) -> bool {
    averaging == Averaging::OverBand && !has_pond(ground, patches)
}

/// Whether open water lies wholly above an outlet, so that it can drain straight down. A fall of
/// under a twentieth of the model's height does not count.
fn has_pond(ground: &Ground, patches: &[BoundaryPatch]) -> bool {
    let (mut highest_bed, mut outlet) = (f64::NEG_INFINITY, f64::INFINITY);
    for patch in patches {
        let bed = lowest_point(ground, patch);
        if let Some([low, high]) = level_range(ground, patch) {
            outlet = outlet.min(low.max(bed));
            if high >= bed - ROUNDING * ground.height {
                highest_bed = highest_bed.max(bed);
            }
        } else if is_outlet(patch) {
            outlet = outlet.min(bed);
        }
    }
    highest_bed - outlet > 0.05 * ground.height
}

/// The lowest and highest head that it holds, at its lowest point.
fn level_range(ground: &Ground, patch: &BoundaryPatch) -> Option<[f64; 2]> {
    match patch.boundary()? {
        Boundary::Head(level) | Boundary::WaterLevel(level) => Some(level.range()),
        Boundary::PressureHead(head) => {
            Some(head.range().map(|head| head + lowest_point(ground, patch)))
        }
        _ => None,
    }
}

/// Whether water can leave by it, though it holds no head.
fn is_outlet(patch: &BoundaryPatch) -> bool {
    use Boundary::{FreeDrainage, Rain, SeepageFace};
    matches!(
        patch.boundary(),
        Some(SeepageFace | Rain { .. } | FreeDrainage)
    )
}

/// Levels that differ by this share of the model's height are one.
const ROUNDING: f64 = 1e-6;
const NOWHERE: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

/// Whether it has a flux at any time, or holds a suction that no water beside it accounts for.
fn drives_unsaturated_flow(ground: &Ground, patch: &BoundaryPatch) -> bool {
    let is_suction = |&(node, _): &(u32, f64), head: f64| {
        head < ground.mesh.elevation(node) - ROUNDING * ground.height
    };
    let mut nodes = patch.nodes.iter();
    match &patch.rule {
        Rule::Heads(heads) => nodes.zip(heads).any(|(node, &head)| is_suction(node, head)),
        Rule::Uniform(Boundary::Head(head)) => {
            !patch.nodes.is_empty() && nodes.all(|node| is_suction(node, head.range()[0]))
        }
        Rule::Uniform(Boundary::PressureHead(head)) => head.range()[0] < 0.0,
        Rule::Uniform(Boundary::Flux(rate) | Boundary::Rain { rate, .. }) => {
            rate.range() != [0.0; 2]
        }
        Rule::Uniform(Boundary::FreeDrainage) => true,
        Rule::Uniform(Boundary::WaterLevel(_) | Boundary::SeepageFace) => false,
    }
}

fn lowest_point(ground: &Ground, patch: &BoundaryPatch) -> f64 {
    let elevations = (patch.nodes.iter()).map(|&(node, _)| ground.mesh.elevation(node));
    elevations.fold(f64::INFINITY, f64::min)
}

impl Posed {
    /// How far the mesh may misplace a water table, as a share of the model's height: the mean height
    /// of the elements that can drain, and less where they resolve the capillary fringe.
    pub fn coarseness(&self) -> f64 {
        let ground = &self.ground;
        let (mut sum, mut count) = (0.0, 0.0_f64);
        for (corners, &zone) in ground.mesh.tetrahedra().iter().zip(ground.zone_of.iter()) {
            if let Some(table) = &self.network.tables[zone as usize] {
                let [bottom, top] = ground.reach(corners);
                let height = top - bottom;
                sum += height * (height / table.length_scale()).min(1.0);
                count += 1.0;
            }
        }
        sum / (count.max(1.0) * ground.height)
    }
}

/// The mean height of the elements between two levels that can drain.
fn element_height(ground: &Ground, [low, high]: [f64; 2]) -> f64 {
    let (mut sum, mut count) = (0.0, 0.0_f64);
    for (index, corners) in ground.mesh.tetrahedra().iter().enumerate() {
        let [bottom, top] = ground.reach(corners).map(|level| level + ground.datum);
        if bottom <= high && top >= low && ground.soil(index).curve != Curve::Saturated {
            (sum, count) = (sum + top - bottom, count + 1.0);
        }
    }
    sum / count.max(1.0)
}
