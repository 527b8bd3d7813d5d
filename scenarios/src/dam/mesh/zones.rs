//! Where a dam's zones want small elements.

use super::grid::resolved;
use super::lines::Focus;
use crate::dam::Dam;
use crate::dam::regions::Regions;

/// More corners than this share the lines that these would get.
const MOST_GRADED: f64 = 8.0;

/// The foci along `axis`. Water that passes under a core crowds round its corners.
pub(super) fn foci(dam: &Dam, axis: usize) -> impl Iterator<Item = Focus> {
    let mut corners = wet_corners(dam);
    let trench_tops = dam.trench().into_iter().flatten().map(|[x, _]| [x, 0.0]);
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
            corners.push((at, resolved(dam, gap)));
        }
    }
    let count = [7.0, 6.0][axis] * (MOST_GRADED / corners.len() as f64).min(1.0);
    corners
        .into_iter()
        .map(move |(at, reach)| Focus::corner(at[axis], reach, count))
}

/// The sharp corners that can be under water, and how far the influence of each reaches.
fn wet_corners(dam: &Dam) -> Vec<([f64; 2], f64)> {
    let (regions, [left, right]) = (Regions::new(dam), dam.extent());
    // Where a layer runs on, the corners that it was drawn with are none.
    let runs_on = |[x, y]: [f64; 2]| {
        let step = 1e-3 * dam.height;
        let is_unchanged = |y: f64| regions.at([x - step, y]) == regions.at([x + step, y]);
        let mut levels = [y - step, y + step].into_iter();
        !(0.0..=dam.toe()).contains(&x)
            && levels.all(|y| !(dam.bedrock()..0.0).contains(&y) || is_unchanged(y))
    };
    let mut corners = Vec::new();
    for outline in dam.zones.iter().map(|zone| &zone.outline) {
        for (index, &[x, y]) in outline.iter().enumerate() {
            let [before, after] =
                [outline.len() - 1, 1].map(|step| outline[(index + step) % outline.len()]);
            let sides = [before, after].map(|other| distance([x, y], other));
            let product = (before[0] - x) * (after[0] - x) + (before[1] - y) * (after[1] - y);
            let is_sharp = product > -0.9 * sides[0] * sides[1];
            let is_in_soil =
                (dam.bedrock()..=dam.surface(x)).contains(&y) && (left..=right).contains(&x);
            if is_sharp && is_in_soil && y < dam.reservoir_level && !runs_on([x, y]) {
                let size = sides.into_iter().fold(dam.height, f64::min);
                corners.push(([x, y], resolved(dam, 0.45 * size)));
            }
        }
    }
    corners
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
