//! What the contact's gauge asks of the grid.
//!
//! A gradient peaks where its gauge ends at a corner. Head there goes as a root of the distance, so
//! the gauge must span a few elements and end on a line. Sizes here follow the gauge, and at its
//! default length few of them are smaller than the grid's own.

use super::PlainDam;
use crate::lines::{Focus, Lines};

/// How many elements lie within a gauge of a corner.
const WITHIN_GAUGE: f64 = 3.5;

/// The foundation's rows, under the toes and the drain's tip.
pub(super) fn grade_foundation(dam: &PlainDam, anisotropy: f64, y: &mut Lines) {
    let reach = dam.drawing.gauge / anisotropy.sqrt();
    y.focus(Focus::corner(0.0, reach, WITHIN_GAUGE));
}

/// The fill's rows: at the ground, by the `weight` of the fill's flow, and where water meets a slope.
pub(super) fn grade_fill(dam: &PlainDam, weight: f64, y: &mut Lines) {
    let gauge = dam.drawing.gauge;
    y.focus(Focus::corner(0.0, gauge, 0.5 + 2.0 * weight));
    y.focus(Focus::point(
        dam.reservoir_level,
        1.7 * gauge / dam.upstream_slope,
    ));
    if dam.tailwater_level > 0.0 {
        let run = dam.downstream_slope.max(1.0);
        y.focus(Focus::point(dam.tailwater_level, 1.3 * gauge / run));
    }
}

/// The columns. Those under the slopes must be in place, since no others fill in there.
/// The upstream toe's `sharpness` is 1 under a fill that is far tighter than the ground, and below a
/// half under one that is as pervious, where no gradient peaks.
pub(super) fn grade_columns(dam: &PlainDam, sharpness: f64, x: &mut Lines) {
    let gauge = dam.drawing.gauge;
    x.focus(Focus::corner(dam.outlet(), gauge, WITHIN_GAUGE));
    x.focus(Focus::point(
        dam.reservoir_level * dam.upstream_slope,
        0.5 * gauge,
    ));
    for face in dam.wall.faces() {
        x.focus(dam.drawing.tip_gauge(face));
    }
    if dam.foundation().is_none() {
        return;
    }
    if sharpness > 0.5 {
        x.focus(Focus::corner(0.0, gauge, WITHIN_GAUGE * sharpness));
        step_from(x, 0.0, gauge);
    }
    if dam.outlet() == dam.toe() {
        step_from(x, dam.toe(), -gauge);
    } else {
        x.prefer(dam.outlet() - gauge, 0.05 * gauge);
    }
    // Water crowds round the top of a trench. Only a short gauge reads that apart from the wall.
    if let Some([[left, _], [right, _]]) = dam.trench_floor()
        && gauge < 0.4 * (right - left)
    {
        for (side, inwards) in [(left, gauge), (right, -gauge)] {
            x.focus(Focus::point(side, gauge / 3.0));
            x.prefer(side + inwards, 0.2 * gauge);
        }
    }
}

/// Lines under a slope, graded from its `toe`: three up to the signed `gauge`, and three beyond.
fn step_from(x: &mut Lines, toe: f64, gauge: f64) {
    let distance = |line: i32| gauge * (f64::from(line) / 3.0).powi(3);
    x.prefer(toe + gauge, 0.05 * gauge.abs());
    for line in 1..=6 {
        let spacing = (distance(line) - distance(line - 1)).abs();
        x.prefer(toe + distance(line), 0.6 * spacing);
    }
}
