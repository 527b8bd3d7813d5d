//! Finds the segments that a boundary's polyline runs along, and draws those of a drain in the soil.

use std::collections::HashMap;

use fem3d::Boundary;

use super::layout::Layout;
use crate::drawing::{NamedBoundary, meet};
use crate::error::{Culprit, DrawingError, Fault};
use crate::geometry::{Line, Vec2};

/// Rain and free drainage need a face.
fn can_be_buried(boundary: &NamedBoundary) -> bool {
    !matches!(
        boundary.condition,
        Boundary::Rain { .. } | Boundary::FreeDrainage
    )
}

fn hint(boundary: &NamedBoundary, is_in_soil: bool) -> &'static str {
    match is_in_soil && can_be_buried(boundary) {
        true => ". If it is a drain that runs through the soil, give it drain = true",
        false => "",
    }
}

impl Layout {
    /// Marks the segments of `boundaries[index]`.
    pub(super) fn add_boundary(
        &mut self,
        boundaries: &[NamedBoundary],
        index: usize,
    ) -> Result<(), DrawingError> {
        (boundaries[index].along.iter())
            .try_for_each(|along| self.trace(boundaries, index, along))
            .map_err(|fault| fault.of(Culprit::Boundary(index)))
    }

    /// Puts a point wherever a boundary passes through `level`.
    pub(super) fn mark_level(&mut self, boundary: usize, level: f64) {
        let level = level - self.origin.y;
        for segment in 0..self.segments.len() {
            let line = self.line(self.segments[segment].ends);
            let fraction = (level - line.0.y) / line.direction().y;
            let clearance = fraction.min(1.0 - fraction) * line.length();
            if self.segments[segment].boundaries.contains(&boundary) && clearance > self.hair() {
                self.split(segment, Vec2::new(line.at(fraction).x, level));
            }
        }
    }

    /// The widest miss that is taken for rounding.
    pub(super) fn reach(&self) -> f64 {
        let extent = self.bounds().extent();
        (5e-4 * extent.norm()).min(5e-3 * extent.min())
    }

    fn trace(
        &mut self,
        boundaries: &[NamedBoundary],
        index: usize,
        along: &[[f64; 2]],
    ) -> Result<(), Fault> {
        let name = || boundaries[index].name.to_owned();
        let places = Vec::from_iter(along.iter().map(|&point| self.local(point)));
        let is_buried = self.may_be_buried(&boundaries[index], &places);
        let mut corners = Vec::new();
        for place in places {
            corners.push(match self.attach(place) {
                Ok(corner) => corner,
                Err(_) if is_buried && self.holds(place) => self.point_at(place),
                Err(nearest) => {
                    return Err(Fault::PointOffOutline {
                        name: name(),
                        at: self.spot(place),
                        nearest: self.spot(nearest),
                        hint: hint(&boundaries[index], self.holds(place)),
                    });
                }
            });
        }
        corners.dedup();
        if let [only] = corners[..] {
            return Err(Fault::NoLength {
                at: self.spot(self.points[only]),
            });
        }
        for leg in corners.windows(2) {
            let ends = [leg[0], leg[1]];
            let path = self
                .path(ends)
                .or_else(|| is_buried.then(|| self.bury(ends))?);
            let path = path.ok_or_else(|| {
                let [from, to] = ends.map(|point| self.spot(self.points[point]));
                let hint = match is_buried {
                    true => ", and keep a drain within the soil",
                    false => hint(&boundaries[index], self.holds(self.line(ends).at(0.5))),
                };
                Fault::LegOffOutline {
                    name: name(),
                    from,
                    to,
                    hint,
                }
            })?;
            for segment in path {
                let segment = &mut self.segments[segment];
                segment.boundaries.retain(|&other| other != index);
                // One over a part of the length replaces one over all of it.
                let clashes = |other: &usize| {
                    let [a, b] = [index, *other].map(|boundary| &boundaries[boundary]);
                    a.is_flux() == b.is_flux() && a.z.is_some() == b.z.is_some() && meet(a.z, b.z)
                };
                let clash = segment.boundaries.iter().copied().find(clashes);
                segment.boundaries.push(index);
                if let Some(other) = clash {
                    let ends = segment.ends;
                    let at = self.spot(self.line(ends).at(0.5));
                    return Err(Fault::SharedStretch {
                        first: boundaries[other].name.to_owned(),
                        second: name(),
                        at,
                    });
                }
            }
        }
        Ok(())
    }

    fn holds(&self, place: Vec2) -> bool {
        self.boxed_outlines.iter().any(|own| own.contains(place))
    }

    /// Whether a polyline may run through the soil. Unless it is called a drain, a leg that slopes
    /// away from an outline, or cuts from one to another, is more likely a slip.
    fn may_be_buried(&self, boundary: &NamedBoundary, places: &[Vec2]) -> bool {
        let is_off = |place: Vec2| {
            self.nearest_segment(place, self.reach(), |_| true)
                .is_none()
        };
        let is_meant = |&[from, to]: &[Vec2; 2]| match [from, to].map(is_off) {
            [true, true] => true,
            [false, false] => !is_off(Line(from, to).at(0.5)),
            _ => (to - from).amin() <= self.tolerance,
        };
        can_be_buried(boundary) && (boundary.drain || places.array_windows().all(is_meant))
    }

    /// The segments from one point to another through the soil, made where there are none.
    fn bury(&mut self, ends: [usize; 2]) -> Option<Vec<usize>> {
        let points = self.points_along(self.line(ends));
        let pieces = points.array_windows().map(|&piece| {
            let segment = self.segment_between(piece).ok()?;
            (self.segments[segment].zones != [None; 2]).then_some(segment)
        });
        pieces.collect()
    }

    /// The point of the outlines that `place` stands for or, if it is too far off, the nearest place on them.
    fn attach(&mut self, place: Vec2) -> Result<usize, Vec2> {
        let (segment, line) = self
            .nearest_segment(place, f64::INFINITY, |_| true)
            .ok_or(place)?;
        let (foot, miss) = (line.nearest(place), line.distance(place));
        if miss > self.reach() {
            return Err(foot);
        }
        // A point that misses the line by rounding may miss the corner that it means as well.
        let end = if line.nearest_fraction(place) < 0.5 {
            line.0
        } else {
            line.1
        };
        let means_end = (end - place).norm() <= self.reach().min(20.0 * miss);
        Ok(self.split(segment, if means_end { end } else { foot }))
    }

    /// The shortest chain of segments between two points that keeps to the straight line between them.
    fn path(&self, ends @ [from, to]: [usize; 2]) -> Option<Vec<usize>> {
        let (leg, reach) = (self.line(ends), self.reach());
        let keeps_to_leg = |&segment: &usize| {
            self.segments[segment]
                .ends
                .iter()
                .all(|&end| leg.distance(self.points[end]) <= reach)
        };
        // For each point reached: the segment that led there, and the point before.
        let mut came_by = HashMap::new();
        let mut frontier = vec![(0.0, from, (0, from))];
        while !came_by.contains_key(&to) {
            frontier.sort_by(|a, b| f64::total_cmp(&b.0, &a.0));
            let (distance, point, step) = frontier.pop()?;
            if came_by.contains_key(&point) {
                continue;
            }
            came_by.insert(point, step);
            for segment in self.segments_at(point).filter(keeps_to_leg) {
                let ends @ [a, b] = self.segments[segment].ends;
                let onward = if a == point { b } else { a };
                frontier.push((
                    distance + self.line(ends).length(),
                    onward,
                    (segment, point),
                ));
            }
        }
        let steps = std::iter::successors(came_by.get(&to), |&&(_, before)| {
            came_by.get(&before).filter(|_| before != from)
        });
        Some(steps.map(|&(segment, _)| segment).collect())
    }
}
