//! The penalty that makes the length rise with Rg, also where no row says so.

use nn::Network;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::batch;
use crate::assess::extent;
use crate::dam::REDUCTION;

/// Between the two rows of a pair, in standard deviations of the encoded Rg.
const GAP: f32 = 0.1;
/// The slope below which a pair is penalised, in standard deviations of each.
const LEAST_SLOPE: f32 = 0.2;
const ROWS_PER_PAIR: usize = 16;
const LEAST_PAIRS: usize = 1024;
/// Rows whose length and Rg correlate less than this are not taken to follow the physics.
const LEAST_CORRELATION: f32 = 0.3;

/// Pairs of rows that differ only in Rg, spread over its whole range for each dam and probe.
pub(super) struct Rise {
    pairs: Vec<f32>,
    width: usize,
}

impl Rise {
    /// From standardised rows, if their length rises with Rg at all.
    pub fn new(inputs: &[f32], outputs: &[f32], seed: u64) -> Option<Self> {
        let width = inputs.len() / outputs.len();
        let rows: Vec<&[f32]> = inputs.chunks(width).collect();
        let products = rows
            .iter()
            .zip(outputs)
            .map(|(row, output)| row[REDUCTION] * output);
        if products.sum::<f32>() / (rows.len() as f32) < LEAST_CORRELATION {
            return None;
        }
        let (least, most) = extent(rows.iter().map(|row| row[REDUCTION].into()));
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut pairs = Vec::new();
        for _ in 0..(rows.len() / ROWS_PER_PAIR).max(LEAST_PAIRS) {
            let mut row = rows.choose(&mut random)?.to_vec();
            let middle = random.random_range(least..=most) as f32;
            for side in [-0.5, 0.5] {
                row[REDUCTION] = middle + side * GAP;
                pairs.extend(&row);
            }
        }
        Some(Self { pairs, width })
    }

    /// Adds the penalty's gradient on a `share` of the pairs to `gradient`, and gives its value.
    pub fn add_penalty(&self, network: &Network<f32>, share: f64, gradient: &mut [f64]) -> f64 {
        let pair_width = 2 * self.width;
        let count = (share * (self.pairs.len() / pair_width) as f64).ceil();
        let pairs = &self.pairs[..count as usize * pair_width];
        let (value, slopes) = batch::loss_and_gradient(network, pairs, |_, outputs, slopes| {
            let mut squares = 0.0;
            for (slopes, [before, after]) in slopes.chunks_mut(2).zip(outputs.as_chunks().0) {
                let shortfall = (LEAST_SLOPE - (after - before) / GAP).max(0.0);
                slopes.copy_from_slice(&[shortfall / GAP, -shortfall / GAP]);
                squares += shortfall * shortfall;
            }
            0.5 * squares
        });
        let weight = count.recip();
        gradient
            .iter_mut()
            .zip(slopes)
            .for_each(|(sum, slope)| *sum += weight * slope);
        weight * value
    }
}
