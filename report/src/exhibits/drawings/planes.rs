//! Which upright planes stand for a model in three dimensions.

use analysis::{Frame, Solution};
use fem3d::{Axis, Flow, Slice};
use meshing::extent;
use scenarios::{Model, ModelFile};

use crate::exhibits::zone_corners;
use crate::page::Xy;

/// Beyond the main one, the spillway wall's and the user's.
const MOST_SECTIONS: usize = 4;

/// Where the coordinate `normal` is `at`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: Axis,
    pub at: f64,
}

impl Plane {
    /// The section that stands for the whole: the user's first, or else a typical one. In a ready-made
    /// mesh, that is the one that cuts most walls.
    pub fn main(file: &ModelFile, Solution { model, flow, .. }: &Solution) -> Self {
        let (view, frame) = (&file.presentation.view, Frame::of(model));
        let [_, heights, [first, last]] = frame.extent(flow.mesh());
        let at = match (view.planes[frame.across as usize].first(), model.drawing()) {
            _ if flow.mesh().is_plane() => first,
            (Some(&chosen), _) => chosen,
            (None, Some(drawing)) if drawing.is_uniform() => last,
            (None, Some(drawing)) => drawing.typical_z(),
            (None, None) => {
                through_walls(model, flow, frame, heights).unwrap_or(first.midpoint(last))
            }
        };
        let normal = frame.across;
        Self { normal, at }
    }

    pub fn cut(self, flow: &Flow) -> Slice<'_> {
        flow.slice(self.normal, self.at)
    }
}

/// The spillway wall, and a plane through each part that `drawn` misses; with a few words on each.
pub fn missed(Solution { model, flow, .. }: &Solution, drawn: &[Plane]) -> Vec<(String, Plane)> {
    let (mesh, normal) = (flow.mesh(), Frame::of(model).across);
    let reach = |nodes: &[u32]| {
        extent(
            nodes
                .iter()
                .map(|&own| mesh.nodes()[own as usize][normal as usize]),
        )
    };
    let mut parts: Vec<(&str, [f64; 2])> = Vec::new();
    if model.drawing().is_some() {
        parts.extend(
            model
                .structures
                .iter()
                .filter_map(|own| Some((&*own.name, own.z?))),
        );
        parts.extend(
            model
                .zones
                .iter()
                .filter_map(|own| Some((&*own.name, own.z?))),
        );
        parts.extend(
            model
                .cutoffs
                .iter()
                .filter_map(|own| Some(("cutoff", own.z?))),
        );
    } else if !mesh.is_plane() {
        let surfaces = model
            .contact
            .surfaces
            .iter()
            .filter_map(|own| mesh.surface(own).ok());
        parts.extend(surfaces.map(|own| (&*own.name, reach(own.triangles.as_flattened()))));
        parts.extend(zone_corners(model, mesh).map(|(name, corners)| (name, reach(&corners))));
    }
    let wall = Plane { normal, at: 0.0 };
    let has_wall = model.wraparound.is_some() && !drawn.contains(&wall);
    let mut planes = Vec::from_iter(has_wall.then(|| ("on the spillway wall".to_owned(), wall)));
    for (name, [from, to]) in parts {
        let mut so_far = drawn.iter().chain(planes.iter().map(|(_, plane)| plane));
        // A plane on a part's end may show only the soil beside it.
        let cuts = |own: &Plane| own.at == from.midpoint(to) || (from < own.at && own.at < to);
        if from <= to && !so_far.any(|own| own.normal == normal && cuts(own)) {
            let at = from.midpoint(to);
            planes.push((format!("through “{name}”"), Plane { normal, at }));
        }
    }
    planes.truncate(usize::from(has_wall) + MOST_SECTIONS);
    planes
}

/// Where a line along the flow meets most concrete, seen in plan at three levels. With none that is
/// named, it is where it meets most edges of zones, since a wall may be a zone or a gap in the mesh.
fn through_walls(model: &Model, flow: &Flow, frame: Frame, [bottom, top]: [f64; 2]) -> Option<f64> {
    let mesh = flow.mesh();
    let plans = [0.2, 0.5, 0.8].map(|share| flow.slice(frame.up, bottom + share * (top - bottom)));
    let across = usize::from(plans[0].axes()[1] == frame.across);
    let reach = |side: [Xy; 2]| extent(side.iter().map(|end| end[across]));
    let concrete = (model
        .contact
        .surfaces
        .iter()
        .filter_map(|own| mesh.surface(own).ok()))
    .flat_map(|surface| plans.iter().flat_map(|plan| plan.trace(surface)));
    let edges = (model
        .zones
        .iter()
        .filter_map(|own| mesh.region(&own.name).ok()))
    .flat_map(|region| plans.iter().flat_map(|plan| plan.outline(region)))
    .flat_map(|line| Vec::from_iter(line.array_windows().copied()));
    let rounding = 1e-6 * (top - bottom);
    busiest(concrete.map(reach), rounding).or_else(|| busiest(edges.map(reach), rounding))
}

/// The middle of the longest stretch that most of the `ranges` cover.
fn busiest(ranges: impl Iterator<Item = [f64; 2]>, rounding: f64) -> Option<f64> {
    let mut ends = Vec::from_iter(ranges.flat_map(|[from, to]| [(from, 1), (to, -1)]));
    ends.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut count, mut stretches) = (0, Vec::new());
    for &[(from, change), (to, _)] in ends.array_windows() {
        count += change;
        stretches.extend((to - from > rounding && count > 0).then_some((count, from, to)));
    }
    let joined = stretches.chunk_by(|a, b| a.0 == b.0 && b.1 - a.2 <= 10.0 * rounding);
    let joined = joined.map(|run| (run[0].0, run[0].1, run[run.len() - 1].2));
    let best = joined.max_by(|a, b| a.0.cmp(&b.0).then((a.2 - a.1).total_cmp(&(b.2 - b.1))));
    best.map(|(_, from, to)| from.midpoint(to))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_wall_at_one_side_draws_the_section_to_it() {
        let ends = [[0.0, 15.0], [15.0, 40.0], [0.0, 40.0], [40.0, 40.0]];
        let faces = [[0.0, 1.0], [1.0, 3.0], [0.0, 3.0], [3.0, 3.0]];
        assert_eq!(busiest(ends.into_iter(), 1e-6), Some(20.0));
        assert_eq!(busiest(ends.into_iter().chain(faces), 1e-6), Some(1.5));
        assert_eq!(busiest([[3.0, 3.0]].into_iter(), 1e-6), None);
    }
}
