//! A space that lines enclose, and the layer that it belongs to.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::network::{Network, Side, ascending};
use super::stroke::{Point, Stroke, nearest};

/// A stratum is drawn by its top, so a line counts for this much less in the face above it.
const UNDERSIDE_DISCOUNT: f64 = 0.5;

pub(super) struct Face<'a> {
    pub ring: Vec<usize>,
    pub area: f64,
    /// The smallest stroke that closes round it.
    pub owner: Option<usize>,
    pub layer: Option<&'a str>,
}

impl Face<'_> {
    /// The strokes along each of its sides.
    fn strokes(&self, network: &Network) -> impl Iterator<Item = (Side, usize)> {
        self.ring.array_windows().flat_map(|&side| {
            let along = network.sides[&ascending(side)].iter();
            along.map(move |&stroke| (side, stroke))
        })
    }

    /// Those that do not close by themselves.
    pub fn lines(&self, network: &Network) -> impl Iterator<Item = (Side, usize)> {
        self.strokes(network)
            .filter(|&(_, own)| !network.is_outline(own))
    }

    /// Without the points that only others have put on its straight sides.
    pub fn corners(&self, network: &Network, strokes: &[Stroke]) -> Vec<Point> {
        let mut ring = network.places(&self.ring[1..]);
        let drawn = self.owner.map_or(&[][..], |own| &strokes[own].points);
        let first = drawn
            .first()
            .and_then(|start| ring.iter().position(|own| own == start));
        let count = ring.len();
        ring.rotate_left(first.unwrap_or(count - 1));
        let is_corner = |&index: &usize| {
            let line = [count - 1, 1].map(|shift| ring[(index + shift) % count]);
            let miss = (nearest(line, ring[index]).0 - ring[index]).norm();
            miss > 1e-4 * network.tolerance || drawn.contains(&ring[index])
        };
        (0..count)
            .filter(is_corner)
            .map(|index| ring[index])
            .collect()
    }
}

/// A side that two zones share may be drawn once, on the layer of either. So the surest match is
/// named first, and its layer's lines then say nothing of the faces beyond them.
pub(super) fn find_layers<'a>(faces: &mut [Face<'a>], network: &Network, strokes: &[Stroke<'a>]) {
    let mut parts = HashMap::<usize, usize>::new();
    faces
        .iter()
        .filter_map(|face| face.owner)
        .for_each(|own| *parts.entry(own).or_default() += 1);
    let mut drawn = HashMap::<&str, f64>::new();
    for (&side, along) in &network.sides {
        for &stroke in along {
            *drawn.entry(strokes[stroke].layer).or_default() += network.length(side);
        }
    }
    let mut matches = Vec::new();
    for (index, face) in faces.iter_mut().enumerate() {
        let speaks = |own: usize| face.owner == Some(own) || !network.is_outline(own);
        let mut by_layer = BTreeMap::<&str, Vec<Side>>::new();
        for (side, stroke) in face.strokes(network).filter(|&(_, own)| speaks(own)) {
            by_layer
                .entry(strokes[stroke].layer)
                .or_default()
                .push(side);
        }
        let around: f64 = face
            .ring
            .array_windows()
            .map(|&side| network.length(side))
            .sum();
        for (layer, sides) in by_layer {
            let length: f64 = sides.iter().map(|&side| network.length(side)).sum();
            let below = sides
                .iter()
                .map(|&side| network.line(side))
                .map(|[from, to]| (to.x - from.x).max(0.0));
            let weight = length - UNDERSIDE_DISCOUNT * below.sum::<f64>();
            let sides: Vec<_> = sides.into_iter().map(ascending).collect();
            matches.push((weight / around * length / drawn[layer], index, layer, sides));
        }
        let is_whole = |own: &usize| parts[own] == 1 || face.lines(network).next().is_none();
        face.layer = face.owner.filter(is_whole).map(|own| strokes[own].layer);
    }
    matches.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut spent = HashSet::new();
    for is_choosy in [true, false] {
        for (_, index, layer, sides) in &matches {
            let is_fresh = sides.iter().any(|&side| !spent.contains(&(side, *layer)));
            let face = &mut faces[*index];
            if face.layer.is_none() && (is_fresh || !is_choosy) {
                face.layer = Some(layer);
                spent.extend(sides.iter().map(|&side| (side, *layer)));
            }
        }
    }
}
