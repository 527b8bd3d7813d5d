//! Which faces of a network are zones, and what each is called.

use std::collections::HashSet;

use super::face::{Face, find_layers};
use super::network::Network;
use super::outlines::Outlines;
use super::stroke::{Point, Stroke, area, spot};

/// A line that passes an outline by less than this share of its length was meant to end there.
const OVERSHOOT: f64 = 0.03;

pub(super) struct Zone {
    pub name: String,
    pub outline: Vec<Point>,
    /// Whether it is an island in another.
    pub is_overlay: bool,
}

/// In the order of the drawing, with islands last. The network keeps only the sides that bound them.
pub(super) fn find(
    network: &mut Network,
    strokes: &[Stroke],
    warnings: &mut Vec<String>,
) -> Vec<Zone> {
    let outlines = Outlines::of(network);
    keep_borders(network, strokes, &outlines);
    let network = &*network;
    let rings = network.rings().into_iter();
    let faces = rings.map(|ring| Face {
        area: area(&network.places(&ring)),
        owner: outlines.on_the_left(network, [ring[0], ring[1]]).next(),
        layer: None,
        ring,
    });
    let mut faces: Vec<Face> = faces.filter(|face| face.area > 0.0).collect();
    faces.retain(|face| {
        let is_soil = face.owner.is_some() || face.lines(network).next().is_some();
        if !is_soil {
            let at = spot(network.points[face.ring[0]]);
            warnings.push(format!(
                "no outline covers the space with a corner at {at}, so it is left empty"
            ));
        }
        is_soil
    });
    find_layers(&mut faces, network, strokes);
    warnings.extend(covered(&faces, network, strokes));

    let rings = Outlines::new(
        faces
            .iter()
            .map(|face| network.places(&face.ring))
            .enumerate(),
    );
    let is_island = |face: &Face| {
        rings
            .on_the_left(network, [face.ring[0], face.ring[1]])
            .nth(1)
            .is_some()
    };
    let mut faces: Vec<_> = faces.iter().map(|face| (is_island(face), face)).collect();
    let rank = |&(is_island, face): &(bool, &Face)| match is_island {
        true => (1, -face.area),
        false => (
            0,
            face.owner
                .or(face.lines(network).map(|(_, own)| own).min())
                .unwrap_or(0) as f64,
        ),
    };
    faces.sort_by(|a, b| {
        rank(a)
            .partial_cmp(&rank(b))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    let mut taken = HashSet::new();
    let zone = |(is_overlay, face): (bool, &Face)| Zone {
        name: unique(face.layer.unwrap_or_default(), &mut taken),
        outline: face.corners(network, strokes),
        is_overlay,
    };
    faces.into_iter().map(zone).collect()
}

/// Removes the sides that part nothing: those of an outline where a smaller one lies over it, those
/// of a line that crosses an outline and ends in the open, as a centre line does, and loose ends.
fn keep_borders(network: &mut Network, strokes: &[Stroke], outlines: &Outlines) {
    let neighbours = network.neighbours();
    let divides = |stroke: usize| {
        let path = &network.paths[stroke];
        let is_held = |end: usize| match neighbours[end][..] {
            [next] => network.length([end, next]) < OVERSHOOT * strokes[stroke].length(),
            _ => true,
        };
        !network.is_outline(stroke) && is_held(path[0]) && is_held(path[path.len() - 1])
    };
    let within_one = network.sides.iter().filter(|&(&[a, b], along)| {
        let [left, right] = [[a, b], [b, a]].map(|side| outlines.on_the_left(network, side).next());
        left.is_some() && left == right && !along.iter().any(|&own| divides(own))
    });
    for side in Vec::from_iter(within_one.map(|(&side, _)| side)) {
        network.sides.remove(&side);
    }
    for side in network.loose_sides() {
        network.sides.remove(&side);
    }
}

/// A remark for each outline that smaller ones cover whole, such as a copy on another layer.
fn covered(faces: &[Face], network: &Network, strokes: &[Stroke]) -> Vec<String> {
    let named: HashSet<_> = faces.iter().filter_map(|face| face.layer).collect();
    let is_lost = |&(index, stroke): &(usize, &Stroke)| {
        network.is_outline(index) && !named.contains(stroke.layer)
    };
    let remark = |(_, Stroke { layer, points }): (usize, &Stroke)| {
        let at = spot(points[0]);
        format!("the outline on layer {layer:?} from {at} is covered by others, and is left out")
    };
    strokes
        .iter()
        .enumerate()
        .filter(is_lost)
        .map(remark)
        .collect()
}

/// A layer's name, with a number if another zone has it.
fn unique(layer: &str, taken: &mut HashSet<String>) -> String {
    const LONGEST: usize = 180;
    let letters = layer.trim().chars().filter(|own| !own.is_control());
    let first: String = letters.take(LONGEST).collect();
    let first = if first.is_empty() {
        "zone".to_owned()
    } else {
        first
    };
    let numbered = (2..).map(|number| format!("{first} {number}"));
    let mut names = std::iter::once(first.clone()).chain(numbered);
    names
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}
