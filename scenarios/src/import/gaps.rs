//! Lines that end in the open: by a slip, or because they bound no soil.

use std::collections::HashSet;

use super::ImportFault;
use super::network::{Network, ascending};
use super::outlines::Outlines;
use super::stroke::{Point, Stroke, nearest, spot};
use crate::input::rounded;

/// A line was meant to meet what it misses by less than this share of its length.
const NEAR_MISS: f64 = 0.1;
/// Or by less than this, if it touches nothing and comes round to itself, or is long and turns a corner.
const NEARLY_ROUND: f64 = 0.4;
/// Shares of the drawing's size: a line is long beyond the first, and a tick or an arrow below the second.
const LONG: f64 = 0.2;
const SHORT: f64 = 0.01;
/// The cosine of the least turn that is a corner.
const CORNER: f64 = 0.97;

/// A line from a free end to its first junction, or to its other end.
struct Tail {
    points: Vec<usize>,
    length: f64,
    /// How far beyond its end it may have been meant to go.
    reach: f64,
}

impl Tail {
    fn from(end: usize, network: &Network, neighbours: &[Vec<usize>], size: f64) -> Self {
        let mut points = vec![end, neighbours[end][0]];
        while let [.., before, last] = points[..]
            && let [a, b] = neighbours[last][..]
        {
            points.push(if a == before { b } else { a });
        }
        let length: f64 = points
            .array_windows()
            .map(|&side| network.length(side))
            .sum();
        let is_corner =
            |[a, b, c]: &[Point; 3]| (b - a).normalize().dot(&(c - b).normalize()) < CORNER;
        let lacks_a_side =
            length > LONG * size && network.places(&points).array_windows().any(is_corner);
        let reach = length
            * if lacks_a_side {
                NEARLY_ROUND
            } else {
                NEAR_MISS
            };
        Self {
            points,
            length,
            reach,
        }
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
            let foot = nearest(network.line(side), place).0;
            let is_other = || !side.iter().all(|end| own.contains(end));
            (distance(foot) <= self.reach && is_other()).then_some((foot, side[0], self.reach))
        });
        let near = ends
            .chain(sides)
            .filter(|&(other, _, reach)| distance(other) <= reach);
        let (other, joined, _) = near.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)))?;
        Some((other, joined))
    }
}

/// Refuses near misses that would close an outline. A water line that stops short of the slope closes none.
pub(super) fn refuse(network: &Network, strokes: &[Stroke], size: f64) -> Result<(), ImportFault> {
    let neighbours = network.neighbours();
    let ends = (0..neighbours.len()).filter(|&point| neighbours[point].len() == 1);
    let tails: Vec<Tail> = ends
        .map(|end| Tail::from(end, network, &neighbours, size))
        .collect();
    let long = tails.iter().filter(|tail| tail.length > SHORT * size);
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

/// The strokes that are no outline and mostly no part of one, longest first.
pub(super) fn open_strokes<'a>(
    network: &Network,
    strokes: &'a [Stroke<'a>],
) -> Vec<&'a Stroke<'a>> {
    let is_open = |&stroke: &usize| {
        let sides = network.paths[stroke].array_windows();
        let unused = sides.filter(|&&side| !network.sides.contains_key(&ascending(side)));
        let unused: f64 = unused.map(|&side| network.length(side)).sum();
        !network.is_outline(stroke) && 2.0 * unused > strokes[stroke].length()
    };
    let mut open: Vec<_> = (0..strokes.len())
        .filter(is_open)
        .map(|own| &strokes[own])
        .collect();
    open.sort_by(|a, b| b.length().total_cmp(&a.length()));
    open
}

/// Where the largest piece that is apart from the section, and no island in it, comes nearest to it.
pub(super) fn parting(network: &Network, outsides: &[Vec<usize>]) -> Option<String> {
    let (main, others) = outsides.split_first()?;
    let within = Outlines::new([(0, network.places(main))].into_iter());
    let is_apart = |ring: &&Vec<usize>| {
        within
            .on_the_left(network, [ring[0], ring[1]])
            .next()
            .is_none()
    };
    let other = others.iter().find(is_apart)?;
    let pairs = [[main, other], [other, main]]
        .into_iter()
        .flat_map(|[corners, ring]| {
            corners.iter().flat_map(move |&corner| {
                let from = network.points[corner];
                (ring.array_windows()).map(move |&side| (from, nearest(network.line(side), from).0))
            })
        });
    let (from, to) = pairs.min_by(|a, b| (a.1 - a.0).norm().total_cmp(&(b.1 - b.0).norm()))?;
    Some(format!(
        "the zones are not all joined: there is a gap of {} between {} and {}; close it, or delete the zones beyond it",
        rounded((to - from).norm()),
        spot(from),
        spot(to)
    ))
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
