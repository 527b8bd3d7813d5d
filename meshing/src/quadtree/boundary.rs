//! Finds the segments that a boundary's polyline runs along.

use std::collections::HashMap;

use super::layout::Layout;
use crate::drawing::{NamedBoundary, meet};
use crate::error::{Culprit, DrawingError, Fault};
use crate::geometry::Vec2;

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
        let mut corners = Vec::new();
        for &point in along {
            let place = self.local(point);
            corners.push(
                self.attach(place)
                    .map_err(|nearest| Fault::PointOffOutline {
                        name: name(),
                        at: self.spot(place),
                        nearest: self.spot(nearest),
                    })?,
            );
        }
        corners.dedup();
        if let [only] = corners[..] {
            return Err(Fault::NoLength {
                at: self.spot(self.points[only]),
            });
        }
        for leg in corners.windows(2) {
            let path = self.path([leg[0], leg[1]]).ok_or_else(|| {
                let [from, to] = [leg[0], leg[1]].map(|point| self.spot(self.points[point]));
                Fault::LegOffOutline {
                    name: name(),
                    from,
                    to,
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
