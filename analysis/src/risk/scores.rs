//! How far a sample is from each limit, and the events whose probabilities are wanted.

use scenarios::Criterion;

/// No result is further from its limit. One that has nothing to limit is this far on the safe side.
pub(super) const FURTHEST: f64 = 20.0;

/// The score of a sample that could not be solved or read, and so is never safe.
pub(super) const FAILED: f64 = -100.0;

/// Scores that differ by less than this differ by the solver's tolerance.
pub(super) const NOISE: f64 = 1e-4;

/// A [`score`] for each limit of each load case.
pub(super) type Scores = Vec<f64>;

/// A margin on the scale where it is most nearly normal: the logarithm of the ratio to the limit,
/// but for a reduction, which may be negative. It has the margin's sign.
pub(super) fn score(criterion: Criterion, margin: f64) -> f64 {
    let score = match criterion {
        Criterion::GradientReduction => margin,
        _ if criterion.is_minimum() => margin.max(-1.0).ln_1p(),
        _ => -(-margin).max(-1.0).ln_1p(),
    };
    score.clamp(-FURTHEST, FURTHEST)
}

pub(super) fn least(scores: impl IntoIterator<Item = f64>) -> f64 {
    scores.into_iter().fold(FURTHEST, f64::min)
}

/// What may happen in a sample.
#[derive(Clone, Copy, Debug)]
pub(super) enum Event {
    /// It misses some limit, or fails.
    Any,
    /// It is solved, and misses some limit.
    Solved,
    /// The same, even with the mesh's error on the safe side.
    Surely,
    /// It misses some limit with the mesh's error on the unsafe side, or fails.
    Perhaps,
    /// It misses the limit at this position, or fails in that load case.
    Limit(usize),
}

/// Every [`Event`], in the order in which their probabilities are listed.
#[derive(Clone, Debug)]
pub(super) struct Events {
    /// The mesh's error in each score.
    pub errors: Vec<f64>,
}

impl Event {
    pub fn position(self) -> usize {
        match self {
            Self::Any => 0,
            Self::Solved => 1,
            Self::Surely => 2,
            Self::Perhaps => 3,
            Self::Limit(position) => 4 + position,
        }
    }
}

impl Events {
    pub fn all(&self) -> impl Iterator<Item = Event> {
        let limits = (0..self.errors.len()).map(Event::Limit);
        [Event::Any, Event::Solved, Event::Surely, Event::Perhaps]
            .into_iter()
            .chain(limits)
    }

    pub fn happens(&self, event: Event, scores: &[f64]) -> bool {
        let mut pairs = scores.iter().copied().zip(&self.errors);
        match event {
            Event::Any => pairs.any(|(score, _)| score < 0.0),
            Event::Solved => pairs.any(|(score, _)| score < 0.0 && score != FAILED),
            Event::Surely => pairs.any(|(score, error)| score + error < 0.0 && score != FAILED),
            Event::Perhaps => pairs.any(|(score, error)| score - error < 0.0),
            Event::Limit(position) => scores[position] < 0.0,
        }
    }
}
