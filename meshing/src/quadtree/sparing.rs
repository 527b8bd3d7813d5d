//! Element sizes for a section that is solved on many planes.
//!
//! Every point costs thirty nodes or so, so points go only where the flow turns, and elements grow
//! without limit beyond. `benchmarks/refit.py` fits the constants here again.

use super::guides::walls;
use super::sizing::Feature;
use super::survey::Survey;
use crate::geometry::{Bounds, Line, Vec2};

/// Elements over the drawing's height, in soil that the water table passes through or that lies by a wall.
const PER_HEIGHT: f64 = 8.0;
/// The most across the soil that the water table passes through.
const MOST_ACROSS: f64 = 100.0;
/// Elements over the part of the length that a boundary, or a zone, takes up; and the most along it.
const ACROSS_BOUNDARY: f64 = 50.0;
const ACROSS_ZONE: f64 = 4.0;
const MOST_ALONG: f64 = 150.0;
/// The size on an upright face between a tight soil and an open one, as a share of that.
const ON_FACE: f64 = 0.3;
/// The share of the flow's energy that may be lost in the elements at a singular corner.
const CORNER_ERROR: f64 = 3e-3;
/// Elements within a gauge of a corner of concrete, and of a waterline: the contact's gradient peaks at those.
const PER_GAUGE: f64 = 12.0;
const PER_WATERLINE: f64 = 20.0;
/// Elements along the gauge of a probe on the spillway wall, and the most probes that get them.
const PER_PROBE: f64 = 4.0;
const MOST_PROBES: usize = 12;
/// How fast elements grow with distance near a feature, and a height away from a corner.
const GROWTH: f64 = 0.45;
const FAR_GROWTH: f64 = 0.28;

/// The largest element, in those of [`base`]: no limit, but one that the quadtree can halve down to it.
pub(super) const LARGEST: f64 = 1024.0;

/// The size of the elements that the water table passes through.
pub(super) fn base(survey: &Survey) -> f64 {
    survey.drawing.height() / PER_HEIGHT
}

/// How much larger elements may be at a `distance` from a feature, in a drawing of `height`. Most of
/// a corner's energy lies far from it, where they therefore grow more slowly.
pub(super) fn growth(feature: &Feature, distance: f64, height: f64) -> f64 {
    let far = || FAR_GROWTH * (height / distance).sqrt().sqrt().max(0.8);
    distance
        * match feature {
            Feature::Corner(_) => GROWTH.min(far()),
            _ => GROWTH,
        }
}

/// Each feature, with the element size on it.
pub(super) fn features(survey: &Survey) -> Vec<(Feature, f64)> {
    let (layout, drawing, base) = (survey.layout, survey.drawing, base(survey));
    let (mut features, height, outlet) = (Vec::new(), drawing.height(), survey.outlet_level());
    let sides = layout.outlines.iter().flat_map(|outline| outline.sides());
    let wetted = sides.filter_map(|side| side.between_levels(outlet, survey.wet_limit));
    let band = Bounds::of(wetted.flat_map(|side| [side.0, side.1]));
    if band.low.x < band.high.x {
        features.push((Feature::Area(band), base.max(band.extent().x / MOST_ACROSS)));
    }
    for Bounds { low, high } in walls(survey) {
        let corners = [
            Vec2::new(low.x - height, low.y.max(high.y - 2.0 * height)),
            Vec2::new(high.x + height, high.y),
        ];
        features.push((Feature::Area(Bounds::of(corners)), base));
    }
    features.extend(ends(survey));
    // Water trickles down a steep face, and falls straight through a level one.
    for face in layout
        .segments
        .iter()
        .filter_map(|own| survey.inner_face(own))
    {
        let sine = face.direction().y.abs() / face.length();
        features.push((Feature::Line(face), base * ON_FACE / sine));
    }
    let corners = (0..layout.points.len()).filter_map(|point| {
        let (place, rays) = (layout.points[point], layout.rays(point));
        let share = survey.corner_share(place, &rays, CORNER_ERROR)?;
        let size = share * survey.reach(point, &rays, base).min(height);
        let size = match (
            survey.changes_flow(place, &rays),
            survey.is_in_open_air(place, &rays),
        ) {
            (true, _) => size.min(drawing.gauge / 2.0),
            (false, true) => size.max(base / 2.0),
            (false, false) => size,
        };
        Some((Feature::Corner(place), size))
    });
    features.extend(corners);
    for probe in drawing
        .probes
        .iter()
        .filter(|probe| probe.at[2] == 0.0)
        .take(MOST_PROBES)
    {
        let gauge = probe
            .gauge
            .map_or(drawing.gauge, |[along, ..]| along)
            .max(0.02 * height);
        let [from, to] =
            [-0.5, 0.5].map(|end| layout.local([probe.at[0] + end * gauge, probe.at[1]]));
        features.push((Feature::Line(Line(from, to)), gauge / PER_PROBE));
    }
    let gauge = drawing.gauge.min(height / 5.0);
    let peak = |count: f64| move |at| (Feature::Corner(at), gauge / count);
    features.extend(survey.solid_corners().map(peak(PER_GAUGE)));
    features.extend(survey.waterlines().map(peak(PER_WATERLINE)));
    features
}

/// Flow crowds round the end of whatever takes up a part of the length, all along its outline.
fn ends(survey: &Survey) -> Vec<(Feature, f64)> {
    let (layout, drawing, base) = (survey.layout, survey.drawing, base(survey));
    let mut features = Vec::new();
    let mut grade = |z: Option<[f64; 2]>, lines: Vec<Line>, across: f64| {
        let whole = [0.0, drawing.length.unwrap_or_default()];
        if let Some([from, to]) = z.filter(|&z| z != whole) {
            let length: f64 = lines.iter().map(|line| line.length()).sum();
            let size = base.min((to - from) / across).max(length / MOST_ALONG);
            features.extend(lines.into_iter().map(|line| (Feature::Line(line), size)));
        }
    };
    for (index, boundary) in drawing.boundaries.iter().enumerate() {
        grade(
            boundary.z,
            layout.lines_of(index).collect(),
            ACROSS_BOUNDARY,
        );
    }
    for (index, zone) in drawing.zones.iter().enumerate() {
        let cells = layout.outlines.iter().zip(&layout.stacks);
        let own = cells.filter(|(_, stack)| stack.contains(&index));
        grade(
            zone.z,
            own.flat_map(|(cell, _)| cell.sides()).collect(),
            ACROSS_ZONE,
        );
    }
    for (solid, ring) in drawing.solids().iter().zip(&layout.solids) {
        grade(solid.z, ring.0.clone(), 1.0);
    }
    features
}
