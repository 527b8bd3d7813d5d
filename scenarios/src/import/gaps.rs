//! Lines that end in the open: by a slip, or because they bound no soil.

use std::collections::HashSet;

use super::ImportFault;
use super::network::{Network, ascending};
use super::stroke::{Point, Stroke, nearest};

/// A line was meant to meet what it misses by less than this share of its length.
const NEAR_MISS: f64 = 0.1;
/// A line that touches nothing was meant to close if its ends are nearer than this share of its length.
const NEARLY_ROUND: f64 = 0.4;
/// Anything shorter than this many tolerances is a tick or an arrow.
const SHORTEST: f64 = 1000.0;

/// A line from a free end to its first junction, or to its other end.
struct Tail {
    points: Vec<usize>,
    length: f64,
}

impl Tail {
    fn from(end: usize, network: &Network, neighbours: &[Vec<usize>]) -> Self {
        let mut points = vec![end, neighbours[end][0]];
        while let [.., before, last] = points[..]
            && let [a, b] = neighbours[last][..]
        {
            points.push(if a == before { b } else { a });
        }
        let length = points
            .array_windows()
            .map(|&side| network.length(side))
            .sum();
        Self { points, length }
    }

    fn end(&self) -> usize {
        self.points[0]
    }

    fn root(&self) -> usize {
        self.points[self.points.len() - 1]
    }

    /// The place that it nearly reaches, and a point of the network that is joined to that place.
    fn missed(&self, network: &Network, tails: &[Self]) -> Option<(Point, usize)> {
        let place = network.points[self.end()];
        let distance = |other: Point| (other - place).norm();
        // Two tails from one junction are the overshoots of a corner.
        let others = tails.iter().filter(|other| other.root() != self.root());
        let ends = others.map(|other| {
            let reach = match other.end() == self.root() {
                true => NEARLY_ROUND * self.length,
                false => NEAR_MISS * (self.length + other.length),
            };
            (network.points[other.end()], other.end(), reach)
        });
        let own: HashSet<_> = self.points.iter().collect();
        let sides = network.sides.keys().filter_map(|&side| {
            let (foot, reach) = (
                nearest(network.line(side), place).0,
                NEAR_MISS * self.length,
            );
            let is_other = || !side.iter().any(|end| own.contains(end));
            (distance(foot) <= reach && is_other()).then_some((foot, side[0], reach))
        });
        let near = ends
            .chain(sides)
            .filter(|&(other, _, reach)| distance(other) <= reach);
        let (other, joined, _) = near.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)))?;
        Some((other, joined))
    }
}

/// Refuses near misses that would close an outline. A water line that stops short of the slope closes none.
pub(super) fn refuse(network: &Network, strokes: &[Stroke]) -> Result<(), ImportFault> {
    let neighbours = network.neighbours();
    let ends = (0..neighbours.len()).filter(|&point| neighbours[point].len() == 1);
    let tails: Vec<Tail> = ends
        .map(|end| Tail::from(end, network, &neighbours))
        .collect();
    let long = tails
        .iter()
        .filter(|tail| tail.length > SHORTEST * network.tolerance);
    let mut misses: Vec<_> = long
        .filter_map(|tail| Some((tail, tail.missed(network, &tails)?)))
        .collect();
    let width = |tail: &Tail, place: Point| (place - network.points[tail.end()]).norm();
    misses.sort_by(|(a, (p, _)), (b, (q, _))| width(a, *p).total_cmp(&width(b, *q)));

    let mut pieces = Pieces((0..neighbours.len()).collect());
    network
        .sides
        .keys()
        .for_each(|&[a, b]| _ = pieces.join(a, b));
    let (mut gaps, mut bridged) = (Vec::new(), HashSet::new());
    for (tail, (place, joined)) in misses {
        if bridged.insert(ascending([tail.end(), joined])) && !pieces.join(tail.end(), joined) {
            gaps.push((tail, place));
        }
    }
    let Some(&(tail, place)) = gaps.first() else {
        return Ok(());
    };
    let stroke = network.sides[&ascending([tail.end(), tail.points[1]])][0];
    Err(ImportFault::Gap {
        layer: strokes[stroke].layer.to_owned(),
        ends: [network.points[tail.end()].into(), place.into()],
        width: width(tail, place),
        others: gaps.len() - 1,
    })
}

/// For each point, another of the same connected piece; at last, one that stands for it.
struct Pieces(Vec<usize>);

impl Pieces {
    /// Whether they were apart.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|mut point| {
            while self.0[point] != point {
                self.0[point] = self.0[self.0[point]];
                point = self.0[point];
            }
            point
        });
        self.0[a] = b;
        a != b
    }
}

/// The strokes that are no outline and no part of one, longest first.
pub(super) fn open_strokes<'a>(
    network: &Network,
    strokes: &'a [Stroke<'a>],
) -> Vec<&'a Stroke<'a>> {
    let is_open = |&stroke: &usize| {
        let mut sides = network.paths[stroke].array_windows();
        sides.len() > 0
            && !network.is_outline(stroke)
            && sides.all(|&side| !network.sides.contains_key(&ascending(side)))
    };
    let mut open: Vec<_> = (0..strokes.len())
        .filter(is_open)
        .map(|own| &strokes[own])
        .collect();
    open.sort_by(|a, b| b.length().total_cmp(&a.length()));
    open
}

pub(super) fn nothing_closes(open: &[&Stroke]) -> ImportFault {
    match open.first() {
        Some(Stroke { layer, points }) => ImportFault::Open {
            layer: (*layer).to_owned(),
            ends: [points[0].into(), points[points.len() - 1].into()],
        },
        None => ImportFault::NoOutline,
    }
}
