//! The times at which the boundaries change course, on which time steps must land.

use crate::{Boundary, Series};

/// A series of levels with more points than this is a record, sampled from a smooth course.
const MOST_TYPED: usize = 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub time: f64,
    /// Whether the steps before it say nothing of those after it, which then start afresh.
    pub is_sharp: bool,
}

/// "4.1 days" and a fifth of "20.5 days" differ by rounding, and no step fits between them.
pub(super) fn is_same_time(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs()
}

/// In order of time.
pub(super) fn corners<'a>(boundaries: impl Iterator<Item = &'a Boundary<Series>>) -> Vec<Corner> {
    let mut corners = Vec::new();
    for boundary in boundaries {
        let points = boundary.value().map_or(&[][..], Series::points);
        // A flux's volume is exact only if no step draws on those before a bend.
        let is_flux = matches!(boundary, Boundary::Flux(_) | Boundary::Rain { .. });
        let is_record = !is_flux && points.len() > MOST_TYPED;
        for (index, &[time, value]) in points.iter().enumerate() {
            let beside = [index.wrapping_sub(1), index + 1].map(|other| points.get(other));
            let is_level = (beside.iter()).all(|own| own.is_some_and(|own| own[1] == value));
            let jumps = (beside.iter().flatten()).any(|own| is_same_time(time, own[0]));
            let is_sharp = jumps || !is_record;
            corners.extend((!is_level).then_some(Corner { time, is_sharp }));
        }
    }
    corners.sort_by(|a, b| a.time.total_cmp(&b.time));
    corners.dedup_by(|later, earlier| {
        let is_same = is_same_time(earlier.time, later.time);
        earlier.is_sharp |= is_same && later.is_sharp;
        is_same
    });
    corners
}
