//! Where the paper's loss is taken. It gives no counts of points, so these are ours.

use std::f64::consts::GOLDEN_RATIO;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::PaperRecipe;
use super::threshold::Candidates;
use crate::{Point, RectangularDam};

pub(super) const INTERIOR_POINTS: usize = 128;
const BOUNDARY_POINTS: usize = 64;
/// The points in the whole rectangle at a density of 1. At the paper's density and threshold, this
/// keeps about twenty candidates in each step. With one or two, their noise stalls Adam.
pub(super) const BASE_CANDIDATES: usize = 16_384;

/// Draws the points of one run.
pub(super) struct Sampler(ChaCha8Rng);

impl Sampler {
    pub fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        // The weights are drawn from stream 0.
        random.set_stream(1);
        Self(random)
    }

    pub fn interior(&mut self, dam: &RectangularDam) -> Vec<Point> {
        lattice(INTERIOR_POINTS, self.0.random())
            .map(|[u, v]| [u * dam.width(), v])
            .collect()
    }

    pub fn boundary(&mut self, from: Point, to: Point) -> Vec<Point> {
        lattice(BOUNDARY_POINTS, self.0.random())
            .map(|[share, _]| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])))
            .collect()
    }

    /// At random between the two water levels, where the surface must lie.
    pub fn candidates(&mut self, recipe: &PaperRecipe, dam: &RectangularDam) -> Candidates {
        let count = (recipe.density * BASE_CANDIDATES) as f64 * (1.0 - dam.tailwater());
        let shares = (0..count.ceil() as usize).map(|_| self.0.random());
        let region = [[0.0, dam.tailwater()], [dam.width(), 1.0]];
        Candidates::new(shares, region, recipe.epsilon)
    }
}

/// A shifted golden-ratio lattice in the unit square. So few independent points would leave gaps.
pub(super) fn lattice(count: usize, shift: [f64; 2]) -> impl Iterator<Item = [f64; 2]> {
    (0..count).map(move |index| {
        let index = index as f64;
        [
            (shift[0] + index) / count as f64,
            (shift[1] + index * GOLDEN_RATIO).fract(),
        ]
    })
}
