//! The search over lengths, with the same samples at each.
//!
//! To show that a length fails takes only a few samples that miss, so the search solves the worst of
//! them alone. Its answer is then solved for all. If that shows more bad samples, they join the worst
//! and the search is run again.

use std::collections::BTreeMap;

use progress::{Progress, Tally};
use scenarios::Criterion;

use super::wall::{Numbers, Wall};
use crate::design::search::{Found, Margins, Mesh, Search};
use crate::design::{Meshes, STEP};
use crate::risk::sampler::{BATCH, Sampler};
use crate::risk::scores::{least, score};
use crate::risk::simulator::Simulator;
use crate::risk::space::Draw;
use crate::risk::{RiskError, SAMPLING, Sample, USUAL_SAMPLES};

/// The misses that plain samples must hold at the allowed probability.
const FEWEST_MISSES: f64 = 25.0;

/// The worst samples have this many times the allowed probability.
const SURPLUS: f64 = 1.5;

/// The file's own margins at the steps that span the range of lengths.
type Survey = BTreeMap<usize, Margins>;

pub(super) struct Walls<'a> {
    simulator: &'a Simulator,
    progress: &'a Progress,
    allowed: f64,
    pub count: usize,
    /// The samples, unless they are plain.
    weighted: Vec<Draw>,
    /// By their steps.
    pub tried: BTreeMap<usize, Wall>,
    pub solves: usize,
}

impl<'a> Walls<'a> {
    /// It takes more than `count` samples if those could not show the `allowed` probability.
    pub fn new(
        simulator: &'a Simulator,
        allowed: f64,
        count: Option<usize>,
        progress: &'a Progress,
    ) -> Self {
        let plain = (FEWEST_MISSES / allowed).ceil() as usize;
        let needed = match simulator.space.fields {
            0 => plain.min(USUAL_SAMPLES),
            _ => plain,
        };
        Self {
            simulator,
            progress,
            allowed,
            count: count.unwrap_or(USUAL_SAMPLES).max(needed),
            weighted: Vec::new(),
            tried: BTreeMap::new(),
            solves: 0,
        }
    }

    pub fn search(&mut self, survey: &Survey, meshes: &mut Meshes) -> Result<Found, RiskError> {
        // The samples are first ranked at the length that the file's own values ask for.
        let shortfall = |step: &usize| (-least(survey[step].iter().copied())).max(0.0);
        let first = survey
            .keys()
            .min_by(|a, b| shortfall(a).total_cmp(&shortfall(b)));
        let mut step = *first.expect("a survey has a step");
        let (space, allowed, count) = (self.simulator.space, self.allowed, self.count);
        if (FEWEST_MISSES / allowed).ceil() > count as f64 {
            let mut judge = |draws: &[Draw]| {
                Ok(self
                    .solve(draws, step)?
                    .iter()
                    .map(Sample::scores)
                    .collect())
            };
            self.weighted = Sampler::<RiskError>::new(space, &mut judge)
                .among_worst(SURPLUS * allowed, count)?;
        }
        let (all, mut worst) = (Numbers::from_iter(0..count), Numbers::new());
        self.margin(step, Mesh::Cheap, &all, meshes)?;
        loop {
            worst.extend(self.tried[&step].worst(&all, SURPLUS * allowed));
            let found = self.search_among(&worst, survey, meshes)?;
            step = found.step;
            let (margin, wall) = (
                self.margin(step, Mesh::Costly, &all, meshes)?,
                &self.tried[&step],
            );
            if margin >= 0.0 || margin == wall.margin(&worst, allowed, Mesh::Costly) {
                let governing = wall.governing(&all, allowed);
                return Ok(Found { governing, ..found });
            }
        }
    }

    /// The survey goes no further than it must.
    fn search_among(
        &mut self,
        samples: &Numbers,
        survey: &Survey,
        meshes: &mut Meshes,
    ) -> Result<Found, RiskError> {
        let mut surveyed = Survey::new();
        for &step in survey.keys() {
            let margin = self.margin(step, Mesh::Cheap, samples, meshes)?;
            surveyed.insert(step, vec![margin]);
            let is_last = surveyed.len() == survey.len();
            if is_last || margin >= 0.0 {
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

    /// Solves what [`Wall::margin`] needs. The finer mesh is solved for the file's own values alone.
    fn margin(
        &mut self,
        step: usize,
        mesh: Mesh,
        samples: &Numbers,
        meshes: &mut Meshes,
    ) -> Result<f64, RiskError> {
        let cases = self.simulator.central.load_cases.iter();
        let criteria = Vec::from_iter(
            cases
                .flat_map(|case| &case.limits)
                .map(|limit| limit.criterion),
        );
        let mut wall =
            (self.tried.remove(&step)).unwrap_or_else(|| Wall::new(self.count, criteria.len()));
        let unsolved = Vec::from_iter(samples.iter().copied().filter(|&own| !wall.has(own)));
        for numbers in unsolved.chunks(BATCH) {
            let draws = Vec::from_iter(numbers.iter().map(|&own| self.draw(own)));
            for (&number, sample) in numbers.iter().zip(self.solve(&draws, step)?) {
                wall.add(number, &sample);
            }
        }
        if matches!(mesh, Mesh::Costly) {
            let pairs = meshes(Mesh::Cheap, step)?
                .into_iter()
                .zip(meshes(Mesh::Costly, step)?);
            let allowance = |(own, (coarse, fine)): (Criterion, _)| {
                (score(own, coarse) - score(own, fine)).max(0.0)
            };
            wall.allowances = criteria.into_iter().zip(pairs).map(allowance).collect();
        }
        let margin = wall.margin(samples, self.allowed, mesh);
        self.tried.insert(step, wall);
        Ok(margin)
    }

    fn solve(&mut self, draws: &[Draw], step: usize) -> Result<Vec<Sample>, RiskError> {
        let cases = self.simulator.central.load_cases.iter();
        self.solves += draws.len() * cases.filter(|case| !case.limits.is_empty()).count();
        let tally = Tally::start(self.progress, SAMPLING, draws.len())?;
        Ok(self
            .simulator
            .solve_all(draws, Some(step as f64 * STEP), &tally)?)
    }

    fn draw(&self, number: usize) -> Draw {
        (self.weighted.get(number).cloned()).unwrap_or_else(|| self.simulator.space.plain(number))
    }
}
