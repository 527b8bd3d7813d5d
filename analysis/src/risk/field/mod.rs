//! Random fields, by the randomisation method: a sum of waves, which needs no grid.

mod directions;
mod soil;
mod waves;

use std::f64::consts::{FRAC_PI_2, TAU};

use fem3d::Point;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use scenarios::uncertain::Field;

use super::space::{normal, sobol};
pub(super) use directions::Directions;
pub(super) use soil::{VaryingSoil, VaryingZone};
use waves::{Cell, Wave};

/// One draw of a Gaussian field with mean 0, variance 1 and the correlation exp(-r/l).
///
/// ```
/// use analysis::risk::RandomField;
/// use scenarios::uncertain::Field;
///
/// let lengths = Field { level: 20.0, upright: 2.0 };
/// let values = RandomField::new(7).at(lengths, &[[0.0; 3], [0.01, 0.0, 0.0]]);
/// assert!((values[0] - values[1]).abs() < 0.2);
/// ```
#[derive(Clone, Debug)]
pub struct RandomField {
    /// Scrambles the waves' lengths and directions.
    scramble: u32,
    /// Those of each wave's cosine and sine, which are standard normal.
    amplitudes: Vec<[f32; 2]>,
}

impl RandomField {
    /// The number of waves.
    pub const WAVES: usize = 1024;

    /// The field of this seed.
    pub fn new(seed: u64) -> Self {
        Self::draw(&mut ChaCha8Rng::seed_from_u64(seed))
    }

    /// Its value at each of `points`, where y is up.
    pub fn at(&self, lengths: Field, points: &[Point]) -> Vec<f64> {
        let size = [0.0; 3];
        let cells = points.iter().map(|&centre| Cell { centre, size });
        waves::sums(&self.waves(lengths), cells)
    }

    pub(super) fn draw(random: &mut ChaCha8Rng) -> Self {
        let scramble = random.random();
        let pair = |_| [(); 2].map(|()| normal(random) as f32);
        Self {
            scramble,
            amplitudes: (0..Self::WAVES).map(pair).collect(),
        }
    }

    /// The same waves, with `change` made to each amplitude.
    pub(super) fn map(&self, mut change: impl FnMut(f64) -> f64) -> Self {
        let pair = |pair: &[f32; 2]| pair.map(|own| change(own.into()) as f32);
        Self {
            scramble: self.scramble,
            amplitudes: self.amplitudes.iter().map(pair).collect(),
        }
    }

    fn waves(&self, lengths: Field) -> Vec<Wave> {
        let wave = |((vector, variance), pair): (([f64; 3], f64), &[f32; 2])| {
            let [cosine, sine] = pair.map(f64::from);
            Wave {
                vector,
                amplitude: f64::sqrt(variance * (cosine * cosine + sine * sine)),
                phase: sine.atan2(cosine),
            }
        };
        let spectrum = spectrum(lengths, Self::WAVES, self.scramble);
        spectrum.zip(&self.amplitudes).map(wave).collect()
    }
}

/// The vectors of `count` waves, each with its share of the variance.
///
/// With tan θ for the wave number times the correlation length, the spectrum's density is 2 sin²θ.
/// Even steps of θ give many long waves, each weak, and those are what a dam as a whole feels.
fn spectrum(lengths: Field, count: usize, scramble: u32) -> impl Iterator<Item = ([f64; 3], f64)> {
    (0..count).map(move |index| {
        let [share, rise, bearing] = [0, 1, 2].map(|axis| sobol(index, axis, scramble));
        let ((sine, cosine), (north, east)) =
            ((FRAC_PI_2 * share).sin_cos(), (TAU * bearing).sin_cos());
        let level = sine / cosine * f64::sqrt(1.0 - rise * rise) / lengths.level;
        let vector = [
            level * east,
            sine / cosine * rise / lengths.upright,
            level * north,
        ];
        (vector, 2.0 * sine * sine / count as f64)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variogram_is_exponential_in_every_direction() {
        let lengths = Field {
            level: 20.0,
            upright: 2.0,
        };
        // Each lag, and its length in correlation lengths.
        let lags = [
            ([1.0, 0.0, 0.0], 0.05),
            ([0.0, 0.0, 10.0], 0.5),
            ([0.0, 2.0, 0.0], 1.0),
            ([12.0, 1.6, 0.0], 1.0),
            ([12.0, -1.6, 0.0], 1.0),
            ([-36.0, 0.0, 48.0], 3.0),
            ([900.0, 0.0, 0.0], 45.0),
        ];
        let places = (0..400).map(|index| [0, 1, 2].map(|axis| 3000.0 * sobol(index, axis, 1)));
        let places: Vec<Point> = places.collect();
        for (lag, distance) in lags {
            let moved = places.iter().map(|at| [0, 1, 2].map(|i| at[i] + lag[i]));
            let moved: Vec<Point> = moved.collect();
            let squares = (0..40).map(RandomField::new).flat_map(|field| {
                let pairs = (field.at(lengths, &places).into_iter()).zip(field.at(lengths, &moved));
                pairs.map(|(a, b)| (a - b).powi(2))
            });
            let ratio = squares.sum::<f64>() / (2.0 * 40.0 * 400.0) / -f64::exp_m1(-distance);
            assert!((ratio - 1.0).abs() < 0.04, "{lag:?}: {ratio}");
        }
    }
}
