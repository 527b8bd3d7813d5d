//! The zones' outlines joined into one network of segments, each knowing the zone on either side.

use super::boxes::{BoxedPolygon, Boxes};
use crate::error::{Culprit, DrawingError, Fault, Spot};
use crate::geometry::{Bounds, Line, Polygon, Vec2};

/// A straight piece of outline that no other point touches.
#[derive(Clone, Debug)]
pub(super) struct Segment {
    pub ends: [usize; 2],
    /// The zones to the left and to the right.
    pub zones: [Option<usize>; 2],
    /// Those that lie along it. Rain may fall on a seepage face, and others may share out the length.
    pub boundaries: Vec<usize>,
    /// Whether it is a wall that no water crosses.
    pub cutoff: bool,
}

/// Zones that neither overlap nor cross themselves. Where a drawing's own do, these are its cells:
/// the parts that hold the same soil all along the length.
#[derive(Debug)]
pub(crate) struct Layout {
    /// What was taken off the user's coordinates, so that map coordinates keep their precision.
    pub(super) origin: Vec2,
    pub(super) points: Vec<Vec2>,
    pub(super) segments: Vec<Segment>,
    pub(super) names: Vec<String>,
    /// Each zone's outline, anticlockwise.
    pub(super) outlines: Vec<Polygon>,
    /// The drawing's zones in each, from the uppermost down.
    pub(super) stacks: Vec<Vec<usize>>,
    /// The outline of each of the drawing's solids.
    pub(super) solids: Vec<Polygon>,
    /// The distance within which two points are one.
    pub(super) tolerance: f64,
    /// The distance within which a rounded point is moved onto a slope.
    pub(super) slack: f64,
    pub(super) point_boxes: Boxes,
    pub(super) segment_boxes: Boxes,
    pub(super) boxed_outlines: Vec<BoxedPolygon>,
}

impl Layout {
    pub(super) fn line(&self, [from, to]: [usize; 2]) -> Line {
        Line(self.points[from], self.points[to])
    }

    pub(super) fn local(&self, point: [f64; 2]) -> Vec2 {
        Vec2::from(point) - self.origin
    }

    pub(super) fn spot(&self, point: Vec2) -> Spot {
        Spot((point + self.origin).into())
    }

    /// How far from `line` a point meant to be on it may lie. Nobody needs to round a point on a
    /// level or upright line, so a miss there is meant.
    pub(super) fn slack(&self, line: Line) -> f64 {
        let slopes = line.direction().amin() > self.tolerance;
        if slopes { self.slack } else { self.tolerance }
    }

    /// A length too short to be worth a node of its own.
    pub(super) fn hair(&self) -> f64 {
        1e3 * self.tolerance
    }

    /// The segments of a boundary.
    pub(super) fn lines_of(&self, boundary: usize) -> impl Iterator<Item = Line> {
        let segments = self
            .segments
            .iter()
            .filter(move |segment| segment.boundaries.contains(&boundary));
        segments.map(|segment| self.line(segment.ends))
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.point_boxes.bounds()
    }

    /// To be called when points or segments have been numbered anew.
    pub(super) fn box_afresh(&mut self) {
        self.point_boxes = Boxes::new(self.points.iter().map(|&point| Bounds::of([point])));
        let lines = self.segments.iter().map(|segment| self.line(segment.ends));
        self.segment_boxes = Boxes::new(lines.map(Line::bounds));
    }

    /// To be called when the outlines have changed.
    pub(super) fn box_outlines(&mut self) {
        self.boxed_outlines = self.outlines.iter().map(BoxedPolygon::new).collect();
    }

    /// The segments that end at `point`, in order.
    pub(super) fn segments_at(&self, point: usize) -> impl Iterator<Item = usize> {
        let near = self.segment_boxes.meeting(Bounds::of([self.points[point]]));
        (near.into_iter()).filter(move |&segment| self.segments[segment].ends.contains(&point))
    }

    /// The segment nearest to `place`, among those `within` a distance that `eligible` accepts.
    /// Of several as near, it is the first.
    pub(super) fn nearest_segment(
        &self,
        place: Vec2,
        within: f64,
        eligible: impl Fn(&Segment) -> bool,
    ) -> Option<(usize, Line)> {
        let mut nearest = (within, usize::MAX);
        for (index, to_box) in self.segment_boxes.by_distance(place) {
            if to_box > nearest.0 + self.tolerance {
                break;
            }
            let segment = &self.segments[index];
            let own = (self.line(segment.ends).distance(place), index);
            if own < nearest && eligible(segment) {
                nearest = own;
            }
        }
        Some((nearest.1, self.line(self.segments.get(nearest.1)?.ends)))
    }

    /// The segments that meet at `point`, anticlockwise, each turned to start there.
    pub(super) fn rays(&self, point: usize) -> Vec<Segment> {
        let mut rays = Vec::from_iter(
            self.segments_at(point)
                .map(|own| self.segments[own].clone()),
        );
        for ray in rays.iter_mut().filter(|ray| ray.ends[0] != point) {
            ray.ends.reverse();
            ray.zones.reverse();
        }
        let bearing = |ray: &Segment| {
            let direction = self.line(ray.ends).direction();
            direction.y.atan2(direction.x)
        };
        rays.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
        rays
    }

    /// The point at `place`, made if there is none.
    pub(super) fn point_at(&mut self, place: Vec2) -> usize {
        let near = self
            .point_boxes
            .meeting(Bounds::around(place, self.tolerance));
        let is_here = |&point: &usize| (self.points[point] - place).norm() <= self.tolerance;
        near.into_iter().find(is_here).unwrap_or_else(|| {
            self.point_boxes
                .insert(self.points.len(), Bounds::of([place]));
            self.points.push(place);
            self.points.len() - 1
        })
    }

    /// The point at `place` on a segment, which is cut in two unless it ends there.
    pub(super) fn split(&mut self, segment: usize, place: Vec2) -> usize {
        let point = self.point_at(place);
        let [from, to] = self.segments[segment].ends;
        if point != from && point != to {
            let [whole, first] = [to, point].map(|end| self.line([from, end]).bounds());
            self.segment_boxes.remove(segment, whole);
            self.segment_boxes.insert(segment, first);
            self.segments[segment].ends = [from, point];
            self.push_segment(Segment {
                ends: [point, to],
                ..self.segments[segment].clone()
            });
        }
        point
    }

    fn push_segment(&mut self, segment: Segment) -> usize {
        let (index, bounds) = (self.segments.len(), self.line(segment.ends).bounds());
        self.segment_boxes.insert(index, bounds);
        self.segments.push(segment);
        index
    }

    /// The points `within` a distance of `line` that `accept` takes, given theirs, in order along it.
    pub(super) fn points_where(
        &self,
        line: Line,
        within: f64,
        accept: impl Fn(usize, f64) -> bool,
    ) -> Vec<usize> {
        let mut points = self.point_boxes.meeting(line.bounds().grown(2.0 * within));
        points.retain(|&point| {
            let miss = line.distance(self.points[point]);
            miss <= within && accept(point, miss)
        });
        let fraction = |point: usize| line.nearest_fraction(self.points[point]);
        points.sort_by(|&a, &b| fraction(a).total_cmp(&fraction(b)));
        points
    }

    pub(super) fn polygon(&self, ring: &[usize]) -> Polygon {
        Polygon::of(&Vec::from_iter(
            ring.iter().map(|&point| self.points[point]),
        ))
    }

    /// Adds a segment that crosses no other, and finds the zones beside it.
    pub(super) fn add_segment(&mut self, ends: [usize; 2]) -> Result<usize, DrawingError> {
        let line = self.line(ends);
        let left = line.left() * self.tolerance / 10.0;
        let zones = [
            self.zone_at(line.at(0.5) + left)?,
            self.zone_at(line.at(0.5) - left)?,
        ];
        Ok(self.push_segment(Segment {
            ends,
            zones,
            boundaries: Vec::new(),
            cutoff: false,
        }))
    }

    /// The one zone that holds `place`. Outlines that pass through each other at a corner, or lie
    /// one inside the other, have no crossing sides and are caught here.
    fn zone_at(&self, place: Vec2) -> Result<Option<usize>, DrawingError> {
        let mut found = None;
        for (zone, outline) in self.boxed_outlines.iter().enumerate() {
            match (outline.winding(place), found) {
                (0, _) => {}
                (1, None) => found = Some(zone),
                (1, Some(first)) => return Err(self.clash(first, zone, place)),
                _ => return Err(self.clash(zone, zone, place)),
            }
        }
        Ok(found)
    }

    pub(super) fn clash(&self, first: usize, second: usize, at: Vec2) -> DrawingError {
        let (zone, at) = (self.names[second].clone(), self.spot(at));
        let fault = if first == second {
            Fault::SelfCrossing { zone, at }
        } else {
            Fault::Overlap {
                first: self.names[first].clone(),
                second: zone,
                at,
                hint: "",
            }
        };
        fault.of(Culprit::Zone(second))
    }
}
