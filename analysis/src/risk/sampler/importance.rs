//! Importance sampling, from normal distributions that the cross-entropy method moves to the misses.
//!
//! The search only chooses where to draw. The estimate comes from fresh samples, and so is unbiased.

use nalgebra::DVector;

use super::Sampler;
use super::front::{Front, Goal};
use crate::median;
use crate::risk::probability::{Parts, Probability};
use crate::risk::scores::{Events, Scores};
use crate::risk::space::{Draw, Role, Space, Stream};

/// The share of the weighted samples that are drawn as plain ones are, which bounds the weights.
const DEFENSIVE: f64 = 0.1;

/// A limit that is missed less often than this, beside another, is followed no further.
const NEGLIGIBLE: f64 = 1e-3;

/// Normal distributions of unit variance: each one's centre, and its share of the draws.
struct Mixture(Vec<(DVector<f64>, f64)>);

impl Mixture {
    fn new<'a>(fronts: impl Iterator<Item = &'a Front> + Clone, share: fn(&Front) -> f64) -> Self {
        let whole: f64 = fronts.clone().map(share).sum();
        let parts = fronts.flat_map(|front| {
            (front.centres.iter())
                .map(move |(centre, own)| (centre.clone(), own * share(front) / whole))
        });
        Self(parts.collect())
    }

    fn defensive(mut self, space: Space) -> Self {
        self.0
            .iter_mut()
            .for_each(|(_, share)| *share *= 1.0 - DEFENSIVE);
        self.0.push((DVector::zeros(space.variables), DEFENSIVE));
        self
    }

    /// Its density over the standard normal one.
    fn density(&self, at: &DVector<f64>) -> f64 {
        let part = |(centre, share): &(DVector<f64>, f64)| {
            share * f64::exp(centre.dot(at) - centre.norm_squared() / 2.0)
        };
        self.0.iter().map(part).sum()
    }

    fn draw(&self, space: Space, stream: Stream, index: usize) -> Draw {
        let (mut left, offset) = space.point(stream, index, 1);
        let picked = self.0.iter().position(|(_, share)| {
            left -= share;
            left < 0.0
        });
        let variables = offset + &self.0[picked.unwrap_or(self.0.len() - 1)].0;
        Draw {
            role: match stream {
                Stream::Weighted => Role::Weighted(self.density(&variables).recip()),
                _ => Role::Search,
            },
            variables,
            fields: Vec::new(),
        }
    }
}

impl<E> Sampler<'_, E> {
    /// One for each event, unless every limit is out of reach.
    pub(super) fn by_importance(
        &mut self,
        events: &Events,
        budget: usize,
    ) -> Result<Vec<Option<Probability>>, E> {
        let (space, end) = (self.space, self.solved + budget);
        let Some(mixture) = self.search(Goal::Misses, budget / 2)? else {
            return Ok(Vec::new());
        };
        let (count, mut sums) = (
            end - self.solved,
            Vec::from_iter(events.all().map(|_| Parts::default())),
        );
        let draws = (0..count).map(|index| mixture.draw(space, Stream::Weighted, index));
        self.solve(draws, |draw, scores| {
            for event in events.all().filter(|&event| events.happens(event, &scores)) {
                sums[event.position()].add(1, draw.role.weight() / count as f64);
            }
        })?;
        Ok(sums.into_iter().map(Probability::summed).collect())
    }

    /// Draws `count` samples that crowd among the worst, whose `probability` is small. The search for
    /// those solves at most as many.
    pub fn among_worst(mut self, probability: f64, count: usize) -> Result<Vec<Draw>, E> {
        self.solve_plain(0..count / 2, |_| ())?;
        let (space, mixture) = (
            self.space,
            self.search(Goal::Worst(probability), count / 2)?,
        );
        let draw = |index| match &mixture {
            Some(mixture) => mixture.draw(space, Stream::Weighted, index),
            None => space.plain(index),
        };
        Ok((0..count).map(draw).collect())
    }

    /// Stage by stage, it draws about the samples that have come nearest to each limit.
    fn search(&mut self, goal: Goal, budget: usize) -> Result<Option<Mixture>, E> {
        let (space, end, size) = (
            self.space,
            self.solved + budget,
            (budget / 6).clamp(25, 400),
        );
        let plain = (0..).map(|index| space.variables_of(index));
        let mut samples: Vec<_> = plain.zip(self.guides.clone()).collect();
        let mut stages = Vec::new();
        loop {
            let fronts = self.fronts(&samples, &stages, goal, (size / 6).max(8));
            let open = fronts.iter().filter(|front| !front.is_at_goal);
            let count = (size * open.clone().count().min(3)).min(end - self.solved);
            if count < size || stages.len() == 12 {
                let mixture = Mixture::new(fronts.iter(), |front| front.probability.sqrt());
                return Ok((!fronts.is_empty()).then(|| mixture.defensive(space)));
            }
            let mixture = Mixture::new(open, |front| front.distance.powi(-2));
            let draws =
                (0..count).map(|index| mixture.draw(space, Stream::Search(stages.len()), index));
            self.solve(draws, |draw, scores| samples.push((draw.variables, scores)))?;
            stages.push((mixture, count));
        }
    }

    /// Those that are within reach, and could matter. The samples are the guides and those of `stages`.
    fn fronts(
        &self,
        samples: &[(DVector<f64>, Scores)],
        stages: &[(Mixture, usize)],
        goal: Goal,
        fewest: usize,
    ) -> Vec<Front> {
        let weight = |(at, _): &(DVector<f64>, Scores)| {
            let guided = stages
                .iter()
                .map(|(mixture, count)| *count as f64 * mixture.density(at));
            (self.guides.len() as f64 + guided.sum::<f64>()).recip()
        };
        let weights: Vec<f64> = samples.iter().map(weight).collect();
        let front = |limit: usize| {
            let scored = (samples.iter().zip(&weights))
                .map(|((at, scores), &weight)| (scores[limit], (at, weight)));
            let median = median(self.guides.iter().map(|scores| scores[limit]));
            Front::new(scored.collect(), median, goal, fewest)
        };
        let mut fronts: Vec<Front> = (0..self.guides[0].len()).filter_map(front).collect();
        let found = fronts.iter().filter(|front| front.is_at_goal);
        let likeliest = found.map(|front| front.probability).fold(0.0, f64::max);
        fronts.retain(|front| front.probability > NEGLIGIBLE * likeliest);
        fronts
    }
}
