//! Element sizes for a section that is solved on many planes.
//!
//! Every point costs thirty nodes or so, so points go only where the flow turns, and elements grow
//! without limit beyond. `benchmarks/meshes.py` measures what the constants here give.

use super::sizing::Feature;
use super::survey::Survey;
use crate::error::Culprit;
use crate::geometry::{Bounds, Line, Vec2, extent};
use crate::lines::{Focus, Lines};

/// Elements over the drawing's height, in soil that the water table passes through or that lies by the wraparound.
const PER_HEIGHT: f64 = 8.0;
/// The most across the soil that the water table passes through.
const MOST_ACROSS: f64 = 100.0;
/// The size on an upright face between a tight soil and an open one, as a share of that.
const ON_FACE: f64 = 0.3;
/// The share of the flow's energy that may be lost in the elements at a singular corner.
const CORNER_ERROR: f64 = 3e-3;
/// Elements within a gauge of a corner of concrete.
const PER_GAUGE: f64 = 12.0;
/// How fast elements grow with distance near a feature, and a height away from a corner.
const GROWTH: f64 = 0.45;
const FAR_GROWTH: f64 = 0.28;

/// The largest element, in those of [`base`]: no limit, but one that the quadtree can halve down to it.
pub(super) const LARGEST: f64 = 1024.0;

/// An upright line of nodes beside a wall. It may bend by `play` to pass through a corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guide {
    pub line: Line,
    pub play: f64,
}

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
    if let Some(wall) = drawing.wraparound {
        let (x, top) = (
            wall.x - layout.origin.x,
            survey.wet_limit.min(layout.bounds().high.y),
        );
        let corners = [
            Vec2::new(x - height, top - 2.0 * height),
            Vec2::new(x + height, top),
        ];
        features.push((Feature::Area(Bounds::of(corners)), base));
    }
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
    let size = drawing.gauge.min(height / 5.0) / PER_GAUGE;
    features.extend(survey.solid_corners().map(|at| (Feature::Corner(at), size)));
    features
}

/// Water turns sharply round a wall's end at every level, which long, narrow elements beside its
/// faces follow with few points.
pub(super) fn guides(survey: &Survey, scale: f64) -> Vec<Guide> {
    let (layout, drawing, base) = (survey.layout, survey.drawing, base(survey));
    let top = survey.wet_limit.min(layout.bounds().high.y) + 0.2 * base;
    let mut x = Lines::new([layout.bounds().low.x, layout.bounds().high.x], 0.0, 0.16);
    // Each one's two faces, and the lowest and highest level of its guides.
    let mut walls: Vec<([f64; 2], [f64; 2])> = Vec::new();
    for (solid, ring) in drawing.solids().iter().zip(&layout.solids) {
        let Bounds { low, high } = Bounds::of(ring.corners());
        let ends = solid.culprit == Culprit::Wraparound || solid.z.is_some();
        if ends && high.x - low.x < 0.5 * (high.y - low.y) && low.y < top {
            for face in [low.x, high.x] {
                x.require(face);
                x.focus(Focus::blunt_tip(
                    face,
                    0.65 * drawing.height(),
                    6.0,
                    high.x - low.x,
                ));
                x.focus(drawing.tip_gauge(face));
            }
            walls.push(([low.x, high.x], [low.y, high.y.min(top)]));
        }
    }
    if walls.is_empty() {
        return Vec::new();
    }
    let lines = x.filled(1.0 / scale);
    let guides = lines.array_windows().filter_map(|&[before, at, after]| {
        let near = walls
            .iter()
            .filter(|([left, right], _)| (left - base..right + base).contains(&at));
        let [bottom, top] = extent(near.flat_map(|&(_, levels)| levels));
        let is_face = walls.iter().any(|(faces, _)| faces.contains(&at));
        (bottom < top && !is_face).then(|| Guide {
            line: Line(Vec2::new(at, bottom), Vec2::new(at, top)),
            play: 0.25 * (at - before).min(after - at),
        })
    });
    guides.collect()
}
