//! The samples that have been solved with one wraparound.

use std::collections::{BTreeMap, BTreeSet};

use crate::design::search::Mesh;
use crate::risk::probability::Parts;
use crate::risk::scores::{Scores, least};
use crate::risk::{Failures, Probability, Role, Sample};

/// Some samples, by their numbers.
pub(super) type Numbers = BTreeSet<usize>;

pub(super) struct Wall {
    /// How many samples there are, solved or not.
    count: usize,
    solved: BTreeMap<usize, (Role, Scores)>,
    pub failures: Failures,
    /// What the finer mesh and its error take off each limit's score, once that is known.
    pub allowances: Scores,
}

impl Wall {
    pub fn new(count: usize, limits: usize) -> Self {
        Self {
            count,
            solved: BTreeMap::new(),
            failures: Failures::default(),
            allowances: vec![0.0; limits],
        }
    }

    pub fn has(&self, number: usize) -> bool {
        self.solved.contains_key(&number)
    }

    pub fn add(&mut self, number: usize, sample: &Sample) {
        self.failures.add(sample);
        self.solved.insert(number, (sample.role, sample.scores()));
    }

    /// The fewest of the worst samples that have more than this `probability`.
    pub fn worst(&self, among: &Numbers, probability: f64) -> impl Iterator<Item = usize> {
        let worst = self.lowest(among, probability, |own| self.least(own, Mesh::Costly));
        worst.into_iter().map(|(_, number)| number)
    }

    /// The score that this `probability` lies below. More samples could only lower it.
    pub fn margin(&self, among: &Numbers, probability: f64, mesh: Mesh) -> f64 {
        self.quantile(among, probability, |own| self.least(own, mesh))
    }

    /// The position of the limit that comes nearest to being missed with this `probability`.
    pub fn governing(&self, among: &Numbers, probability: f64) -> usize {
        let margin = |&limit: &usize| {
            self.quantile(among, probability, |own| {
                own[limit] - self.allowances[limit]
            })
        };
        (0..self.allowances.len())
            .min_by(|a, b| margin(a).total_cmp(&margin(b)))
            .expect("there is a limit")
    }

    /// That of a miss, once every sample is solved. Weighted ones crowd among the worst, which have
    /// the `allowed` probability.
    pub fn probability(&self, mesh: Mesh, allowed: f64) -> Probability {
        let misses = self
            .solved
            .values()
            .filter(|(_, scores)| self.least(scores, mesh) < 0.0);
        if self.solved.values().all(|(role, _)| *role == Role::Plain) {
            return Probability::counted(misses.count(), self.count);
        }
        let mut parts = Parts::default();
        misses.for_each(|(role, _)| parts.add(1, role.weight() / self.count as f64));
        let unseen = || {
            let worst = self
                .worst(&self.solved.keys().copied().collect(), allowed)
                .count();
            Probability::counted(0, worst).times(allowed)
        };
        Probability::summed(parts).unwrap_or_else(unseen)
    }

    fn least(&self, scores: &Scores, mesh: Mesh) -> f64 {
        let share = f64::from(matches!(mesh, Mesh::Costly));
        least(
            scores
                .iter()
                .zip(&self.allowances)
                .map(|(own, allowance)| own - share * allowance),
        )
    }

    fn quantile(&self, among: &Numbers, probability: f64, read: impl Fn(&Scores) -> f64) -> f64 {
        self.lowest(among, probability, read)
            .pop()
            .expect("there is a sample")
            .0
    }

    /// What `read` makes of each sample's scores, with its number, from the lowest up until they have
    /// more than this `probability`.
    fn lowest(
        &self,
        among: &Numbers,
        probability: f64,
        read: impl Fn(&Scores) -> f64,
    ) -> Vec<(f64, usize)> {
        let mut ranked = Vec::from_iter(among.iter().map(|&own| (read(&self.solved[&own].1), own)));
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = (1.0 + 1e-9) * probability * self.count as f64;
        let last = ranked.iter().position(|(_, number)| {
            left -= self.solved[number].0.weight();
            left < 0.0
        });
        ranked.truncate(last.map_or(usize::MAX, |last| last + 1));
        ranked
    }
}
