//! What the contact's gauge asks of the grid.
//!
//! A gradient peaks where its gauge ends at a corner. Head there goes as a root of the distance, so
//! the gauge must span a few elements and end on a line.

use fem3d::Soil;

use super::PlainDam;
use crate::lines::{Focus, Lines};

/// How many elements lie within a gauge of a corner.
const WITHIN_GAUGE: f64 = 3.0;
/// The same at a waterline where the gradient may peak, in height and across.
const WATERLINE_ROWS: f64 = 6.25;
const WATERLINE_COLUMNS: f64 = 5.0;

/// It does where water sinks through the fill into open ground, or a cutoff eases the exit. The
/// gradient is then the water table's fall within a gauge, and needs that to a thousandth of the height.
/// A waterline that moves has no one place to grade.
fn may_peak_at_waterline(dam: &PlainDam) -> bool {
    let is_open = |ground: &Soil| ground.ks > 3.0 * dam.drawing.zones[0].soil.ks;
    let stays = dam.drawing.start.is_none();
    stays && (dam.foundation().is_some_and(is_open) || dam.trench_floor().is_some())
}

/// The foundation's rows, under the toes and the drain's tip.
pub(super) fn grade_foundation(dam: &PlainDam, anisotropy: f64, y: &mut Lines) {
    let reach = dam.drawing.gauge / anisotropy.sqrt();
    y.focus(Focus::corner(0.0, reach, WITHIN_GAUGE));
}

/// The fill's rows: at the ground, by the `weight` of the fill's flow, and where water meets a slope.
pub(super) fn grade_fill(dam: &PlainDam, weight: f64, y: &mut Lines) {
    let gauge = dam.drawing.gauge;
    let weight = trench_top(dam).map_or(weight, |_| 1.0);
    y.focus(Focus::corner(0.0, gauge, 0.5 + 3.6 * weight));
    y.focus(Focus::point(
        dam.reservoir_level,
        1.2 * gauge / dam.upstream_slope,
    ));
    if may_peak_at_waterline(dam) {
        let (to, size) = (dam.reservoir_level, gauge / WATERLINE_ROWS);
        y.focus(Focus::Range {
            from: to - 0.5 * gauge,
            to,
            size,
        });
    }
    if dam.foundation().is_none() && dam.outlet() == dam.toe() {
        // The exit's gauge lies in the wedge of the toe, whose columns follow the rows.
        let to = gauge / dam.downstream_slope;
        let rows = if dam.tailwater_level > 0.0 { 9.0 } else { 4.0 };
        y.focus(Focus::Range {
            from: 0.0,
            to,
            size: to / rows,
        });
        y.prefer(to, 0.05 * to);
    }
    if dam.tailwater_level > 0.0 {
        let run = dam.downstream_slope.max(1.0);
        y.focus(Focus::point(dam.tailwater_level, 0.4 * gauge / run));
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
        0.55 * gauge,
    ));
    if may_peak_at_waterline(dam) {
        let (from, size) = (
            dam.reservoir_level * dam.upstream_slope,
            gauge / WATERLINE_COLUMNS,
        );
        x.focus(Focus::Range {
            from,
            to: from + 0.65 * gauge,
            size,
        });
    }
    for face in dam.wall.faces() {
        x.focus(dam.drawing.tip_gauge(face));
    }
    if dam.outlet() < dam.toe() {
        x.prefer(dam.outlet() - gauge, 0.05 * gauge);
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
    }
    if let Some([left, right]) = trench_top(dam) {
        for (side, inwards) in [(left, gauge), (right, -gauge)] {
            x.focus(Focus::corner(side, gauge, WITHIN_GAUGE));
            x.prefer(side + inwards, 0.2 * gauge);
        }
    }
}

/// The sides of a trench, round whose top water crowds. Only a short gauge reads that apart from the wall.
fn trench_top(dam: &PlainDam) -> Option<[f64; 2]> {
    let sides = dam.trench_floor()?.map(|[x, _]| x);
    (dam.drawing.gauge < 0.4 * (sides[1] - sides[0])).then_some(sides)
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
