//! Follows the water across a cut, from where it enters to where it leaves.
//!
//! The velocity is constant in each triangle, so a line is exact there, and bends at a change of
//! soil as it should. Where both sides push it against an edge, it slides down that edge.

use std::cmp::Ordering;

use super::cut::{Cut, cross, step};
use super::field::{Polyline, between, sides};

/// A cut, and the flow in its plane.
pub(super) struct Tracer<'a> {
    pub cut: &'a Cut,
    /// In each triangle.
    pub velocities: Vec<[f64; 2]>,
    /// At each point.
    pub heads: Vec<f64>,
    /// At each point: positive where water enters the soil, and negative where it leaves.
    pub inflows: Vec<f64>,
    /// The triangles at each point.
    pub fans: Vec<Vec<usize>>,
    /// At each point, whether a line may slide to it along an edge.
    pub slides_to: Vec<bool>,
}

/// A place on a side, as a fraction of the way from its first end to its second.
#[derive(Clone, Copy)]
struct Place {
    side: [u32; 2],
    fraction: f64,
}

impl Place {
    fn corner(point: u32) -> Self {
        Self {
            side: [point; 2],
            fraction: 0.0,
        }
    }

    /// A place all but at an end of its side is at that corner.
    fn new(side: [u32; 2], fraction: f64) -> Self {
        match fraction {
            ..1e-9 => Self::corner(side[0]),
            0.999_999_999.. => Self::corner(side[1]),
            _ => Self { side, fraction },
        }
    }
}

impl Tracer<'_> {
    /// The same flow run backwards, so that lines start where the water leaves. Water drawn from
    /// storage has no inlet to reach, so these lines do not slide on under suction.
    pub fn reversed(mut self, pressure_heads: &[f64]) -> Self {
        let values = (self.velocities.as_flattened_mut().iter_mut()).chain(&mut self.heads);
        values
            .chain(&mut self.inflows)
            .for_each(|value| *value = -*value);
        self.slides_to = pressure_heads.iter().map(|&head| head >= 0.0).collect();
        self
    }

    /// `count` lines, which start at equal steps of the flow that enters. `rim` is round the cut.
    pub fn lines(&self, rim: &[Vec<u32>], count: usize) -> Vec<Polyline> {
        let is_inlet = |side: &[u32; 2]| self.inflows_at(*side).iter().all(|&flow| flow > 0.0);
        let outer = rim
            .iter()
            .flat_map(|path| path.windows(2))
            .map(|ends| [ends[0], ends[1]]);
        let mut inner: Vec<[u32; 2]> = (self.cut.triangles.iter().copied().flat_map(sides))
            .filter(|side| side[0] < side[1] && is_inlet(side) && self.around(*side).count() == 2)
            .collect();
        inner.sort_by(|&a, &b| {
            self.ends(a)
                .partial_cmp(&self.ends(b))
                .unwrap_or(Ordering::Equal)
        });
        let inlets: Vec<([u32; 2], f64)> = (outer.filter(is_inlet).chain(inner))
            .map(|side| (side, self.source(side)))
            .filter(|&(_, flow)| flow > 0.0)
            .collect();
        let share = inlets.iter().map(|inlet| inlet.1).sum::<f64>() / (count + 1) as f64;
        let (mut lines, mut before) = (Vec::new(), 0.0);
        for (side, flow) in inlets {
            let wanted = |line: usize| share * (line + 1) as f64;
            while lines.len() < count && wanted(lines.len()) <= before + flow {
                let start = Place::new(side, (wanted(lines.len()) - before) / flow);
                lines.push(self.follow(start));
            }
            before += flow;
        }
        lines
    }

    fn follow(&self, start: Place) -> Polyline {
        let places = std::iter::successors(Some(start), |&place| self.next(place));
        // The head falls at every step, so only rounding error could reach this bound.
        let places = places.take(2 * self.cut.triangles.len() + 2);
        places.map(|place| self.point(place)).collect()
    }

    fn next(&self, place: Place) -> Option<Place> {
        let is_outlet = self.inflows_at(place.side).iter().all(|&flow| flow < 0.0);
        if is_outlet {
            return None;
        }
        let through_soil = (self.around(place.side)).find_map(|t| self.cross_triangle(t, place));
        through_soil.or_else(|| self.slide(place))
    }

    /// Where the water at `place` leaves `triangle`; `None` unless it flows into it.
    fn cross_triangle(&self, triangle: usize, place: Place) -> Option<Place> {
        let (from, velocity) = (self.point(place), self.velocities[triangle]);
        let mut exit = None;
        for side in sides(self.cut.triangles[triangle]) {
            let entering = self.entering(triangle, side);
            if place.side.iter().all(|point| side.contains(point)) {
                if entering <= 0.0 {
                    return None;
                }
            } else if entering < 0.0 {
                let [a, b] = self.ends(side);
                let time = cross(step(a, b), step(from, a)) / entering;
                let fraction = cross(step(a, from), velocity) / entering;
                if exit.is_none_or(|(soonest, _)| time < soonest) {
                    exit = Some((time, Place::new(side, fraction)));
                }
            }
        }
        exit.map(|(_, place)| place)
    }

    /// The corner reached by the steepest edge down from `place`.
    fn slide(&self, place: Place) -> Option<Place> {
        let [a, b] = place.side;
        let corners: Vec<u32> = match a == b {
            true => (self.around(place.side).flat_map(|t| self.cut.triangles[t])).collect(),
            false => vec![a, b],
        };
        let head = |point: u32| self.heads[point as usize];
        let here = head(a) + place.fraction * (head(b) - head(a));
        let slope = |point: u32| {
            let [x, y] = step(self.point(place), self.cut.points[point as usize]);
            (here - head(point)) / x.hypot(y)
        };
        (corners.into_iter().filter(|&point| head(point) < here))
            .max_by(|&p, &q| slope(p).total_cmp(&slope(q)))
            .filter(|&point| self.slides_to[point as usize])
            .map(Place::corner)
    }

    /// The triangles that have both ends of `side` as corners.
    fn around(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = usize> {
        let fan = self.fans[a as usize].iter().copied();
        fan.filter(move |&triangle| self.cut.triangles[triangle].contains(&b))
    }

    /// The flow into a triangle through one of its sides, given anticlockwise.
    fn entering(&self, triangle: usize, side: [u32; 2]) -> f64 {
        let [a, b] = self.ends(side);
        cross(step(a, b), self.velocities[triangle])
    }

    /// The net flow from a side into the triangles beside it.
    fn source(&self, [a, b]: [u32; 2]) -> f64 {
        let into = |triangle: usize| match sides(self.cut.triangles[triangle]).contains(&[a, b]) {
            true => self.entering(triangle, [a, b]),
            false => self.entering(triangle, [b, a]),
        };
        self.around([a, b]).map(into).sum()
    }

    fn inflows_at(&self, side: [u32; 2]) -> [f64; 2] {
        side.map(|point| self.inflows[point as usize])
    }

    fn ends(&self, side: [u32; 2]) -> [[f64; 2]; 2] {
        side.map(|point| self.cut.points[point as usize])
    }

    fn point(&self, place: Place) -> [f64; 2] {
        let [a, b] = self.ends(place.side);
        between(a, b, place.fraction)
    }
}
