use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::Samples;

/// What is kept together when rows are held back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// All the rows of a dam, so that scores are on dams never seen.
    Dams,
    /// Nothing, as in the paper. Scores are optimistic: each dam is on both sides.
    Rows,
}

impl Split {
    /// `dams` or `rows`.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Dams => "dams",
            Self::Rows => "rows",
        }
    }
}

/// The numbers below `count` in an order fixed by `seed`.
pub(crate) fn shuffled(count: usize, seed: u64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    order
}

impl Samples {
    /// Deals the groups into `folds` folds, and gives the rows outside and inside fold `index`.
    pub fn fold(&self, index: usize, folds: usize, seed: u64) -> (Self, Self) {
        let rank = shuffled(self.group_count(), seed);
        let is_held = |group: usize| rank[group] % folds == index;
        (self.select(|group| !is_held(group)), self.select(is_held))
    }

    /// The rows of `count` groups. A larger count keeps those of a smaller one.
    pub(crate) fn some_groups(&self, count: usize, seed: u64) -> Self {
        let rank = shuffled(self.group_count(), seed);
        self.select(|group| rank[group] < count)
    }
}
