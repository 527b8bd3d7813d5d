//! Probabilities from samples, whatever it is that scores them.
//!
//! Plain samples come first. If they seldom miss, the rest go where the misses are: by importance
//! sampling or, since that fails among a field's thousands of variables, by subset simulation.

mod front;
mod importance;
mod subset;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::probability::Probability;
use super::scores::{Event, Events, Scores};
use super::space::{Draw, Space};

/// Samples are drawn and solved so many at a time.
pub(super) const BATCH: usize = 256;

/// So many of the plain samples start the search for a rare miss.
const MOST_GUIDES: usize = 2000;

/// A miss is rare if the first samples hold fewer than so many, and less than this share.
const RARE: (usize, f64) = (20, 0.01);

/// With fewer samples to spend, no search is begun.
const LEAST_GUIDED: usize = 100;

/// How many samples to solve.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    /// The plain ones that come first.
    pub first: usize,
    /// Those that may go to a rare miss.
    pub guided: usize,
    /// The fewest in all. Plain ones make up the rest.
    pub least: usize,
}

/// Solves some draws.
pub(super) type Judge<'a, E> = dyn FnMut(&[Draw]) -> Result<Vec<Scores>, E> + 'a;

pub(super) struct Sampler<'a, E> {
    space: Space,
    judge: &'a mut Judge<'a, E>,
    solved: usize,
    /// The scores of the first plain samples.
    guides: Vec<Scores>,
}

impl<'a, E> Sampler<'a, E> {
    pub fn new(space: Space, judge: &'a mut Judge<'a, E>) -> Self {
        Self {
            space,
            judge,
            solved: 0,
            guides: Vec::new(),
        }
    }

    /// The probability of each of `events`.
    pub(super) fn estimate(
        mut self,
        events: &Events,
        budget: Budget,
    ) -> Result<Vec<Probability>, E> {
        let mut counts = Vec::from_iter(events.all().map(|event| (event, 0)));
        let tally = |counts: &mut [(Event, usize)], scores: &Scores| {
            for (event, count) in counts {
                *count += usize::from(events.happens(*event, scores));
            }
        };
        self.solve_plain(0..budget.first, |scores| tally(&mut counts, scores))?;
        let (_, misses) = counts[Event::Any.position()];
        let is_rare = misses < RARE.0 && (misses as f64) < RARE.1 * budget.first as f64;
        let guided = match self.space.fields {
            _ if !is_rare || budget.guided < LEAST_GUIDED => Vec::new(),
            0 => self.by_importance(events, budget.guided)?,
            _ => self.by_subsets(events, budget.guided)?,
        };
        let plain = budget.first + budget.least.saturating_sub(self.solved);
        self.solve_plain(budget.first..plain, |scores| tally(&mut counts, scores))?;
        let estimate = |(event, count): (Event, usize)| {
            let guided = guided.get(event.position()).copied().flatten();
            Probability::sharpest(count, plain, guided)
        };
        Ok(counts.into_iter().map(estimate).collect())
    }

    fn solve_plain(
        &mut self,
        numbers: Range<usize>,
        mut visit: impl FnMut(&Scores),
    ) -> Result<(), E> {
        let (space, mut guides) = (self.space, std::mem::take(&mut self.guides));
        self.solve(numbers.map(|index| space.plain(index)), |_, scores| {
            visit(&scores);
            guides.extend((guides.len() < MOST_GUIDES).then_some(scores));
        })?;
        self.guides = guides;
        Ok(())
    }

    fn solve(
        &mut self,
        mut draws: impl Iterator<Item = Draw>,
        mut visit: impl FnMut(Draw, Scores),
    ) -> Result<(), E> {
        loop {
            let batch: Vec<Draw> = draws.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(());
            }
            let scores = (self.judge)(&batch)?;
            self.solved += batch.len();
            (batch.into_iter().zip(scores)).for_each(|(draw, scores)| visit(draw, scores));
        }
    }
}
