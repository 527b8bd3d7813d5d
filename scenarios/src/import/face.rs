//! A space that lines enclose, and the layer that it belongs to.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::network::{Network, Side, ascending};
use super::stroke::{Point, Stroke, nearest};

/// A stratum is drawn by its top, so a line counts for this much less in the face above it.
const UNDERSIDE_DISCOUNT: f64 = 0.5;
/// Less of an outline than this is a patch, and no reason to rename the face.
const LEAST_SOLE_SHARE: f64 = 0.2;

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

/// The sides of a face that are drawn on one layer.
struct Claim<'a> {
    face: usize,
    layer: &'a str,
    sides: Vec<Side>,
    /// Their share of the face's outline, and of all that the layer has.
    of_face: f64,
    of_layer: f64,
}

/// A side that two zones share may be drawn once, on the layer of either. So the surest claim is
/// met first, and its lines then say nothing of the faces beyond them.
pub(super) fn find_layers<'a>(faces: &mut [Face<'a>], network: &Network, strokes: &[Stroke<'a>]) {
    let mut parts = HashMap::<usize, usize>::new();
    for owner in faces.iter().filter_map(|face| face.owner) {
        *parts.entry(owner).or_default() += 1;
    }
    for face in faces.iter_mut() {
        let is_whole = |own: &usize| parts[own] == 1 || face.lines(network).next().is_none();
        face.layer = face.owner.filter(is_whole).map(|own| strokes[own].layer);
    }
    let mut claims = claims(faces, network, strokes);
    claims.retain(|claim| faces[claim.face].layer.is_none());
    let mut spent = HashSet::new();
    for is_choosy in [true, false] {
        for Claim {
            face, layer, sides, ..
        } in &claims
        {
            let is_fresh = sides.iter().any(|&side| !spent.contains(&(side, *layer)));
            if faces[*face].layer.is_none() && (is_fresh || !is_choosy) {
                faces[*face].layer = Some(layer);
                spent.extend(sides.iter().map(|&side| (side, *layer)));
            }
        }
    }
    // A layer that is there for one face alone gets it from one that has another face too.
    for claim in claims
        .iter()
        .filter(|own| own.of_layer > 0.999 && own.of_face > LEAST_SOLE_SHARE)
    {
        let count = |layer| faces.iter().filter(|face| face.layer == layer).count();
        if count(Some(claim.layer)) == 0 && count(faces[claim.face].layer) > 1 {
            faces[claim.face].layer = Some(claim.layer);
        }
    }
}

/// Surest first.
fn claims<'a>(faces: &[Face], network: &Network, strokes: &[Stroke<'a>]) -> Vec<Claim<'a>> {
    let mut drawn = HashMap::<&str, f64>::new();
    for (&side, along) in &network.sides {
        for &stroke in along {
            *drawn.entry(strokes[stroke].layer).or_default() += network.length(side);
        }
    }
    let length = |sides: &[Side]| sides.iter().map(|&side| network.length(side)).sum::<f64>();
    let mut claims = Vec::new();
    for (index, face) in faces.iter().enumerate() {
        let speaks = |own: usize| face.owner == Some(own) || !network.is_outline(own);
        let mut by_layer = BTreeMap::<&str, Vec<Side>>::new();
        for (side, stroke) in face.strokes(network).filter(|&(_, own)| speaks(own)) {
            by_layer
                .entry(strokes[stroke].layer)
                .or_default()
                .push(side);
        }
        let around = length(&Vec::from_iter(face.ring.array_windows().copied()));
        for (layer, sides) in by_layer {
            let lines = sides.iter().map(|&side| network.line(side));
            let below: f64 = lines.map(|[from, to]| (to.x - from.x).max(0.0)).sum();
            claims.push(Claim {
                face: index,
                layer,
                of_face: (length(&sides) - UNDERSIDE_DISCOUNT * below) / around,
                of_layer: length(&sides) / drawn[layer],
                sides: sides.into_iter().map(ascending).collect(),
            });
        }
    }
    claims.sort_by(|a, b| (b.of_face * b.of_layer).total_cmp(&(a.of_face * a.of_layer)));
    claims
}
