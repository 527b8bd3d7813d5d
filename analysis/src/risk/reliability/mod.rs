//! The shortest wraparound that misses its limits no more often than a stated probability.

mod search;
mod wall;
mod walls;

use scenarios::ModelFile;
use serde::Serialize;

use super::lengths::against_length;
use super::simulator::Simulator;
use super::{AtLength, Failures, Probability, RiskError, Sampling, USUAL_SAMPLES};
use crate::Options;
use crate::calibrate::Posterior;
use crate::design::search::Mesh;
use crate::design::{Design, STEP};
use crate::options::LEAST_REFINE;
use search::ReliableSearch;
use wall::Numbers;
use walls::Walls;

/// The misses that plain samples must hold at the allowed probability.
const FEWEST_MISSES: f64 = 25.0;

/// The least probability that can be stated, and the same for the plain samples that a field needs.
const LEAST: [f64; 2] = [1e-6, 1e-3];

/// How a [`Design`] stands against the probability that it was found for.
#[derive(Clone, Debug, Serialize)]
pub struct Reliability {
    /// The most that is allowed.
    #[serde(rename = "allowed_probability")]
    pub allowed: f64,
    /// That of a miss or a failure with the design's wraparound.
    #[serde(flatten)]
    pub probability: Probability,
    /// Its value with the mesh's error on the unsafe side, which is what decides the length.
    #[serde(rename = "probability_with_mesh_error")]
    pub with_mesh_error: f64,
    /// How many there are at each length.
    pub samples: usize,
    /// What they were drawn from.
    pub seed: u64,
    /// Those that failed with the design's wraparound.
    #[serde(flatten)]
    pub failures: Failures,
    /// What readings made of the inputs, if there were any.
    #[serde(skip)]
    pub posterior: Option<Posterior>,
    /// The probability with other wraparounds, from short to long, if it was asked for.
    #[serde(skip)]
    pub lengths: Vec<AtLength>,
}

impl Reliability {
    /// The shortest wraparound whose probability of missing some limit is at most `allowed`. The
    /// design's evidence is that of the file's own values.
    ///
    /// It takes more samples than are asked for if those could not show that probability.
    pub fn design(
        file: &ModelFile,
        allowed: f64,
        sampling: &Sampling,
        options: &Options,
    ) -> Result<(Design, Self), RiskError> {
        let has_field = check_request(file, allowed)?;
        let plain = (FEWEST_MISSES / allowed).ceil() as usize;
        let fewest = if has_field {
            plain
        } else {
            plain.min(USUAL_SAMPLES)
        };
        let (count, progress) = (
            sampling.count()?.unwrap_or(USUAL_SAMPLES).max(fewest),
            &options.progress,
        );
        let walls = |options: &Options| {
            Simulator::new(file, sampling, options).map(|own| Walls::new(own, count, progress))
        };
        let mut search = ReliableSearch {
            allowed,
            walls: walls(options)?,
            guide: walls(&options.finer(f64::max(0.5, LEAST_REFINE / options.refine)))?,
        };
        let mut design = Design::found_by(&file.load_cases, options, None, |survey, meshes| {
            search.run(&survey, meshes, plain > count)
        })?;
        design.solves += search.walls.solves + search.guide.solves;
        let lengths = match sampling.has_lengths {
            true => against_length(&search.walls.simulator, design.length, count, progress)?,
            false => Vec::new(),
        };
        let wall = search
            .walls
            .at((design.length / STEP).round() as usize, &Numbers::new())?;
        let reliability = Self {
            allowed,
            probability: wall.probability(Mesh::Cheap, allowed),
            with_mesh_error: wall.probability(Mesh::Costly, allowed).value,
            samples: count,
            seed: sampling.seed,
            failures: wall.failures.clone(),
            posterior: sampling.posterior.clone(),
            lengths,
        };
        Ok((design, reliability))
    }
}

/// Whether the file has a field.
fn check_request(file: &ModelFile, allowed: f64) -> Result<bool, RiskError> {
    let inputs = file.uncertain()?.inputs;
    let has_field = inputs.iter().any(|own| own.field.is_some());
    let least = LEAST[usize::from(has_field)];
    if !(least..1.0).contains(&allowed) {
        return Err(RiskError::Probability {
            given: allowed,
            least,
            has_field,
        });
    }
    match inputs
        .iter()
        .any(|own| own.path.eq_ignore_ascii_case("wraparound.length"))
    {
        true => Err(RiskError::UncertainLength),
        false => Ok(has_field),
    }
}
