//! The element size that the features ask for at a place, without asking each of them.

use std::mem::discriminant;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{ParentNode, RTree, RTreeNode};

use super::sizing::Feature;
use crate::geometry::{Bounds, Vec2};

/// A feature, boxed along x, y and its element size.
type Entry = GeomWithData<Rectangle<[f64; 3]>, Feature>;

pub(super) struct Grading {
    /// Sizes grow alike from the features in one tree, of which one is named.
    trees: Vec<(Feature, RTree<Entry>)>,
    /// The drawing's height, if its points are to be spared.
    sparing: Option<f64>,
    refine: f64,
}

impl Grading {
    pub fn new(
        features: impl Iterator<Item = (Feature, f64)>,
        sparing: Option<f64>,
        refine: f64,
    ) -> Self {
        let mut kinds: Vec<Vec<Entry>> = Vec::new();
        for (feature, size) in features {
            let Bounds { low, high } = feature.bounds();
            let corners = Rectangle::from_corners(low.push(size).into(), high.push(size).into());
            let entry = Entry::new(corners, feature);
            let is_alike =
                |kind: &&mut Vec<Entry>| discriminant(&kind[0].data) == discriminant(&feature);
            match kinds.iter_mut().find(is_alike) {
                Some(kind) => kind.push(entry),
                None => kinds.push(vec![entry]),
            }
        }
        let tree = |kind: Vec<Entry>| (kind[0].data, RTree::bulk_load(kind));
        Self {
            trees: kinds.into_iter().map(tree).collect(),
            sparing,
            refine,
        }
    }

    /// The least size that any feature asks for, or `largest`.
    pub fn at(&self, place: Vec2, largest: f64) -> f64 {
        let search =
            |least, (kind, tree): &(_, RTree<_>)| self.search(tree.root(), kind, place, least);
        self.trees.iter().fold(largest, search)
    }

    fn grown(&self, kind: &Feature, size: f64, distance: f64) -> f64 {
        size + kind.growth(distance, self.sparing) / self.refine
    }

    /// Lowers `least`, by way of the boxes that could. The likeliest goes first, and rules out most others.
    fn search(&self, node: &ParentNode<Entry>, kind: &Feature, place: Vec2, least: f64) -> f64 {
        let asked = |child: &RTreeNode<Entry>| match child {
            RTreeNode::Leaf(entry) => {
                self.grown(kind, entry.geom().lower()[2], entry.data.distance(place))
            }
            RTreeNode::Parent(parent) => {
                let size = parent.envelope().lower()[2];
                let squared = parent.envelope().distance_2(&place.push(size).into());
                self.grown(kind, size, squared.sqrt())
            }
        };
        let visit = |least: f64, (size, child): (f64, &RTreeNode<Entry>)| match child {
            _ if size >= least => least,
            RTreeNode::Leaf(_) => size,
            RTreeNode::Parent(parent) => self.search(parent, kind, place, least),
        };
        let children = node.children().iter().map(|child| (asked(child), child));
        let likeliest = children.clone().min_by(|a, b| a.0.total_cmp(&b.0));
        let Some(likeliest) = likeliest.filter(|&(size, _)| size < least) else {
            return least;
        };
        let others = children.filter(|&(_, child)| !std::ptr::eq(child, likeliest.1));
        others.fold(visit(least, likeliest), visit)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::Line;

    #[test]
    fn it_agrees_with_asking_every_feature() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut place = || Vec2::from_fn(|_, _| random.random_range(0.0..100.0));
        let features = Vec::from_iter((0..400).map(|index| {
            let (at, size) = (place(), place().x / 50.0);
            let line = Line(at, at + place() / 20.0);
            let kinds = [
                Feature::Corner(at),
                Feature::Line(line),
                Feature::Inlet(line),
                Feature::Area(line.bounds()),
            ];
            (kinds[index % 4], size)
        }));
        for sparing in [None, Some(20.0)] {
            let grading = Grading::new(features.iter().copied(), sparing, 2.0);
            for at in (0..500).map(|_| place()) {
                let asked =
                    |(own, size): &(Feature, f64)| grading.grown(own, *size, own.distance(at));
                let least = features.iter().map(asked).fold(1.5, f64::min);
                assert!((grading.at(at, 1.5) - least).abs() < 1e-12);
            }
        }
    }
}
