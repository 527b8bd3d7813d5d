//! Points, lines and polygons in the plane.

use fem3d::{Levelled, Soil};

/// A point or a direction in the section's plane.
pub(crate) type Vec2 = nalgebra::Vector2<f64>;

/// The straight stretch between two points, which may coincide.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line(pub Vec2, pub Vec2);

impl Line {
    pub fn direction(self) -> Vec2 {
        self.1 - self.0
    }

    pub fn length(self) -> f64 {
        self.direction().norm()
    }

    pub fn bounds(self) -> Bounds {
        Bounds::of([self.0, self.1])
    }

    /// The point `fraction` of the way along.
    pub fn at(self, fraction: f64) -> Vec2 {
        self.0 + self.direction() * fraction
    }

    /// How far along the line the point nearest to `point` lies, from 0 to 1.
    pub fn nearest_fraction(self, point: Vec2) -> f64 {
        let direction = self.direction();
        let length_squared = direction.norm_squared().max(f64::MIN_POSITIVE);
        ((point - self.0).dot(&direction) / length_squared).clamp(0.0, 1.0)
    }

    pub fn nearest(self, point: Vec2) -> Vec2 {
        self.at(self.nearest_fraction(point))
    }

    pub fn distance(self, point: Vec2) -> f64 {
        (point - self.nearest(point)).norm()
    }

    /// The unit vector that points to its left.
    pub fn left(self) -> Vec2 {
        let ahead = self.direction().normalize();
        Vec2::new(-ahead.y, ahead.x)
    }

    /// Positive to the left of the line, in proportion to the distance from it.
    pub fn side(self, point: Vec2) -> f64 {
        self.direction().perp(&(point - self.0))
    }

    /// 1 if it passes upward to the right of `point`, and -1 if downward.
    pub fn winding(self, point: Vec2) -> i32 {
        match (self.0.y <= point.y, self.1.y <= point.y) {
            (true, false) if self.side(point) > 0.0 => 1,
            (false, true) if self.side(point) < 0.0 => -1,
            _ => 0,
        }
    }

    /// The part of the line from height `low` up to `high`, in the same direction.
    pub fn between_levels(self, low: f64, high: f64) -> Option<Line> {
        let within = |end: Vec2| match end.y.clamp(low, high) {
            level if level == end.y => end,
            level => self.at((level - self.0.y) / self.direction().y),
        };
        let meets = low <= high && self.0.y.min(self.1.y) <= high && self.0.y.max(self.1.y) >= low;
        meets.then(|| Line(within(self.0), within(self.1)))
    }

    /// Where two lines pass through each other. Lines that share an end do not.
    pub fn crossing(self, other: Line) -> Option<Vec2> {
        let (start, end) = (other.side(self.0), other.side(self.1));
        let crosses = start * end < 0.0 && self.side(other.0) * self.side(other.1) < 0.0;
        crosses.then(|| self.at(start / (start - end)))
    }
}

/// A box with level sides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub low: Vec2,
    pub high: Vec2,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Vec2>) -> Self {
        let empty = Self {
            low: Vec2::repeat(f64::MAX),
            high: Vec2::repeat(f64::MIN),
        };
        points.into_iter().fold(empty, |bounds, point| Self {
            low: bounds.low.inf(&point),
            high: bounds.high.sup(&point),
        })
    }

    /// The box that holds everything within `distance` of `point`.
    pub fn around(point: Vec2, distance: f64) -> Self {
        Self::of([point]).grown(distance)
    }

    pub fn corners(self) -> [Vec2; 4] {
        let Self { low, high } = self;
        [
            low,
            Vec2::new(high.x, low.y),
            high,
            Vec2::new(low.x, high.y),
        ]
    }

    pub fn grown(self, margin: f64) -> Self {
        Self {
            low: self.low.add_scalar(-margin),
            high: self.high.add_scalar(margin),
        }
    }

    pub fn extent(self) -> Vec2 {
        self.high - self.low
    }
}

/// The sides of one or more closed outlines, each of which runs in one direction.
#[derive(Clone, Debug, Default)]
pub(crate) struct Polygon(pub Vec<Line>);

impl Polygon {
    pub fn of<P: Copy + Into<Vec2>>(corners: &[P]) -> Self {
        let side = |[from, to]: [P; 2]| Line(from.into(), to.into());
        Self(cyclic_pairs(corners).map(side).collect())
    }

    pub fn sides(&self) -> impl Iterator<Item = Line> + '_ {
        self.0.iter().copied()
    }

    pub fn corners(&self) -> impl Iterator<Item = Vec2> + '_ {
        self.sides().map(|side| side.0)
    }

    /// Positive where the outline runs anticlockwise.
    pub fn signed_area(&self) -> f64 {
        self.sides().map(|side| side.side(self.0[0].0)).sum::<f64>() / 2.0
    }

    pub fn perimeter(&self) -> f64 {
        self.sides().map(Line::length).sum()
    }

    /// The width of a long strip; half the side of a square.
    pub fn thickness(&self) -> f64 {
        2.0 * self.signed_area().abs() / self.perimeter()
    }

    /// How many times the outline runs anticlockwise around `point`.
    pub fn winding(&self, point: Vec2) -> i32 {
        winding(self.sides(), point)
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.winding(point) != 0
    }
}

fn winding(sides: impl Iterator<Item = Line>, point: Vec2) -> i32 {
    sides.map(|side| side.winding(point)).sum()
}

/// Whether `point` is inside `outline`. A point on the outline may count either way.
pub fn contains(outline: &[[f64; 2]], point: [f64; 2]) -> bool {
    let sides = cyclic_pairs(outline).map(|[from, to]| Line(from.into(), to.into()));
    winding(sides, point.into()) != 0
}

/// Each item with the next, and the last with the first.
pub(crate) fn cyclic_pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> + '_ {
    items
        .iter()
        .zip(items.iter().cycle().skip(1))
        .map(|(&item, &next)| [item, next])
}

/// The angle from `from` anticlockwise to `to`: above 0, and a full turn if they point the same way.
pub(crate) fn turn(from: Vec2, to: Vec2) -> f64 {
    let angle = from.perp(&to).atan2(from.dot(&to));
    if angle > 0.0 {
        angle
    } else {
        angle + std::f64::consts::TAU
    }
}

/// A shear along x, then a stretch of the axes, which leave level lines level. Each zone is meshed
/// under the one that makes its soil isotropic, where a Delaunay mesh gives a scheme that cannot
/// overshoot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    pub stretch: Vec2,
    /// Lines that move this far along x for a unit of y become upright.
    pub lean: f64,
}

impl Metric {
    /// Keeps areas, so that anisotropy does not change the number of nodes.
    pub fn isotropic(soil: &Soil) -> Self {
        let Levelled {
            anisotropy, lean, ..
        } = soil.levelled();
        let factor = anisotropy.sqrt().sqrt();
        let stretch = Vec2::new(1.0 / factor, factor);
        Self { stretch, lean }
    }

    pub fn apply(self, point: Vec2) -> Vec2 {
        Vec2::new(point.x - self.lean * point.y, point.y).component_mul(&self.stretch)
    }

    pub fn undo(self, point: Vec2) -> Vec2 {
        let sheared = point.component_div(&self.stretch);
        Vec2::new(sheared.x + self.lean * sheared.y, sheared.y)
    }

    pub fn line(self, line: Line) -> Line {
        Line(self.apply(line.0), self.apply(line.1))
    }

    pub fn polygon(self, polygon: &Polygon) -> Polygon {
        Polygon(polygon.sides().map(|side| self.line(side)).collect())
    }
}

/// Whether `point` is inside `outline`, or within `slack` of it.
pub fn touches(outline: &[[f64; 2]], point: [f64; 2], slack: f64) -> bool {
    let mut sides = cyclic_pairs(outline).map(|[from, to]| Line(from.into(), to.into()));
    contains(outline, point) || sides.any(|side| side.distance(point.into()) <= slack)
}

/// The least and the greatest of some values; infinite, and the wrong way round, if there are none.
pub fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let nowhere = [f64::INFINITY, f64::NEG_INFINITY];
    values.fold(nowhere, |[low, high], value| {
        [low.min(value), high.max(value)]
    })
}
