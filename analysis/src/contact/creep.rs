//! The shortest way along the concrete from the waterline to the exit.

use super::path::Path;
use crate::landmarks::Landmarks;

/// A way along the concrete.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Creep {
    /// Unweighted.
    pub length: f64,
    /// The elevation of its ends.
    pub level: f64,
}

/// Both ends are taken at the level of `out`, the path that leads to the exit. Each wall or cutoff
/// that stands in its way is passed at the level that is shortest: round its tip, or under or over it.
pub(super) fn shortest(
    paths: &[Path],
    out: &Path,
    marks: &Landmarks,
    rounding: f64,
) -> Option<Creep> {
    let [end, ground] = marks.place(*out.places.last()?);
    let downstream = |path: &Path, distance: f64| marks.place(path.place_at(distance))[0];
    // A cutoff breaks a line in two, and one that ends leaves a narrow gap.
    let gap = 0.01 * (end - marks.start);
    let before = |next: &&Path| {
        let ends_before = |path: &&Path| {
            let [start, end] = path.profile.ends();
            start < next.profile.ends()[0]
                && (downstream(path, end) - next.profile.ends()[0]).abs() <= gap
        };
        paths
            .iter()
            .filter(|path| path.cut == out.cut)
            .find(ends_before)
    };
    let mut pieces = Vec::from_iter(std::iter::successors(Some(out), before));
    pieces.reverse();
    let start = marks.entry.max(pieces.first()?.profile.ends()[0]);
    let breaks = (pieces.array_windows()).map(|[before, after]| {
        [
            downstream(before, before.profile.ends()[1]),
            after.profile.ends()[0],
        ]
    });
    let detours = (pieces.iter()).flat_map(|path| {
        path.detours()
            .map(|detour| detour.map(|own| downstream(path, own)))
    });
    let mut obstacles: Vec<[f64; 2]> = breaks.chain(detours).collect();
    obstacles.retain(|&[from, to]| {
        start - rounding <= from && from <= to + rounding && to <= end + rounding
    });
    obstacles.sort_by(|a, b| a[0].total_cmp(&b[0]));

    // Each place that has been reached, and the shortest way there.
    let mut reached = vec![([start.min(end), ground], 0.0)];
    let way_to = |reached: &[([f64; 2], f64)], [x, y]: [f64; 2]| {
        let ways = reached
            .iter()
            .map(|&(from, so_far)| so_far + (x - from[0]).hypot(y - from[1]));
        ways.reduce(f64::min)
    };
    for obstacle in obstacles {
        let passes = paths
            .iter()
            .filter(|path| path.cut.axis == out.cut.axis)
            .filter_map(|path| {
                let [from, to] = path.between(marks, obstacle, rounding)?;
                let [before, after] =
                    [from, to].map(|distance| marks.place(path.place_at(distance)));
                let is_wet = marks.pool.is_some_and(|pool| before[1] <= pool.max(ground));
                is_wet.then_some((after, way_to(&reached, before)? + to - from))
            });
        reached = passes.collect();
    }
    let length = way_to(&reached, [end, ground])?;
    Some(Creep {
        length,
        level: ground,
    })
}
