//! The probability that a dam misses its limits, given what `[uncertain]` says of it.
//!
//! ```
//! use analysis::Options;
//! use analysis::risk::{Risk, Sampling};
//! use scenarios::input::Document;
//! use scenarios::{ModelFile, dam::Dam};
//!
//! let settings = ["uncertain.foundation.soil.ks.factor = 3".parse()?, "criteria.discharge = 0.2".parse()?];
//! let file = ModelFile::from_document(&Document::parse("dam.toml", Dam::STARTER)?, &settings)?;
//! let sampling = Sampling { samples: Some(32), ..Sampling::default() };
//! let risk = Risk::assess(&file, &sampling, &Options::refined(0.5))?;
//!
//! let [low, high] = risk.probability.expect("the file has limits").interval;
//! assert!(0.0 < low && low < high);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assess;
mod case;
mod error;
mod field;
mod lengths;
mod outcome;
mod probability;
mod record;
mod reliability;
mod sampler;
mod scores;
mod shares;
mod simulator;
mod space;
mod spread;

use std::ops::RangeInclusive;

pub use error::RiskError;
pub use field::RandomField;
pub use outcome::{AtLength, CaseRisk, Failures, Importance, Ranking, Risk};
pub use probability::Probability;
pub use reliability::Reliability;
pub use simulator::{CaseSample, Sample};
pub use space::Role;
pub use spread::Spread;

use crate::calibrate::Posterior;

/// The task that counts the samples.
pub const SAMPLING: &str = "Samples";

/// How many samples may be asked for.
pub const SAMPLES: RangeInclusive<usize> = 1..=1_000_000;

/// How many are solved by default. A rare miss takes twice as many more.
pub const USUAL_SAMPLES: usize = 1000;

/// How to sample.
#[derive(Clone, Debug, Default)]
pub struct Sampling {
    /// How many samples to solve, in place of [`USUAL_SAMPLES`]. A rare miss takes half of them.
    pub samples: Option<usize>,
    /// One seed gives one answer, on any number of threads.
    pub seed: u64,
    /// What readings have made of the inputs' standard normal variables.
    pub posterior: Option<Posterior>,
    /// Whether to find the probability with other wraparounds too.
    pub has_lengths: bool,
}

impl Sampling {
    fn count(&self) -> Result<Option<usize>, RiskError> {
        match self.samples {
            Some(count) if !SAMPLES.contains(&count) => Err(RiskError::Samples(count)),
            count => Ok(count),
        }
    }
}
