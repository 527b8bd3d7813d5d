//! Where a dam's zones want small elements.

use super::PlainDam;
use crate::lines::{Focus, resolved};

/// More corners than this share the lines that these would get.
const MOST_GRADED: f64 = 8.0;

/// The foci along `axis`. Water that passes under a core crowds round its corners.
pub(super) fn foci(dam: &PlainDam, axis: usize) -> impl Iterator<Item = Focus> {
    let mut corners = wet_corners(dam);
    let trench_tops = dam
        .trench_floor()
        .into_iter()
        .flatten()
        .map(|[x, _]| [x, 0.0]);
    let all: Vec<_> = corners
        .iter()
        .map(|&(at, _)| at)
        .chain(trench_tops)
        .collect();
    // Much of the flow may take the short cut between two corners that nearly meet.
    for (at, reach) in corners.clone() {
        let gaps = all.iter().map(|&other| distance(at, other));
        let gap = gaps
            .filter(|&gap| gap > dam.tolerance())
            .fold(reach, f64::min);
        if gap < 0.5 * reach {
            corners.push((at, resolved(dam.height, gap)));
        }
    }
    let count = [7.0, 6.0][axis] * (MOST_GRADED / corners.len() as f64).min(1.0);
    corners
        .into_iter()
        .map(move |(at, reach)| Focus::corner(at[axis], reach, count))
}

/// The sharp corners that can be under water, and how far the influence of each reaches.
fn wet_corners(dam: &PlainDam) -> Vec<([f64; 2], f64)> {
    let [left, right] = dam.ends;
    let soil_at = |point| &dam.drawing.zones[dam.zone_at(point)].soil;
    // Where a layer runs on, the corners that it was drawn with are none.
    let runs_on = |[x, y]: [f64; 2]| {
        let step = 1e-3 * dam.height;
        let is_unchanged = |y: f64| soil_at([x - step, y]) == soil_at([x + step, y]);
        let mut levels = [y - step, y + step].into_iter();
        !(0.0..=dam.toe()).contains(&x)
            && levels.all(|y| !(dam.bedrock()..0.0).contains(&y) || is_unchanged(y))
    };
    let mut corners = Vec::new();
    for outline in dam.overlays.iter().map(|zone| &zone.outline) {
        for (index, &[x, y]) in outline.iter().enumerate() {
            let [before, after] =
                [outline.len() - 1, 1].map(|step| outline[(index + step) % outline.len()]);
            let sides = [before, after].map(|other| distance([x, y], other));
            let product = (before[0] - x) * (after[0] - x) + (before[1] - y) * (after[1] - y);
            let is_sharp = product > -0.9 * sides[0] * sides[1];
            let is_in_soil = (dam.bedrock()..=dam.surface(x)).contains(&y) && left < x && x < right;
            if is_sharp && is_in_soil && y < dam.reservoir_level && !runs_on([x, y]) {
                let size = sides.into_iter().fold(dam.height, f64::min);
                corners.push(([x, y], resolved(dam.height, 0.45 * size)));
            }
        }
    }
    corners
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
