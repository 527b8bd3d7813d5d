//! The search over lengths, with the same samples at each.
//!
//! To show that a length fails takes only a few samples that miss, so the search solves the worst of
//! them alone, as a coarser mesh ranks them. Its answer is then solved for all. If that shows more bad
//! samples, they join the worst and the search is run again.

use std::collections::BTreeMap;

use super::wall::Numbers;
use super::walls::Walls;
use crate::design::Meshes;
use crate::design::search::{Found, Margins, Mesh, Search};
use crate::risk::sampler::Sampler;
use crate::risk::scores::{FAILED, least, score};
use crate::risk::space::Draw;
use crate::risk::{RiskError, Sample};

/// The worst samples have this many times the allowed probability.
const SURPLUS: f64 = 1.5;

/// A length whose margin is below this on the coarser mesh is not solved again.
const HOPELESS: f64 = -0.15;

/// The file's own margins at the steps that span the range of lengths.
type Survey = BTreeMap<usize, Margins>;

pub(super) struct ReliableSearch {
    pub allowed: f64,
    pub walls: Walls,
    /// On the coarser mesh.
    pub guide: Walls,
}

impl ReliableSearch {
    /// The samples are drawn among the worst if that probability `is_rare`.
    pub fn run(
        &mut self,
        survey: &Survey,
        meshes: &mut Meshes,
        is_rare: bool,
    ) -> Result<Found, RiskError> {
        // They are first ranked at the length that the file's own values ask for.
        let shortfall = |step: &&usize| (-least(survey[step].iter().copied())).max(0.0);
        let first = survey
            .keys()
            .min_by(|a, b| shortfall(a).total_cmp(&shortfall(b)));
        let (mut ranked_at, allowed) = (*first.expect("a survey has a step"), self.allowed);
        if is_rare {
            self.draw_among_worst(ranked_at)?;
        }
        let (all, mut worst) = (Numbers::from_iter(0..self.walls.count), Numbers::new());
        loop {
            let (known, ranked) = (worst.len(), self.guide.at(ranked_at, &all)?);
            worst.extend(ranked.worst(&all, SURPLUS * allowed));
            let found = self.search_among(&worst, survey, meshes)?;
            if worst.len() > known && found.step.abs_diff(ranked_at) > 4 + ranked_at / 4 {
                ranked_at = found.step;
                continue;
            }
            let wall = self.walls.at(found.step, &all)?;
            let [whole, partial] =
                [&all, &worst].map(|own| wall.margin(own, allowed, Mesh::Costly));
            if whole >= 0.0 || whole == partial {
                let governing = wall.governing(&all, allowed);
                return Ok(Found { governing, ..found });
            }
            worst.extend(wall.worst(&all, SURPLUS * allowed));
        }
    }

    fn draw_among_worst(&mut self, step: usize) -> Result<(), RiskError> {
        let (space, count) = (self.guide.simulator.space, self.guide.count);
        let mut judge = |draws: &[Draw]| {
            Ok(self
                .guide
                .solve(draws, step)?
                .iter()
                .map(Sample::scores)
                .collect())
        };
        let sampler = Sampler::<RiskError>::new(space, &mut judge);
        self.walls.weighted = sampler.among_worst(SURPLUS * self.allowed, count)?;
        self.guide.weighted.clone_from(&self.walls.weighted);
        Ok(())
    }

    /// The survey goes no further than it must.
    fn search_among(
        &mut self,
        samples: &Numbers,
        survey: &Survey,
        meshes: &mut Meshes,
    ) -> Result<Found, RiskError> {
        let (mut surveyed, allowed) = (Survey::new(), self.allowed);
        for &step in survey.keys() {
            let margin = match self
                .guide
                .at(step, samples)?
                .margin(samples, allowed, Mesh::Cheap)
            {
                margin if FAILED < margin && margin < HOPELESS => margin,
                _ => self.margin(step, Mesh::Cheap, samples, meshes)?,
            };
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

    /// The finer mesh is solved for the file's own values alone, and what it takes off their scores
    /// is taken off every sample's.
    fn margin(
        &mut self,
        step: usize,
        mesh: Mesh,
        samples: &Numbers,
        meshes: &mut Meshes,
    ) -> Result<f64, RiskError> {
        let criteria = Vec::from_iter(self.walls.simulator.criteria());
        let wall = self.walls.at(step, samples)?;
        if matches!(mesh, Mesh::Costly) {
            let pairs = meshes(Mesh::Cheap, step)?
                .into_iter()
                .zip(meshes(Mesh::Costly, step)?);
            let allowance =
                |(own, (coarse, fine))| f64::max(score(own, coarse) - score(own, fine), 0.0);
            wall.allowances = criteria.into_iter().zip(pairs).map(allowance).collect();
        }
        Ok(wall.margin(samples, self.allowed, mesh))
    }
}
