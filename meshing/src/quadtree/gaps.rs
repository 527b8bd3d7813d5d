//! Gaps between zones that were meant to touch. Meshed as drawn, they would be watertight walls.

use fem3d::Soil;

use super::layout::{Layout, Segment};
use crate::error::{Culprit, DrawingError, Fault};
use crate::geometry::{Vec2, cyclic_pairs, turn};

/// Two zones that part at less than this angle, in degrees, were meant to share a side.
const SLIVER_ANGLE: f64 = 1.0;

impl Layout {
    pub(super) fn refuse_gaps(&self, soils: &[&Soil]) -> Result<(), DrawingError> {
        self.refuse_slivers()?;
        self.refuse_detached_zones()?;
        self.refuse_cracks(soils)
    }

    /// A hairline gap in one soil is how people draw a sheet pile. Between two soils it is a slip.
    fn refuse_cracks(&self, soils: &[&Soil]) -> Result<(), DrawingError> {
        let only_zone = |segment: &Segment| segment.zones[0].xor(segment.zones[1]);
        let widest = self.reach();
        for segment in &self.segments {
            let Some(zone) = only_zone(segment) else {
                continue;
            };
            let line = self.line(segment.ends);
            let middle = line.at(0.5);
            let outward = if segment.zones[0].is_none() {
                1.0
            } else {
                -1.0
            };
            let faces_it = |other: &Segment| {
                only_zone(other).is_some_and(|across| across != zone)
                    && outward * line.side(self.line(other.ends).nearest(middle)) > 0.0
            };
            let Some((other, far_side)) = self.nearest_segment(middle, widest, faces_it) else {
                continue;
            };
            let across = only_zone(&self.segments[other]).unwrap_or(zone);
            let is_crack = far_side.distance(middle) < widest.min(line.length() / 20.0);
            if is_crack && soils[zone] != soils[across] {
                return Err(self.sliver(zone, across, middle));
            }
        }
        Ok(())
    }

    fn sliver(&self, first: usize, second: usize, at: Vec2) -> DrawingError {
        let culprit = Culprit::Zone(first.max(second));
        let [first, second] = [first, second].map(|zone| self.names[zone].clone());
        Fault::Sliver {
            first,
            second,
            at: self.spot(at),
        }
        .of(culprit)
    }

    fn refuse_slivers(&self) -> Result<(), DrawingError> {
        for point in 0..self.points.len() {
            let rays = self.rays(point);
            for [ray, next] in cyclic_pairs(&Vec::from_iter(&rays)) {
                let ([None, Some(first)], [Some(second), None]) = (ray.zones, next.zones) else {
                    continue;
                };
                let angle = turn(
                    self.line(ray.ends).direction(),
                    self.line(next.ends).direction(),
                );
                if first != second && angle < SLIVER_ANGLE.to_radians() {
                    return Err(self.sliver(first, second, self.points[point]));
                }
            }
        }
        Ok(())
    }

    fn refuse_detached_zones(&self) -> Result<(), DrawingError> {
        let mut joined = vec![false; self.names.len()];
        let mut pending = vec![0];
        while let Some(zone) = pending.pop() {
            if !std::mem::replace(&mut joined[zone], true) {
                let sides = self
                    .segments
                    .iter()
                    .filter(|segment| segment.zones.contains(&Some(zone)));
                pending.extend(sides.flat_map(|segment| segment.zones).flatten());
            }
        }
        let zones = || 0..joined.len();
        let pairs = zones().flat_map(|first| zones().map(move |zone| (first, zone)));
        let gaps = pairs
            .filter(|&(first, zone)| joined[first] && !joined[zone])
            .flat_map(|(first, zone)| {
                [(first, zone), (zone, first)]
                    .into_iter()
                    .flat_map(move |(corners, sides)| {
                        self.outlines[corners].corners().map(move |corner| {
                            let distances = self.outlines[sides]
                                .sides()
                                .map(|side| side.distance(corner));
                            (distances.fold(f64::MAX, f64::min), corner, first, zone)
                        })
                    })
            });
        let Some((gap, corner, first, zone)) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Ok(());
        };
        let name = |zone: usize| self.names[zone].clone();
        Err(Fault::Detached {
            zone: name(zone),
            first: name(first),
            gap,
            at: self.spot(corner),
        }
        .of(Culprit::Zone(zone)))
    }
}
