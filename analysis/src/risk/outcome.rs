//! What the samples show, in the form in which it is printed.

use scenarios::uncertain::Input;
use scenarios::{Criterion, Limit};
use serde::{Serialize, Serializer};

use super::{Probability, Sample, Spread};
use crate::Solution;
use crate::calibrate::Posterior;

/// How likely a file's dam is to miss its limits, and how its results scatter.
#[derive(Clone, Debug)]
pub struct Risk {
    /// What is uncertain.
    pub inputs: Vec<Input>,
    /// What readings made of it, if there were any.
    pub posterior: Option<Posterior>,
    /// What the samples were drawn from.
    pub seed: u64,
    /// How many were solved.
    pub samples: usize,
    /// How many of those were [plain](super::Role::Plain).
    pub plain_samples: usize,
    /// Those that could not be solved or read.
    pub failures: Failures,
    /// That of missing some limit in some load case; `None` if there is no limit. A failure counts
    /// as a miss in all but the interval's lower end.
    pub probability: Option<Probability>,
    /// The interval, with the mesh's estimated error on the side that widens it.
    pub with_mesh_error: Option<[f64; 2]>,
    /// The base case, and then the file's own.
    pub cases: Vec<CaseRisk>,
    /// For the limit that is nearest to being missed, and for the discharge, if they vary.
    pub rankings: Vec<Ranking>,
    /// The probability with other wraparounds, from short to long, if it was asked for.
    pub lengths: Vec<AtLength>,
    /// The base case with every input at its median, and no field.
    pub central: Solution,
}

/// One load case.
#[derive(Clone, Debug)]
pub struct CaseRisk {
    /// Its name.
    pub name: String,
    /// Each limit, with every input at its median, and the probability of missing it or failing.
    pub limits: Vec<(Limit, Probability)>,
    /// Each of its [quantities](Solution::quantities) that has a value.
    pub quantities: Vec<(String, Spread)>,
}

/// The samples that could not be solved or read in some load case.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Failures {
    /// How many they are.
    pub failed: usize,
    /// Why the first one failed.
    pub first_failure: Option<String>,
}

/// Which inputs matter to one result. The variance is that of its logarithm, but for a reduction.
#[derive(Clone, Debug, Serialize)]
pub struct Ranking {
    /// The load case's name.
    pub case: String,
    /// The result.
    pub quantity: Criterion,
    /// From the largest share down.
    #[serde(skip)]
    pub shares: Vec<Importance>,
}

/// One input's part in a result's variance.
#[derive(Clone, Debug, Serialize)]
pub struct Importance {
    /// The input.
    pub path: String,
    /// From 0 to 1.
    pub share: f64,
}

/// The probability of a miss with one wraparound.
#[derive(Clone, Copy, Debug)]
pub struct AtLength {
    /// Its length.
    pub length: f64,
    /// From the first plain samples, which are the same at every length.
    pub probability: Probability,
}

impl Failures {
    pub(super) fn add(&mut self, sample: &Sample) {
        if let Some(reason) = sample.failure() {
            self.failed += 1;
            self.first_failure.get_or_insert_with(|| reason.clone());
        }
    }
}

#[derive(Serialize)]
struct Figures<'a> {
    samples: usize,
    plain_samples: usize,
    seed: u64,
    #[serde(flatten)]
    failures: &'a Failures,
    probability: Option<f64>,
    interval: Option<[f64; 2]>,
    misses: Option<usize>,
    with_mesh_error: Option<[f64; 2]>,
    criteria: Vec<LimitFigures<'a>>,
    quantities: Quantities<'a>,
    importance: &'a [Importance],
    importance_of: Option<&'a Ranking>,
    load_cases: Vec<CaseFigures<'a>>,
}

#[derive(Serialize)]
struct LimitFigures<'a> {
    case: &'a str,
    criterion: Criterion,
    limit: f64,
    #[serde(flatten)]
    probability: Probability,
}

#[derive(Serialize)]
struct CaseFigures<'a> {
    name: &'a str,
    quantities: Quantities<'a>,
}

struct Quantities<'a>(&'a [(String, Spread)]);

impl Serialize for Quantities<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, spread)| (name, spread)))
    }
}

impl Serialize for Risk {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let criteria = self.cases.iter().flat_map(|case| {
            (case.limits.iter()).map(|&(limit, probability)| LimitFigures {
                case: &case.name,
                criterion: limit.criterion,
                limit: limit.value,
                probability,
            })
        });
        let others = self.cases[1..].iter().map(|case| CaseFigures {
            name: &case.name,
            quantities: Quantities(&case.quantities),
        });
        let figures = Figures {
            samples: self.samples,
            plain_samples: self.plain_samples,
            seed: self.seed,
            failures: &self.failures,
            probability: self.probability.map(|own| own.value),
            interval: self.probability.map(|own| own.interval),
            misses: self.probability.map(|own| own.misses),
            with_mesh_error: self.with_mesh_error,
            criteria: criteria.collect(),
            quantities: Quantities(&self.cases[0].quantities),
            importance: self.rankings.first().map_or(&[], |own| &own.shares),
            importance_of: self.rankings.first(),
            load_cases: others.collect(),
        };
        figures.serialize(serializer)
    }
}
