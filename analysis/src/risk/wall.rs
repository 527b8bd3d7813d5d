//! The shortest wraparound that misses its limits no more often than a stated probability.
//!
//! Every length has the same samples. To show that a length fails takes only a few that miss, so the
//! search solves the worst of them alone. Its answer is then solved for all; if that shows more bad
//! samples they join the worst, and the search is run again.

use std::collections::{BTreeMap, BTreeSet};

use progress::Tally;
use scenarios::{Criterion, ModelFile};
use serde::Serialize;

use super::lengths::against_length;
use super::probability::Parts;
use super::sampler::Sampler;
use super::scores::{Scores, least, score};
use super::simulator::Simulator;
use super::space::{Draw, Role};
use super::{AtLength, Failures, Probability, RiskError, Sample, Sampling, USUAL_SAMPLES};
use crate::Options;
use crate::design::search::{Found, Margins, Mesh, Search};
use crate::design::{Design, LENGTHS, Meshes, STEP};

/// The misses that plain samples must hold at the stated probability.
const FEWEST_MISSES: f64 = 25.0;

/// The least probability that can be stated, and the same for the plain samples that a field needs.
const LEAST: [f64; 2] = [1e-6, 1e-3];

/// The worst samples have this many times the stated probability.
const SURPLUS: f64 = 1.5;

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
    /// The probability with other wraparounds, from short to long, if it was asked for.
    #[serde(skip)]
    pub lengths: Vec<AtLength>,
}

impl Reliability {
    /// The shortest wraparound whose probability of missing some limit is at most `allowed`. The
    /// design's evidence is that of the file's own values.
    pub fn design(
        file: &ModelFile,
        allowed: f64,
        sampling: &Sampling,
        options: &Options,
    ) -> Result<(Design, Self), RiskError> {
        let uncertain = file.uncertain()?.inputs;
        let has_field = uncertain.iter().any(|own| own.field.is_some());
        let least = LEAST[usize::from(has_field)];
        if !(least..1.0).contains(&allowed) {
            let why = if has_field {
                " with a random field"
            } else {
                ""
            };
            return Err(RiskError::Probability {
                given: allowed,
                least,
                why,
            });
        }
        if uncertain
            .iter()
            .any(|own| own.path.eq_ignore_ascii_case("wraparound.length"))
        {
            return Err(RiskError::UncertainLength);
        }
        let simulator = Simulator::new(file, sampling, options)?;
        let mut walls = Walls::new(&simulator, allowed, sampling, options)?;
        let mut design = Design::found_by(&file.load_cases, options, None, |survey, meshes| {
            walls.search(&survey, meshes)
        })?;
        design.solves += walls.solves;
        let step = (design.length / STEP).round() as usize;
        let reliability = Self {
            allowed,
            probability: walls.probability(step, Mesh::Cheap),
            with_mesh_error: walls.probability(step, Mesh::Costly).value,
            samples: walls.count,
            seed: sampling.seed,
            failures: walls.tried[&step].failures.clone(),
            lengths: match sampling.has_lengths {
                true => against_length(&simulator, design.length, walls.count, &options.progress)?,
                false => Vec::new(),
            },
        };
        Ok((design, reliability))
    }
}

/// The samples at every step that has been tried.
struct Walls<'a> {
    simulator: &'a Simulator,
    options: &'a Options,
    allowed: f64,
    count: usize,
    /// The samples, unless they are plain.
    guided: Vec<Draw>,
    tried: BTreeMap<usize, Wall>,
    solves: usize,
}

#[derive(Default)]
struct Wall {
    /// By the number of the sample.
    scores: BTreeMap<usize, Scores>,
    failures: Failures,
    /// What the finer mesh and its error take off each score, once that is known.
    allowances: Scores,
}

impl<'a> Walls<'a> {
    fn new(
        simulator: &'a Simulator,
        allowed: f64,
        sampling: &Sampling,
        options: &'a Options,
    ) -> Result<Self, RiskError> {
        let count = sampling.count()?.unwrap_or(USUAL_SAMPLES);
        let needed = (FEWEST_MISSES / allowed).ceil() as usize;
        Ok(Self {
            simulator,
            options,
            allowed,
            count: count.max(if simulator.space.fields > 0 {
                needed
            } else {
                needed.min(USUAL_SAMPLES)
            }),
            guided: Vec::new(),
            tried: BTreeMap::new(),
            solves: 0,
        })
    }

    fn search(
        &mut self,
        survey: &BTreeMap<usize, Margins>,
        meshes: &mut Meshes,
    ) -> Result<Found, RiskError> {
        // The samples are first ranked at the length that the file's own values ask for.
        let shortfall = |step: &&usize| (-least(survey[step].iter().copied())).max(0.0);
        let mut step = *(survey
            .keys()
            .min_by(|a, b| shortfall(a).total_cmp(&shortfall(b))))
        .expect("a survey has a step");
        if self.simulator.space.fields == 0 && self.allowed * (self.count as f64) < FEWEST_MISSES {
            let (space, allowed, count) = (self.simulator.space, self.allowed, self.count);
            let mut judge = |draws: &[Draw]| {
                Ok(self
                    .solve(draws, step)?
                    .iter()
                    .map(Sample::scores)
                    .collect())
            };
            self.guided = Sampler::<RiskError>::new(space, &mut judge)
                .among_worst(SURPLUS * allowed, count)?;
        }
        let (all, mut worst) = (BTreeSet::from_iter(0..self.count), BTreeSet::new());
        self.margin(step, Mesh::Cheap, &all, meshes)?;
        loop {
            let ranked = self.ranked(step, &all, |scores| self.least(step, Mesh::Costly, scores));
            worst.extend(
                self.within(&ranked, SURPLUS * self.allowed)
                    .iter()
                    .map(|&(_, index)| index),
            );
            let found = self.search_among(&worst, survey, meshes)?;
            step = found.step;
            let [whole, partial] =
                [&all, &worst].map(|own| self.margin(step, Mesh::Costly, own, meshes));
            let whole = whole?;
            if whole >= 0.0 || whole == partial? {
                let governing = self.governing(step, &all);
                return Ok(Found { governing, ..found });
            }
        }
    }

    /// No step is surveyed beyond the second that passes, unless the finer mesh then allows none.
    fn search_among(
        &mut self,
        samples: &BTreeSet<usize>,
        survey: &BTreeMap<usize, Margins>,
        meshes: &mut Meshes,
    ) -> Result<Found, RiskError> {
        let (mut surveyed, mut passes) = (BTreeMap::new(), 0);
        for &step in survey.keys() {
            let margin = self.margin(step, Mesh::Cheap, samples, meshes)?;
            surveyed.insert(step, vec![margin]);
            passes += usize::from(margin >= 0.0);
            let is_last = surveyed.len() == survey.len();
            if is_last || passes >= 2 {
                let margins = |mesh, step| {
                    self.margin(step, mesh, samples, meshes)
                        .map(|own| vec![own])
                };
                let found = Search::new(surveyed.clone()).run(margins)?;
                if is_last || found.is_enough {
                    return Ok(found);
                }
            }
        }
        unreachable!("a survey has a last step")
    }

    /// The score that the allowed probability of `samples` lies below. The rest could only lower it.
    fn margin(
        &mut self,
        step: usize,
        mesh: Mesh,
        samples: &BTreeSet<usize>,
        meshes: &mut Meshes,
    ) -> Result<f64, RiskError> {
        let known = &self.tried.entry(step).or_default().scores;
        let unsolved = Vec::from_iter(
            samples
                .iter()
                .copied()
                .filter(|own| !known.contains_key(own)),
        );
        for numbers in unsolved.chunks(USUAL_SAMPLES) {
            let draws = Vec::from_iter(numbers.iter().map(|&own| self.draw(own)));
            let (solved, wall) = (
                self.solve(&draws, step)?,
                self.tried.entry(step).or_default(),
            );
            solved.iter().for_each(|sample| wall.failures.add(sample));
            wall.scores.extend(
                numbers
                    .iter()
                    .copied()
                    .zip(solved.iter().map(Sample::scores)),
            );
        }
        if matches!(mesh, Mesh::Costly) {
            let pairs = meshes(Mesh::Cheap, step)?
                .into_iter()
                .zip(meshes(Mesh::Costly, step)?);
            let allowance = |(own, (coarse, fine)): (Criterion, _)| {
                (score(own, coarse) - score(own, fine)).max(0.0)
            };
            let allowances = self.criteria().zip(pairs).map(allowance).collect();
            self.tried.entry(step).or_default().allowances = allowances;
        }
        Ok(self.quantile(step, samples, |scores| self.least(step, mesh, scores)))
    }

    fn solve(&mut self, draws: &[Draw], step: usize) -> Result<Vec<Sample>, RiskError> {
        let (progress, cases) = (
            &self.options.progress,
            self.simulator.central.load_cases.iter(),
        );
        progress.report(LENGTHS, self.tried.len(), None)?;
        self.solves += draws.len() * cases.filter(|case| !case.limits.is_empty()).count();
        let tally = Tally::start(progress, "Samples", draws.len())?;
        Ok(self
            .simulator
            .solve_all(draws, Some(step as f64 * STEP), &tally)?)
    }

    fn draw(&self, number: usize) -> Draw {
        (self.guided.get(number).cloned()).unwrap_or_else(|| self.simulator.space.plain(number))
    }

    fn weight(&self, number: usize) -> f64 {
        self.guided
            .get(number)
            .map_or(Role::Plain, |own| own.role)
            .weight()
    }

    fn criteria(&self) -> impl Iterator<Item = Criterion> {
        let cases = self.simulator.central.load_cases.iter();
        cases
            .flat_map(|case| &case.limits)
            .map(|limit| limit.criterion)
    }

    fn allowance(&self, step: usize, mesh: Mesh, limit: usize) -> f64 {
        let known = self.tried[&step].allowances.get(limit).copied();
        known
            .filter(|_| matches!(mesh, Mesh::Costly))
            .unwrap_or(0.0)
    }

    fn least(&self, step: usize, mesh: Mesh, scores: &Scores) -> f64 {
        least(
            (scores.iter().enumerate()).map(|(limit, own)| own - self.allowance(step, mesh, limit)),
        )
    }

    /// What `read` makes of each sample's scores, with its number, from the worst up.
    fn ranked(
        &self,
        step: usize,
        samples: &BTreeSet<usize>,
        read: impl Fn(&Scores) -> f64,
    ) -> Vec<(f64, usize)> {
        let mut ranked = Vec::from_iter(
            samples
                .iter()
                .map(|&own| (read(&self.tried[&step].scores[&own]), own)),
        );
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked
    }

    /// The fewest of the first samples that have more than this `probability`, or else all.
    fn within<'r>(&self, ranked: &'r [(f64, usize)], probability: f64) -> &'r [(f64, usize)] {
        let mut left = (1.0 + 1e-9) * probability * self.count as f64;
        let last = ranked.iter().position(|&(_, number)| {
            left -= self.weight(number);
            left < 0.0
        });
        last.map_or(ranked, |last| &ranked[..=last])
    }

    fn quantile(
        &self,
        step: usize,
        samples: &BTreeSet<usize>,
        read: impl Fn(&Scores) -> f64,
    ) -> f64 {
        let ranked = self.ranked(step, samples, read);
        self.within(&ranked, self.allowed)
            .last()
            .expect("there is a sample")
            .0
    }

    /// The position of the limit that comes nearest to being missed too often.
    fn governing(&self, step: usize, samples: &BTreeSet<usize>) -> usize {
        let margin = |&limit: &usize| {
            self.quantile(step, samples, |scores| scores[limit])
                - self.allowance(step, Mesh::Costly, limit)
        };
        let limits = 0..self.criteria().count();
        limits
            .min_by(|a, b| margin(a).total_cmp(&margin(b)))
            .expect("there is a limit")
    }

    fn probability(&self, step: usize, mesh: Mesh) -> Probability {
        let samples = self.tried[&step].scores.iter();
        let misses = samples.filter(|(_, scores)| self.least(step, mesh, scores) < 0.0);
        if self.guided.is_empty() {
            return Probability::counted(misses.count(), self.count);
        }
        let mut parts = Parts::default();
        misses.for_each(|(&number, _)| parts.add(1, self.weight(number) / self.count as f64));
        // Most of the samples lie among the worst, which are as likely as was allowed.
        Probability::summed(parts)
            .unwrap_or_else(|| Probability::counted(0, self.count / 4).times(self.allowed))
    }
}
