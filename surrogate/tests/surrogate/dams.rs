//! Random dams in the studies' ranges, with a made-up law for Rg.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use surrogate::{FEATURES, Recipe, Samples, TARGET, Training};

pub const RG: usize = 14;

#[derive(Clone, Default)]
pub struct Rows {
    pub inputs: Vec<[f64; 15]>,
    pub lengths: Vec<f64>,
    pub dams: Vec<u32>,
}

impl Rows {
    /// Twelve rows to a dam: one for each probe of the studies, each with a length of its own.
    pub fn draw(dams: u32, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut within = |least: f64, most: f64| random.random_range(least..most);
        let mut rows = Self::default();
        for dam in 0..dams {
            let (h, im, ij) = (within(30.0, 70.0), within(1.0, 3.0), within(2.0, 3.0));
            let [bc, zs, wa, lt] = [(6.0, 22.0), (17.4, 26.0), (1.0, 3.0), (15.0, 40.0)]
                .map(|(least, most)| within(least, most) * h / 30.0);
            let km = [8.25e-5, 5.56e-7, 9.5e-9][dam as usize % 3];
            let (kf, e, t) = (
                within(8.25e-5, 1e-3),
                within(0.0, 1.0).round(),
                within(0.0, 1.0).round(),
            );
            let (axis, run) = (im * h + bc / 2.0, ij * h + bc / 2.0 - lt);
            for z in [0.0, h / 6.0, h / 3.0] {
                for (along, y) in [
                    (2.0, 0.0),
                    (4.0, 0.0),
                    (2.0, zs / 6.0),
                    (3.0, -h * 25.0 / 60.0),
                ] {
                    let (x, length) = (axis + run * along / 6.0, within(h / 3.0, 3.0 * h));
                    let rg = 1.0 - (-(length - z / 2.0) / (x - axis + h / 2.0)).exp();
                    rows.inputs
                        .push([km, h, im, ij, bc, zs, wa, lt, e, kf, t, x, y, z, rg]);
                    rows.lengths.push(length);
                    rows.dams.push(dam);
                }
            }
        }
        rows
    }

    pub fn samples(&self) -> Samples {
        let inputs = self.inputs.as_flattened();
        Samples::new(&FEATURES, TARGET, inputs, &self.lengths, Some(&self.dams)).unwrap()
    }
}

/// A small network, briefly trained, with no cross-validation.
pub fn quick(recipe: Recipe) -> Training {
    let recipe = Recipe {
        hidden: vec![8, 6],
        max_iterations: 150,
        ..recipe
    };
    Training {
        recipe,
        folds: 0,
        ..Training::default()
    }
}
