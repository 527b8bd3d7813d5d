//! The planes on which the contact is read.

use meshing::extent;
use scenarios::Model;

use super::skin::{Cut, Skin};
use crate::landmarks::Landmarks;

/// Levels per height of the dam, and the most that a deep foundation gets.
const LEVELS_PER_HEIGHT: f64 = 100.0;
const MOST_FOUNDATION_LEVELS: f64 = 200.0;
/// Levels within a gauge of the reservoir level.
const LEVELS_UNDER_WATERLINE: f64 = 40.0;
/// The most corners that get a level, and the most upright planes.
const MOST_FROM_GEOMETRY: usize = 100;

/// Even steps, and the elevations at which a gradient is likely to peak.
pub(super) fn level(model: &Model, skin: &Skin, marks: &Landmarks) -> Vec<Cut> {
    let axis = marks.frame.up as usize;
    let [bottom, top] = extent(skin.coordinates(axis, |_| true));
    let ground = marks.exit.map_or(bottom, |[_, y]| y.clamp(bottom, top));
    let height = (top - ground).max((top - bottom) / 3.0);
    let steps = |from: f64, to: f64, count: f64| {
        (1..=count as usize).map(move |step| from + (to - from) * step as f64 / count)
    };
    let count = |end: f64| {
        let levels = (end - ground).abs() / height * LEVELS_PER_HEIGHT;
        (levels - 1e-9).ceil().min(MOST_FOUNDATION_LEVELS)
    };
    let mut levels = Vec::from_iter(
        [bottom, top]
            .into_iter()
            .flat_map(|end| steps(ground, end, count(end))),
    );
    // The gradient from the upstream slope rises towards the waterline, until its gauge dries.
    let under = |pool: f64| steps(pool, pool - model.gauge(), LEVELS_UNDER_WATERLINE);
    levels.extend(marks.pool.into_iter().flat_map(under));
    levels.extend(
        model
            .boundaries
            .iter()
            .filter_map(|own| Some(own.level()?.at(skin.flow.time()))),
    );
    let zones = model.zones.iter().flat_map(|zone| &zone.outline);
    levels.extend(thinned(zones.map(|corner| corner[1]), skin.rounding));

    // The way differs just above and just below the edge of a wall.
    let walls = (model.structures.iter().map(|own| &own.outline))
        .chain(model.cutoffs.iter().map(|own| &own.along));
    let edges = (walls.flatten().map(|corner| corner[1])).chain(skin.flats(axis));
    let mut edges = thinned(edges, skin.rounding);
    edges.push(ground);
    // Nothing is wet above the highest head.
    let [_, highest] = extent(skin.flow.heads().iter().copied());
    levels.retain(|&level| level <= highest);
    levels.extend(&edges);
    sorted(skin, axis, levels, edges)
}

/// A plane through every row of nodes on the surfaces that `is_wanted` accepts, to follow the way
/// under and over them.
pub(super) fn upright(
    skin: &Skin,
    marks: &Landmarks,
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<Cut> {
    let axis = marks.frame.across as usize;
    let rows = thinned(skin.coordinates(axis, is_wanted), skin.rounding);
    let last = Vec::from_iter(rows.last().copied());
    sorted(skin, axis, rows, last)
}

/// The distinct values in order; if they are many, an even sample with the first and the last.
fn thinned(values: impl Iterator<Item = f64>, rounding: f64) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup_by(|next, kept| *next - *kept < rounding);
    if values.len() <= MOST_FROM_GEOMETRY {
        return values;
    }
    let picked =
        (0..MOST_FROM_GEOMETRY).map(|own| own * (values.len() - 1) / (MOST_FROM_GEOMETRY - 1));
    picked.map(|index| values[index]).collect()
}

fn sorted(skin: &Skin, axis: usize, above: Vec<f64>, below: Vec<f64>) -> Vec<Cut> {
    let cuts = |all: Vec<f64>, is_above| all.into_iter().map(move |at| Cut { axis, at, is_above });
    let mut cuts: Vec<Cut> = cuts(above, true).chain(cuts(below, false)).collect();
    cuts.sort_by(|&a, &b| skin.plane(a).total_cmp(&skin.plane(b)));
    cuts.dedup();
    cuts
}
