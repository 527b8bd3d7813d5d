//! Joins the zones' outlines into a layout, and refuses those that cross.

use std::collections::{BTreeSet, HashSet};

use super::boxes::{BoxedPolygon, Boxes};
use super::layout::Layout;
use crate::error::{Culprit, DrawingError, Fault};
use crate::geometry::{Bounds, Vec2, cyclic_pairs};

/// The most points that the outlines, or the lines, of one drawing may have.
const MAX_DRAWN_POINTS: usize = 5_000;

/// Points closer than this share of the drawing's size are one point.
const TOLERANCE: f64 = 1e-8;

/// A point meant to lie on a slope may miss it by this share of the drawing's size, since people
/// round coordinates: 2 cm in 100 m.
const SLACK: f64 = 2e-4;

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
            point_boxes: Boxes::default(),
            segment_boxes: Boxes::default(),
            boxed_outlines: Vec::new(),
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
        let (mut joined, own) = (Vec::new(), HashSet::<_>::from_iter(ring));
        for [from, to] in cyclic_pairs(ring) {
            let side = self.line([from, to]);
            let slack = self.slack(side);
            let lies_on_side = |point: usize, miss: f64| {
                let place = self.points[point];
                let clear_of_ends =
                    (place - side.0).norm().min((place - side.1).norm()) > 20.0 * miss;
                let rounded = clear_of_ends && !own.contains(&point);
                point != from && point != to && (miss <= self.tolerance || rounded)
            };
            joined.push(from);
            joined.extend(self.points_where(side, slack, lies_on_side));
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
        let boxed =
            Vec::from_iter((rings.iter()).map(|ring| BoxedPolygon::new(&self.polygon(ring))));
        let zones = Boxes::new(boxed.iter().map(BoxedPolygon::bounds));
        let own = (0..rings.len()).map(|zone| (zone, zone));
        let pairs = (0..rings.len()).flat_map(|second| {
            let near = zones.meeting(boxed[second].bounds()).into_iter();
            near.filter_map(move |first| (first < second).then_some((first, second)))
        });
        for (first, second) in own.chain(pairs) {
            if let Some(at) = sides(first).find_map(|side| boxed[second].crossing(side)) {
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
        self.box_outlines();
        let mut seen = BTreeSet::new();
        for ends @ [from, to] in rings.iter().flat_map(|ring| cyclic_pairs(ring)) {
            if seen.insert((from.min(to), from.max(to))) {
                self.add_segment(ends)?;
            }
        }
        Ok(())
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
