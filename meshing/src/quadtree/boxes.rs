//! Finds the few points or lines that are near a place, among thousands.

use std::ops::ControlFlow;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::geometry::{Bounds, Line, Polygon, Vec2};

/// The bounding boxes of numbered items.
#[derive(Debug, Default)]
pub(super) struct Boxes(RTree<Entry>);

type Entry = GeomWithData<Rectangle<[f64; 2]>, usize>;

fn envelope(bounds: Bounds) -> AABB<[f64; 2]> {
    AABB::from_corners(bounds.low.into(), bounds.high.into())
}

fn entry((item, bounds): (usize, Bounds)) -> Entry {
    Entry::new(envelope(bounds).into(), item)
}

impl Boxes {
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        Self(RTree::bulk_load(boxes.enumerate().map(entry).collect()))
    }

    pub fn insert(&mut self, item: usize, bounds: Bounds) {
        self.0.insert(entry((item, bounds)));
    }

    pub fn remove(&mut self, item: usize, bounds: Bounds) {
        self.0.remove(&entry((item, bounds)));
    }

    /// The box round them all.
    pub fn bounds(&self) -> Bounds {
        let all = self.0.root().envelope();
        Bounds {
            low: all.lower().into(),
            high: all.upper().into(),
        }
    }

    /// The items whose boxes meet `bounds`, in order.
    pub fn meeting(&self, bounds: Bounds) -> Vec<usize> {
        let entries = self.0.locate_in_envelope_intersecting(envelope(bounds));
        let mut items: Vec<usize> = entries.map(|entry| entry.data).collect();
        items.sort_unstable();
        items
    }

    /// Whether `holds` for every item whose box meets `bounds`.
    pub fn all_meeting(&self, bounds: Bounds, mut holds: impl FnMut(usize) -> bool) -> bool {
        let visit = |entry: &Entry| match holds(entry.data) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let outcome = (self.0).locate_in_envelope_intersecting_int(envelope(bounds), visit);
        outcome.is_continue()
    }

    /// Each item with the distance to its box, the nearest first.
    pub fn by_distance(&self, place: Vec2) -> impl Iterator<Item = (usize, f64)> {
        let entries = self.0.nearest_neighbor_iter_with_distance_2(place.into());
        entries.map(|(entry, squared)| (entry.data, squared.sqrt()))
    }
}

/// A polygon that is asked about many places.
#[derive(Debug)]
pub(super) struct BoxedPolygon {
    sides: Vec<Line>,
    boxes: Boxes,
}

impl BoxedPolygon {
    pub fn new(polygon: &Polygon) -> Self {
        Self {
            sides: polygon.0.clone(),
            boxes: Boxes::new(polygon.sides().map(Line::bounds)),
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.boxes.bounds()
    }

    /// How many times the outline runs anticlockwise around `point`.
    pub fn winding(&self, point: Vec2) -> i32 {
        let (ray, mut winding) = (Line(point, Vec2::new(f64::MAX, point.y)), 0);
        self.boxes.all_meeting(ray.bounds(), |side| {
            winding += self.sides[side].winding(point);
            true
        });
        winding
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.winding(point) != 0
    }

    /// Whether every side is further than `distance` from `point`.
    pub fn is_clear_of(&self, point: Vec2, distance: f64) -> bool {
        let is_clear = |side: usize| self.sides[side].distance(point) > distance;
        (self.boxes).all_meeting(Bounds::around(point, distance), is_clear)
    }

    /// Where `line` crosses the first side that it does.
    pub fn crossing(&self, line: Line) -> Option<Vec2> {
        let mut near = self.boxes.meeting(line.bounds()).into_iter();
        near.find_map(|side| line.crossing(self.sides[side]))
    }
}
