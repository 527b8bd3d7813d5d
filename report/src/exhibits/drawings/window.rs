//! How much of a plane a drawing shows, and how it is stretched.

use fem3d::{Axis as Direction, Polyline};
use meshing::extent;

use crate::page::number::plain;
use crate::page::{Axis, Figure, Xy, round_step};

/// A section more slender than this is exaggerated, to about half of it.
const MOST_SLENDER: f64 = 7.0;
/// A window that would show more than this share of the soil shows all of it.
const NEARLY_ALL: f64 = 0.8;
/// Ground that is flatter than this is no embankment.
const LEAST_SLOPE: f64 = 0.1;

/// The lowest and the highest value, across and up.
pub type Bounds = [[f64; 2]; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    /// Across and up; `None` for all there is.
    pub crop: [Option<[f64; 2]>; 2],
    pub exaggeration: f64,
}

impl Window {
    pub fn to_scale(crop: [Option<[f64; 2]>; 2]) -> Self {
        let exaggeration = 1.0;
        Self { crop, exaggeration }
    }

    /// To scale, unless the `soil` in it would then be too thin to read.
    pub fn fitting(crop: [Option<[f64; 2]>; 2], soil: Bounds) -> Self {
        let [width, height] = [0, 1].map(|i| size(crop[i].unwrap_or(soil[i])));
        let stretch = |ratio: f64| round_step(2.0 * ratio / MOST_SLENDER);
        let exaggeration = match width / height {
            ratio if ratio > MOST_SLENDER => stretch(ratio),
            ratio if 1.0 / ratio > MOST_SLENDER => 1.0 / stretch(1.0 / ratio),
            _ => 1.0,
        };
        Self { crop, exaggeration }
    }

    /// An empty drawing.
    pub fn figure(self, directions: [Direction; 2]) -> Figure {
        let stretches = [1.0 / self.exaggeration, self.exaggeration];
        let [across, up] = [0, 1].map(|i| {
            let axis = Axis::linear(match stretches[i] {
                ..=1.0 => format!("{:?} (m)", directions[i]),
                stretch => format!("{:?} (m), scale ×{}", directions[i], plain(stretch)),
            });
            match self.crop[i] {
                Some([low, high]) => axis.range(low, high),
                None => axis,
            }
        });
        Figure::exaggerated(across, up, self.exaggeration)
    }

    /// For a caption.
    pub fn scale(self) -> String {
        match self.exaggeration {
            1.0 => "to scale".to_owned(),
            factor @ 1.0.. => format!("with heights exaggerated {} times", plain(factor)),
            factor => format!("with widths exaggerated {} times", plain(1.0 / factor)),
        }
    }

    pub fn shows(self, point: Xy) -> bool {
        (0..2).all(|i| self.crop[i].is_none_or(|[low, high]| (low..=high).contains(&point[i])))
    }
}

pub fn size([low, high]: [f64; 2]) -> f64 {
    high - low
}

pub fn bounds(points: &[Xy]) -> Bounds {
    [0, 1].map(|i| extent(points.iter().map(|point| point[i])))
}

/// The ends of the slopes and steps in the ground that are not small beside the greatest: those of an
/// embankment, a cutting or a wall. `border` runs anticlockwise round the `soil`.
pub fn relief(border: &[Polyline], soil: Bounds) -> Vec<Xy> {
    let rounding = 1e-6 * size(soil[0]);
    let is_end = |at: Xy| soil[0].iter().any(|end| (at[0] - end).abs() <= rounding);
    let rises = |&[a, b]: &[Xy; 2]| {
        let (run, rise) = (a[0] - b[0], b[1] - a[1]);
        let is_ground = run >= -rounding && !(is_end(a) && is_end(b));
        (is_ground && rise.abs() > LEAST_SLOPE * run).then_some(rise > 0.0)
    };
    let sides = Vec::from_iter(border.iter().flat_map(|line| line.array_windows().copied()));
    let slopes = sides
        .chunk_by(|one, next| one[1] == next[0] && rises(one) == rises(next))
        .filter(|run| rises(&run[0]).is_some())
        .map(|run| [run[0][0], run[run.len() - 1][1]]);
    let height = |[a, b]: &[Xy; 2]| (a[1] - b[1]).abs();
    let greatest = slopes.clone().map(|own| height(&own)).fold(0.0, f64::max);
    let large = slopes.filter(|own| height(own) >= 0.2 * greatest);
    large.flatten().collect()
}

/// The part of the `soil` round the works, whose corners are `points`.
pub fn round(points: &[Xy], soil: Bounds) -> [Option<[f64; 2]>; 2] {
    if points.is_empty() {
        return [None; 2];
    }
    let ([across @ [left, right], up], [[first, last], [bottom, top]]) = (bounds(points), soil);
    let wanted = size(across).max(3.0 * (top - up[0]));
    let is_deep = (0.02..NEARLY_ALL).contains(&(wanted / (top - bottom)));
    let depth = if is_deep { wanted } else { top - bottom };
    let margin = f64::max(0.5 * depth, (3.0 * depth - size(across)) / 2.0);
    let shown = [(left - margin).max(first), (right + margin).min(last)];
    // Where the soil ends within the window, its end must not fall on the frame.
    let edge = 0.03 * size(shown);
    // Narrow works gain little from a window that is not much smaller than the whole.
    let most = if size(across) < margin {
        NEARLY_ALL / 2.0
    } else {
        NEARLY_ALL
    };
    let is_worthwhile = size(shown) < most * (last - first);
    [
        is_worthwhile.then_some([shown[0] - edge, shown[1] + edge]),
        is_deep.then_some([top - depth, top + 0.1 * depth]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A levee 6 m high on ground 640 m wide, with a ditch 0.5 m deep far from it.
    fn levee(depth: f64) -> Polyline {
        let ground = [[340., 0.], [301., 0.], [300., -0.5], [299., 0.], [40., 0.]];
        let rest = [[22., 6.], [18., 6.], [0., 0.], [-300., 0.], [-300., -depth]];
        [&ground[..], &rest, &[[340., -depth], [340., 0.]]].concat()
    }

    #[test]
    fn a_levee_fills_its_window_however_far_and_deep_the_ground_goes() {
        for depth in [23.0, 300.0] {
            let soil = bounds(&levee(depth));
            let works = relief(&[levee(depth)], soil);
            assert_eq!(bounds(&works), [[0.0, 40.0], [0.0, 6.0]]);
            let window = Window::fitting(round(&works, soil), soil);
            let [across, up] = [0, 1].map(|i| size(window.crop[i].unwrap_or(soil[i])));
            assert!(across < 130.0 && up < 50.0 && window.exaggeration == 1.0);
            assert!(works.iter().all(|&point| window.shows(point)));
        }
    }

    #[test]
    fn only_a_slender_section_is_exaggerated() {
        let factor = |width| Window::fitting([None; 2], [[0.0, width], [0.0, 29.0]]).exaggeration;
        assert_eq!([640.0, 150.0, 10.0, 1.0].map(factor), [5.0, 1.0, 1.0, 0.1]);
    }
}
