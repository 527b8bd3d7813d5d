//! The zones' outlines joined into one network of segments, each knowing the zone on either side.

use std::collections::BTreeSet;

use crate::error::{Culprit, DrawingError, Fault, Spot};
use crate::geometry::{Bounds, Line, Polygon, Vec2, cyclic_pairs};

/// The most points that the outlines, or the lines, of one drawing may have.
const MAX_DRAWN_POINTS: usize = 5_000;

/// Points closer than this share of the drawing's size are one point.
const TOLERANCE: f64 = 1e-8;

/// A point meant to lie on a slope may miss it by this share of the drawing's size, since people
/// round coordinates: 2 cm in 100 m.
const SLACK: f64 = 2e-4;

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
}

impl Layout {
    pub(super) fn new(zones: &[(&str, &[[f64; 2]])]) -> Result<Self, DrawingError> {
        let drawn = || {
            zones
                .iter()
                .flat_map(|zone| zone.1)
                .map(|&point| Vec2::from(point))
        };
        check_point_count(drawn().count(), Culprit::Zone(0))?;
        let bounds = Bounds::of(drawn());
        let size = bounds.extent().norm();
        let mut layout = Self {
            origin: bounds.low,
            points: Vec::new(),
            segments: Vec::new(),
            names: zones.iter().map(|zone| zone.0.to_owned()).collect(),
            outlines: Vec::new(),
            stacks: (0..zones.len()).map(|zone| vec![zone]).collect(),
            solids: Vec::new(),
            tolerance: TOLERANCE * size + 64.0 * f64::EPSILON * bounds.low.amax(),
            slack: SLACK * size,
        };
        let rings = (0..zones.len())
            .map(|zone| layout.add_ring(zone, zones[zone].1))
            .collect::<Result<Vec<_>, _>>()?;
        let thinnest = rings
            .iter()
            .map(|ring| layout.polygon(ring).thickness())
            .fold(size, f64::min);
        layout.slack = layout.slack.min(thinnest / 20.0).max(layout.tolerance);
        let rings: Vec<_> = rings
            .iter()
            .map(|ring| layout.with_junctions(ring))
            .collect();
        layout.refuse_spikes(&rings)?;
        layout.refuse_crossings(&rings)?;
        layout.add_segments(&rings)?;
        Ok(layout)
    }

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
        Bounds::of(self.points.iter().copied())
    }

    /// The segment nearest to `place`, among those that `eligible` accepts.
    pub(super) fn nearest_segment(
        &self,
        place: Vec2,
        eligible: impl Fn(&Segment) -> bool,
    ) -> Option<(usize, Line)> {
        let segments = self
            .segments
            .iter()
            .enumerate()
            .filter(|(_, segment)| eligible(segment));
        let lines = segments.map(|(index, segment)| (index, self.line(segment.ends)));
        lines.min_by(|a, b| a.1.distance(place).total_cmp(&b.1.distance(place)))
    }

    /// The segments that meet at `point`, anticlockwise, each turned to start there.
    pub(super) fn rays(&self, point: usize) -> Vec<Segment> {
        let mut rays: Vec<_> = self
            .segments
            .iter()
            .filter(|segment| segment.ends.contains(&point))
            .cloned()
            .collect();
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
        let known = self
            .points
            .iter()
            .position(|point| (point - place).norm() <= self.tolerance);
        known.unwrap_or_else(|| {
            self.points.push(place);
            self.points.len() - 1
        })
    }

    /// The point at `place` on a segment, which is cut in two unless it ends there.
    pub(super) fn split(&mut self, segment: usize, place: Vec2) -> usize {
        let point = self.point_at(place);
        let [from, to] = self.segments[segment].ends;
        if point != from && point != to {
            self.segments[segment].ends = [from, point];
            self.segments.push(Segment {
                ends: [point, to],
                ..self.segments[segment].clone()
            });
        }
        point
    }

    /// The points that `accept` takes, given their distance from `line`, in order along it.
    pub(super) fn points_where(
        &self,
        line: Line,
        accept: impl Fn(usize, f64) -> bool,
    ) -> Vec<usize> {
        let is_accepted = |&point: &usize| accept(point, line.distance(self.points[point]));
        let mut points: Vec<_> = (0..self.points.len()).filter(is_accepted).collect();
        let fraction = |point: usize| line.nearest_fraction(self.points[point]);
        points.sort_by(|&a, &b| fraction(a).total_cmp(&fraction(b)));
        points
    }

    pub(super) fn polygon(&self, ring: &[usize]) -> Polygon {
        Polygon::of(&Vec::from_iter(
            ring.iter().map(|&point| self.points[point]),
        ))
    }

    fn add_ring(&mut self, zone: usize, outline: &[[f64; 2]]) -> Result<Vec<usize>, DrawingError> {
        let mut ring: Vec<_> = outline
            .iter()
            .map(|&point| self.point_at(self.local(point)))
            .collect();
        ring.dedup();
        if ring.first() == ring.last() {
            ring.pop();
        }
        if ring.len() < 3 {
            return Err(Fault::NoArea {
                zone: self.names[zone].clone(),
            }
            .of(Culprit::Zone(zone)));
        }
        Ok(ring)
    }

    /// The ring, passing through every point that lies on one of its sides.
    fn with_junctions(&self, ring: &[usize]) -> Vec<usize> {
        let mut joined = Vec::new();
        for [from, to] in cyclic_pairs(ring) {
            let side = self.line([from, to]);
            let slack = self.slack(side);
            let lies_on_side = |point: usize, miss: f64| {
                let place = self.points[point];
                let clear_of_ends =
                    (place - side.0).norm().min((place - side.1).norm()) > 20.0 * miss;
                let rounded = miss <= slack && clear_of_ends && !ring.contains(&point);
                point != from && point != to && (miss <= self.tolerance || rounded)
            };
            joined.push(from);
            joined.extend(self.points_where(side, lies_on_side));
        }
        joined
    }

    fn refuse_spikes(&self, rings: &[Vec<usize>]) -> Result<(), DrawingError> {
        for (zone, ring) in rings.iter().enumerate() {
            let around = |index: usize| ring[index % ring.len()];
            if let Some(before) = (0..ring.len()).find(|&index| ring[index] == around(index + 2)) {
                let at = self.spot(self.points[around(before + 1)]);
                return Err(Fault::DoublesBack {
                    zone: self.names[zone].clone(),
                    at,
                }
                .of(Culprit::Zone(zone)));
            }
        }
        Ok(())
    }

    fn refuse_crossings(&self, rings: &[Vec<usize>]) -> Result<(), DrawingError> {
        let sides = |zone: usize| cyclic_pairs(&rings[zone]).map(|ends| self.line(ends));
        let own = (0..rings.len()).map(|zone| (zone, zone));
        let pairs =
            (0..rings.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        for (first, second) in own.chain(pairs) {
            let crossing =
                sides(first).find_map(|side| sides(second).find_map(|other| side.crossing(other)));
            if let Some(at) = crossing {
                return Err(self.clash(first, second, at));
            }
        }
        Ok(())
    }

    fn add_segments(&mut self, rings: &[Vec<usize>]) -> Result<(), DrawingError> {
        for ring in rings {
            let mut outline = self.polygon(ring);
            if outline.signed_area() < 0.0 {
                outline = self.polygon(&Vec::from_iter(ring.iter().rev().copied()));
            }
            self.outlines.push(outline);
        }
        let mut seen = BTreeSet::new();
        for ends @ [from, to] in rings.iter().flat_map(|ring| cyclic_pairs(ring)) {
            if seen.insert((from.min(to), from.max(to))) {
                self.add_segment(ends)?;
            }
        }
        Ok(())
    }

    /// Adds a segment that crosses no other, and finds the zones beside it.
    pub(super) fn add_segment(&mut self, ends: [usize; 2]) -> Result<usize, DrawingError> {
        let line = self.line(ends);
        let left = line.left() * self.tolerance / 10.0;
        let zones = [
            self.zone_at(line.at(0.5) + left)?,
            self.zone_at(line.at(0.5) - left)?,
        ];
        self.segments.push(Segment {
            ends,
            zones,
            boundaries: Vec::new(),
            cutoff: false,
        });
        Ok(self.segments.len() - 1)
    }

    /// The one zone that holds `place`. Outlines that pass through each other at a corner, or lie
    /// one inside the other, have no crossing sides and are caught here.
    fn zone_at(&self, place: Vec2) -> Result<Option<usize>, DrawingError> {
        let mut found = None;
        for (zone, outline) in self.outlines.iter().enumerate() {
            match (outline.winding(place), found) {
                (0, _) => {}
                (1, None) => found = Some(zone),
                (1, Some(first)) => return Err(self.clash(first, zone, place)),
                _ => return Err(self.clash(zone, zone, place)),
            }
        }
        Ok(found)
    }

    fn clash(&self, first: usize, second: usize, at: Vec2) -> DrawingError {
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

pub(super) fn check_point_count(count: usize, culprit: Culprit) -> Result<(), DrawingError> {
    let limit = MAX_DRAWN_POINTS;
    if count > limit {
        Err(Fault::TooManyPoints { count, limit }.of(culprit))
    } else {
        Ok(())
    }
}
