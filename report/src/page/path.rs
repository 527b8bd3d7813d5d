//! SVG path data, with no more points than can be seen.

use std::fmt::{self, Display, Write};

use super::canvas::Rect;
use super::number::rounded;
use super::{Xy, distance};

/// How far a drawn line may stray from the true one, in pixels.
const TOLERANCE: f64 = 0.15;

/// A length on the page, written to a tenth of a pixel.
pub(super) struct Pixels(pub f64);

impl Display for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", rounded(self.0, 1))
    }
}

pub(super) fn is_finite(point: &Xy) -> bool {
    point.iter().all(|c| c.is_finite())
}

/// Breaks at points that are not finite. Each piece ends with `end`; one of a single point is a dot.
pub(super) fn path(points: &[Xy], end: &str) -> String {
    let mut data = String::new();
    for run in points.split(|point| !is_finite(point)) {
        let kept = simplified(&by_columns(run), TOLERANCE);
        for (index, &[x, y]) in kept.iter().enumerate() {
            let command = if index == 0 { 'M' } else { 'L' };
            let _ = write!(data, "{command}{} {}", Pixels(x), Pixels(y));
        }
        data += match kept.len() {
            0 => "",
            1 => "h0",
            _ => end,
        };
    }
    data
}

/// Leaves out points that change nothing within `frame`, whether the line is filled or not.
pub(super) fn near(frame: Rect, points: &[Xy]) -> Vec<Xy> {
    let mut kept = Vec::with_capacity(points.len());
    for run in points.split(|point| !is_finite(point)) {
        if frame.is_beside(run) {
            continue;
        }
        for (index, &point) in run.iter().enumerate() {
            let neighbours = kept.last().filter(|_| index > 0).zip(run.get(index + 1));
            if neighbours.is_none_or(|(&before, &after)| !frame.is_beside(&[before, point, after]))
            {
                kept.push(point);
            }
        }
        kept.push([f64::NAN; 2]);
    }
    kept
}

/// Of the points in each half pixel across: the first, the lowest, the highest and the last. Years of
/// hourly readings then keep every peak.
fn by_columns(line: &[Xy]) -> Vec<Xy> {
    let column = |point: &Xy| (2.0 * point[0]).floor();
    let extremes = |points: &[Xy]| {
        let (all, by_height) = (0..points.len(), |&a: &usize, &b: &usize| {
            points[a][1].total_cmp(&points[b][1])
        });
        let mut indices = vec![0, points.len() - 1];
        indices.extend(all.clone().min_by(by_height));
        indices.extend(all.max_by(by_height));
        indices.sort_unstable();
        indices.dedup();
        Vec::from_iter(indices.into_iter().map(|index| points[index]))
    };
    let columns = line.chunk_by(|a, b| column(a) == column(b));
    columns.flat_map(extremes).collect()
}

/// The points of a line that are needed to keep within `tolerance` of it (Douglas and Peucker).
pub fn simplified(line: &[Xy], tolerance: f64) -> Vec<Xy> {
    let mut kept = Vec::from_iter(line.first().copied());
    let mut pending = Vec::from_iter((line.len() > 1).then_some(line));
    while let Some(part) = pending.pop() {
        let (first, last) = (part[0], part[part.len() - 1]);
        let offsets = (1..part.len() - 1).map(|i| (offset(part[i], first, last), i));
        match offsets.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((offset, at)) if offset > tolerance => pending.extend([&part[at..], &part[..=at]]),
            _ => kept.push(last),
        }
    }
    kept
}

/// How far `point` is from the segment between the other two.
fn offset(point: Xy, from: Xy, to: Xy) -> f64 {
    let step = [to[0] - from[0], to[1] - from[1]];
    let along = (point[0] - from[0]) * step[0] + (point[1] - from[1]) * step[1];
    let share =
        (along / (step[0].powi(2) + step[1].powi(2)).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    distance(point, [0, 1].map(|i| from[i] + share * step[i]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_breaks_at_a_missing_value_and_keeps_only_its_corners() {
        let gap = [6., f64::NAN];
        let points = [
            [0., 0.],
            [2., 2.],
            [5., 5.],
            gap,
            [7., 1.],
            gap,
            [9., 1.],
            [9., 4.25],
        ];
        assert_eq!(path(&points, ""), "M0 0L5 5M7 1h0M9 1L9 4.3");
    }

    #[test]
    fn a_long_record_keeps_its_one_peak() {
        let height = |i: i32| if i == 31_416 { 99.0 } else { f64::from(i % 2) };
        let points = Vec::from_iter((0..100_000).map(|i| [f64::from(i) / 200.0, height(i)]));
        let data = path(&points, "");
        assert!(data.contains("157.1 99") && data.len() < 40_000);
    }

    #[test]
    fn a_line_keeps_the_points_next_to_the_frame() {
        let points = Vec::from_iter((-5..=5).map(|i| [100.0 * f64::from(i), 0.0]));
        let kept = near(Rect::around([0.0; 2], 50.0, 50.0), &points);
        let across = Vec::from_iter(kept[..5].iter().map(|point| point[0]));
        assert_eq!(across, [-500.0, -100.0, 0.0, 100.0, 500.0]);
    }
}
