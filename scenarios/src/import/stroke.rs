//! What one entity draws in the plane of the section.

use meshing::extent;

use super::ImportFault;
use super::arc::Arc;

/// The most points that are joined. A model takes fewer, but many lie on lines that are left out.
pub(super) const MAX_POINTS: usize = 50_000;

pub(super) type Point = nalgebra::Vector2<f64>;

/// Corners, each with the arc that leads on from it unless the way is straight.
pub(super) struct Shape<'a> {
    pub layer: &'a str,
    pub corners: Vec<(Point, Option<Arc>)>,
}

/// A shape with chords for its arcs. If it is closed, its last point repeats its first.
pub(super) struct Stroke<'a> {
    pub layer: &'a str,
    pub points: Vec<Point>,
}

impl Stroke<'_> {
    pub fn length(&self) -> f64 {
        self.points
            .array_windows()
            .map(|[a, b]| (b - a).norm())
            .sum()
    }
}

/// The longer side of the box around them.
pub(super) fn size(shapes: &[Shape]) -> f64 {
    let points = shapes
        .iter()
        .flat_map(|shape| &shape.corners)
        .flat_map(|&(corner, arc)| {
            [
                corner,
                arc.map_or(corner, |arc| arc.at(arc.sweep.abs() / 2.0)),
            ]
        });
    let [[left, right], [low, high]] =
        [0, 1].map(|axis| extent(points.clone().map(|own| own[axis])));
    f64::max(right - left, high - low)
}

pub(super) fn flatten<'a>(
    shapes: &[Shape<'a>],
    tolerance: f64,
) -> Result<Vec<Stroke<'a>>, ImportFault> {
    let corners = shapes.iter().flat_map(|shape| &shape.corners);
    let corners: Vec<Point> = corners.map(|&(corner, _)| corner).collect();
    let (mut strokes, mut count) = (Vec::new(), 0);
    for shape in shapes {
        let mut points = Vec::new();
        for (corner, arc) in &shape.corners {
            points.push(*corner);
            points.extend(
                arc.iter()
                    .flat_map(|arc| arc.inner_points(&corners, tolerance)),
            );
            if count + points.len() > MAX_POINTS {
                return Err(ImportFault::TooIntricate);
            }
        }
        count += points.len();
        strokes.push(Stroke {
            layer: shape.layer,
            points,
        });
    }
    Ok(strokes)
}

/// The point of a side that is nearest to `point`, and its share of the way along.
pub(super) fn nearest([from, to]: [Point; 2], point: Point) -> (Point, f64) {
    let along = to - from;
    let share = ((point - from).dot(&along) / along.norm_squared()).clamp(0.0, 1.0);
    (from + along * share, share)
}

/// Positive if the corners go round anticlockwise.
pub(super) fn area(corners: &[Point]) -> f64 {
    let sides = corners.array_windows();
    sides
        .map(|[a, b]| (a - corners[0]).perp(&(b - corners[0])) / 2.0)
        .sum()
}

/// A place as messages show it.
pub(super) fn spot(point: impl Into<[f64; 2]>) -> String {
    let [x, y] = point.into().map(|own| (own * 1e3).round() / 1e3 + 0.0);
    format!("({x}, {y})")
}
