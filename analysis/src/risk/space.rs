//! Points in the space of independent standard normal variables.

use nalgebra::DVector;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, Normal};

use super::RandomField;

/// The points of one scrambled sequence. The next ones come from another.
const SEQUENCE: usize = 1 << 16;

/// What is drawn for each sample, and the seed that it all follows from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Space {
    pub variables: usize,
    pub fields: usize,
    pub seed: u64,
}

/// All that is random in one sample.
#[derive(Clone, Debug)]
pub(super) struct Draw {
    pub variables: DVector<f64>,
    pub fields: Vec<RandomField>,
    pub role: Role,
}

/// Why a sample was drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// As the inputs are distributed.
    Plain,
    /// On the way to a rare miss.
    Search,
    /// Among the rare misses, with its true density over the one that it was drawn from.
    Weighted(f64),
}

impl Role {
    /// What a sample counts for, among those of its role.
    pub fn weight(self) -> f64 {
        match self {
            Self::Plain => 1.0,
            Self::Search => 0.0,
            Self::Weighted(weight) => weight,
        }
    }
}

/// Names a stream of random numbers that is independent of the others.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stream {
    Plain,
    Redrawn,
    Weighted,
    /// With its stage.
    Search(usize),
}

impl Space {
    /// The plain sample of this number.
    pub fn plain(self, index: usize) -> Draw {
        Draw {
            variables: self.variables_of(index),
            fields: self.fields(Stream::Plain, index),
            role: Role::Plain,
        }
    }

    pub fn variables_of(self, plain: usize) -> DVector<f64> {
        self.point(Stream::Plain, plain, 0).1
    }

    pub(super) fn fields(self, stream: Stream, index: usize) -> Vec<RandomField> {
        let mut random = self.random(stream, index);
        Vec::from_iter((0..self.fields).map(|_| RandomField::draw(&mut random)))
    }

    /// A low-discrepancy point: its first coordinate, from 0 to 1, and from coordinate `first` on,
    /// standard normal variables.
    pub(super) fn point(self, stream: Stream, index: usize, first: usize) -> (f64, DVector<f64>) {
        let scramble = self.random(stream, !(index / SEQUENCE)).random();
        let coordinate = |axis| sobol(index % SEQUENCE, axis, scramble);
        let variable = |axis, _| Normal::standard().inverse_cdf(coordinate(first + axis));
        (coordinate(0), DVector::from_fn(self.variables, variable))
    }

    pub(super) fn random(self, stream: Stream, index: usize) -> ChaCha8Rng {
        let stream = match stream {
            Stream::Plain => 0,
            Stream::Redrawn => 1,
            Stream::Weighted => 2,
            Stream::Search(stage) => 3 + stage as u64,
        };
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(stream << 32 | u64::from(index as u32));
        random
    }
}

/// A coordinate of an Owen-scrambled Sobol' point, strictly between 0 and 1.
pub(super) fn sobol(index: usize, axis: usize, scramble: u32) -> f64 {
    f64::from(sobol_burley::sample(index as u32, axis as u32, scramble))
        + f64::from(f32::EPSILON) / 2.0
}

pub(super) fn normal(random: &mut ChaCha8Rng) -> f64 {
    Normal::standard().inverse_cdf(random.sample(rand::distr::Open01))
}
