//! The same samples with one wraparound after another, on one mesh.

use std::collections::BTreeMap;

use progress::{Progress, Tally};

use super::wall::{Numbers, Wall};
use crate::design::STEP;
use crate::risk::sampler::BATCH;
use crate::risk::simulator::Simulator;
use crate::risk::space::Draw;
use crate::risk::{RiskError, SAMPLING, Sample};

pub(super) struct Walls {
    pub simulator: Simulator,
    progress: Progress,
    /// How many samples there are.
    pub count: usize,
    /// Those samples, unless they are plain.
    pub weighted: Vec<Draw>,
    /// By their steps.
    tried: BTreeMap<usize, Wall>,
    pub solves: usize,
}

impl Walls {
    pub fn new(simulator: Simulator, count: usize, progress: &Progress) -> Self {
        Self {
            simulator,
            progress: progress.clone(),
            count,
            weighted: Vec::new(),
            tried: BTreeMap::new(),
            solves: 0,
        }
    }

    /// The wraparound that is `step` steps long, with at least these samples solved.
    pub fn at(&mut self, step: usize, samples: &Numbers) -> Result<&mut Wall, RiskError> {
        let limits = self.simulator.criteria().count();
        let mut wall = (self.tried.remove(&step)).unwrap_or_else(|| Wall::new(self.count, limits));
        let unsolved = Vec::from_iter(samples.iter().copied().filter(|&own| !wall.has(own)));
        for numbers in unsolved.chunks(BATCH) {
            let draws = Vec::from_iter(numbers.iter().map(|&own| self.draw(own)));
            for (&number, sample) in numbers.iter().zip(self.solve(&draws, step)?) {
                wall.add(number, &sample);
            }
        }
        Ok(self.tried.entry(step).or_insert(wall))
    }

    pub fn solve(&mut self, draws: &[Draw], step: usize) -> Result<Vec<Sample>, RiskError> {
        let cases = self.simulator.central.load_cases.iter();
        self.solves += draws.len() * cases.filter(|case| !case.limits.is_empty()).count();
        let tally = Tally::start(&self.progress, SAMPLING, draws.len())?;
        Ok(self
            .simulator
            .solve_all(draws, Some(step as f64 * STEP), &tally)?)
    }

    fn draw(&self, number: usize) -> Draw {
        (self.weighted.get(number).cloned()).unwrap_or_else(|| self.simulator.space.plain(number))
    }
}
