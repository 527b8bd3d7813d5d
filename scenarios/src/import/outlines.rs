//! Which closed rings hold a place.

use meshing::contains;

use super::network::{Network, Side};
use super::stroke::{Point, area};

/// Smallest first.
pub(super) struct Outlines(Vec<Outline>);

struct Outline {
    index: usize,
    corners: Vec<[f64; 2]>,
    bounds: [Point; 2],
    area: f64,
}

impl Outlines {
    /// The strokes that close by themselves.
    pub fn of(network: &Network) -> Self {
        let closed = (0..network.paths.len()).filter(|&stroke| network.is_outline(stroke));
        Self::new(closed.map(|stroke| (stroke, network.places(&network.paths[stroke]))))
    }

    /// Each ring is known by the index that comes with it.
    pub fn new(rings: impl Iterator<Item = (usize, Vec<Point>)>) -> Self {
        let outline = |(index, ring): (usize, Vec<Point>)| Outline {
            index,
            corners: ring.iter().map(|&own| own.into()).collect(),
            bounds: [Point::inf, Point::sup]
                .map(|pick| ring.iter().fold(ring[0], |a, b| pick(&a, b))),
            area: area(&ring).abs(),
        };
        let mut all: Vec<_> = rings.map(outline).collect();
        all.sort_by(|a, b| a.area.total_cmp(&b.area));
        Self(all)
    }

    /// Those that hold the place just to the left of a side, smallest first.
    pub fn on_the_left(&self, network: &Network, side: Side) -> impl Iterator<Item = usize> {
        let [from, to] = network.line(side);
        let ahead = (to - from).normalize();
        let place = (from + to) / 2.0 + Point::new(-ahead.y, ahead.x) * 1e-3 * network.tolerance;
        let holds = move |own: &&Outline| {
            own.bounds[0] <= place && place <= own.bounds[1] && contains(&own.corners, place.into())
        };
        self.0.iter().filter(holds).map(|own| own.index)
    }
}
