//! Arcs of circles and ellipses, and the chords that stand for them.

use std::f64::consts::{PI, TAU};

use nalgebra::Matrix2;

use super::stroke::Point;

/// The turn of one chord. A circle of such chords lacks 0.13% of its area.
const STEP: f64 = PI / 36.0;

/// The points `centre + axes * (cos t, sin t)`, for `t` from `start` through `sweep`.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub centre: Point,
    pub axes: Matrix2<f64>,
    pub start: f64,
    pub sweep: f64,
}

impl Arc {
    /// Anticlockwise between two angles; all the way round if they are the same.
    pub fn between(centre: Point, axes: Matrix2<f64>, start: f64, end: f64) -> Self {
        let sweep = (end - start).rem_euclid(TAU);
        let sweep = if sweep < 1e-9 { TAU } else { sweep };
        Self {
            centre,
            axes,
            start,
            sweep,
        }
    }

    /// A polyline's side, whose `bulge` is the tangent of a quarter of its turn. `None` if it is straight.
    pub fn bulging(from: Point, to: Point, bulge: f64) -> Option<Self> {
        let chord = to - from;
        let left = Point::new(-chord.y, chord.x);
        let centre = (from + to) / 2.0 + left * (1.0 - bulge * bulge) / (4.0 * bulge);
        let spoke = from - centre;
        (bulge.abs() > 1e-6).then(|| Self {
            centre,
            axes: Matrix2::identity() * spoke.norm(),
            start: spoke.y.atan2(spoke.x),
            sweep: 4.0 * bulge.atan(),
        })
    }

    pub fn at(&self, turned: f64) -> Point {
        let (sin, cos) = (self.start + turned * self.sweep.signum()).sin_cos();
        self.centre + self.axes * Point::new(cos, sin)
    }

    pub fn ends(&self) -> [Point; 2] {
        [self.at(0.0), self.at(self.sweep.abs())]
    }

    /// The points between its ends. They include any of `corners` that it passes, and otherwise lie
    /// at fixed bearings, so that two arcs drawn over each other get the same chords.
    pub fn inner_points(&self, corners: &[Point], tolerance: f64) -> Vec<Point> {
        let Some(inverse) = self.axes.try_inverse() else {
            return Vec::new();
        };
        let turn_to = |towards: Point| {
            let local = inverse * towards;
            ((local.y.atan2(local.x) - self.start) * self.sweep.signum()).rem_euclid(TAU)
        };
        let (reach, whole) = (self.axes.norm() + tolerance, self.sweep.abs());
        let near = corners
            .iter()
            .filter(|&corner| (corner - self.centre).amax() <= reach);
        let mut stops: Vec<f64> = near
            .map(|corner| (turn_to(corner - self.centre), corner))
            .filter(|&(turn, corner)| turn < whole && (self.at(turn) - corner).norm() <= tolerance)
            .map(|(turn, _)| turn)
            .collect();
        let first = turn_to(Point::x()) % STEP;
        let regular = (0..).map(|count| first + STEP * f64::from(count));
        let is_clear = |turn: &f64| {
            (stops.iter().chain(&[0.0, whole])).all(|stop| (stop - turn).abs() > 0.2499 * STEP)
        };
        let regular: Vec<f64> = regular
            .take_while(|&turn| turn < whole)
            .filter(is_clear)
            .collect();
        stops.extend(regular);
        stops.sort_by(f64::total_cmp);
        stops.into_iter().map(|turn| self.at(turn)).collect()
    }
}
