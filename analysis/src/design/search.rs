//! The first step at which every margin is at least zero, on a cheap mesh and on a costly one.
//!
//! No margin is assumed to rise with length. A survey covers the whole range, and every gap in it
//! that could hide a passing step is halved until it is closed. The costly mesh is asked only about
//! the best candidate; where it is less favourable, the difference is taken off the cheap mesh's
//! margins and the search goes on.

use std::collections::{BTreeMap, BTreeSet};

/// One margin for each check; infinite where there is nothing to limit.
pub(crate) type Margins = Vec<f64>;

/// Steps from 0 to `last`: doubling up to `spacing` apart, and later a fifth longer each.
pub(crate) fn survey(last: usize, spacing: f64) -> BTreeSet<usize> {
    let next = |&step: &usize| Some(step + (step + 1).min(spacing as usize).max(step / 5).max(1));
    std::iter::successors(Some(0), next)
        .take_while(|&step| step < last)
        .chain([last])
        .collect()
}

/// What the search found.
#[derive(Debug, PartialEq)]
pub(crate) struct Found {
    pub is_enough: bool,
    /// The first step that passes, or else the one that comes closest. Both meshes have solved it.
    pub step: usize,
    /// The position of the check that governs.
    pub governing: usize,
}

/// The two meshes.
#[derive(Clone, Copy)]
pub(crate) enum Mesh {
    Cheap,
    /// Asked only about steps that the cheap one has solved.
    Costly,
}

pub(crate) struct Search {
    coarse: BTreeMap<usize, Margins>,
    fine: BTreeMap<usize, Margins>,
}

impl Search {
    /// Starts from the cheap mesh's margins at the steps of a [`survey`].
    pub fn new(coarse: BTreeMap<usize, Margins>) -> Self {
        Self {
            coarse,
            fine: BTreeMap::new(),
        }
    }

    pub fn run<E>(
        mut self,
        mut solve: impl FnMut(Mesh, usize) -> Result<Margins, E>,
    ) -> Result<Found, E> {
        loop {
            let tried: Vec<_> = self
                .coarse
                .keys()
                .map(|&step| (step, self.expected(step)))
                .collect();
            let first = tried
                .iter()
                .position(|(_, margins)| least(margins).1 >= 0.0);
            let mut gaps = 1..first.map_or(tried.len(), |first| first + 1);
            if let Some(gap) = gaps.find(|&gap| could_pass(&tried, gap)) {
                let middle = tried[gap - 1].0.midpoint(tried[gap].0);
                self.coarse.insert(middle, solve(Mesh::Cheap, middle)?);
                continue;
            }
            let closest = || {
                let by_margin =
                    |&a: &usize, &b: &usize| least(&tried[a].1).1.total_cmp(&least(&tried[b].1).1);
                (0..tried.len())
                    .rev()
                    .max_by(by_margin)
                    .expect("a survey has a step")
            };
            let index = first.unwrap_or_else(closest);
            let step = tried[index].0;
            if self.fine.contains_key(&step) {
                let deciding = if first.is_some() {
                    index.saturating_sub(1)
                } else {
                    index
                };
                return Ok(Found {
                    is_enough: first.is_some(),
                    step,
                    governing: least(&tried[deciding].1).0,
                });
            }
            self.fine.insert(step, solve(Mesh::Costly, step)?);
        }
    }

    /// The worse of the two meshes' margins. Where the costly mesh has not been asked, its shortfall
    /// is interpolated from where it has.
    fn expected(&self, step: usize) -> Margins {
        let coarse = &self.coarse[&step];
        if let Some(fine) = self.fine.get(&step) {
            return coarse.iter().zip(fine).map(|(a, b)| a.min(*b)).collect();
        }
        let (before, after) = (
            self.fine.range(..step).next_back(),
            self.fine.range(step..).next(),
        );
        let (Some(before), Some(after)) = (before.or(after), after.or(before)) else {
            return coarse.clone();
        };
        let share = if before.0 == after.0 {
            0.0
        } else {
            (step - before.0) as f64 / (after.0 - before.0) as f64
        };
        let margin = |(check, margin): (usize, &f64)| {
            let [a, b] = [before, after].map(|(step, fine)| {
                let shortfall = self.coarse[step][check] - fine[check];
                if shortfall.is_finite() {
                    shortfall.max(0.0)
                } else {
                    0.0
                }
            });
            margin - (a + share * (b - a))
        };
        coarse.iter().enumerate().map(margin).collect()
    }
}

/// The position and size of the least margin.
fn least(margins: &[f64]) -> (usize, f64) {
    margins
        .iter()
        .copied()
        .enumerate()
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .expect("there is a check")
}

/// Whether an untried step between `tried[gap - 1]` and `tried[gap]` could pass: each check must
/// pass at one end, or have a crest at one end that could rise to zero beside it.
fn could_pass(tried: &[(usize, Margins)], gap: usize) -> bool {
    let width = tried[gap].0 - tried[gap - 1].0;
    let could_reach = |check: usize, end: usize, across: usize, behind: Option<usize>| {
        let margin = |index: usize| tried[index].1[check];
        let crest = behind.filter(|&behind| {
            behind < tried.len() && margin(end) >= margin(behind).max(margin(across))
        });
        // A crest climbs into the gap no faster than it climbed to it.
        let climb = crest.map_or(0.0, |behind| {
            (margin(end) - margin(behind)) * width as f64
                / tried[end].0.abs_diff(tried[behind].0) as f64
        });
        margin(end) >= 0.0 || margin(end) + climb >= 0.0
    };
    width > 1
        && (0..tried[gap].1.len()).all(|check| {
            could_reach(check, gap - 1, gap, gap.checked_sub(2))
                || could_reach(check, gap, gap - 1, Some(gap + 1))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searches steps 0 to 360, and counts the costly mesh's solves.
    fn search(coarse: impl Fn(f64) -> Margins, fine: impl Fn(f64) -> Margins) -> (Found, usize) {
        let surveyed = survey(360, 6.0)
            .into_iter()
            .map(|step| (step, coarse(step as f64)));
        let mut asked = 0;
        let found = Search::new(surveyed.collect()).run::<()>(|mesh, step| match mesh {
            Mesh::Cheap => Ok(coarse(step as f64)),
            Mesh::Costly => {
                asked += 1;
                Ok(fine(step as f64))
            }
        });
        (found.unwrap(), asked)
    }

    fn enough(step: usize, governing: usize) -> Found {
        Found {
            is_enough: true,
            step,
            governing,
        }
    }

    #[test]
    fn every_threshold_is_found_with_one_costly_solve() {
        for threshold in 0..=360 {
            let margins = |step: f64| vec![step - threshold as f64];
            assert_eq!(search(margins, margins), (enough(threshold, 0), 1));
        }
    }

    #[test]
    fn a_window_one_step_wide_between_two_criteria_is_found() {
        for only in 1..360 {
            let margins = |step: f64| vec![only as f64 - step, step - only as f64];
            assert_eq!(search(margins, margins).0, enough(only, 1));
        }
    }

    #[test]
    fn a_criterion_that_passes_only_at_its_crest_is_found() {
        for crest in 3..300 {
            let margins = |step: f64| vec![1.0 - (step - crest as f64).powi(2)];
            assert_eq!(search(margins, margins).0, enough(crest - 1, 0));
        }
    }

    #[test]
    fn the_finer_mesh_lengthens_the_wall_but_never_shortens_it() {
        let coarse = |step: f64| vec![step - 100.0];
        let (found, asked) = search(coarse, |step| vec![1.2 * (step - 110.5)]);
        assert_eq!((found, asked), (enough(111, 0), 3));
        assert_eq!(
            search(coarse, |step| vec![step - 90.0]),
            (enough(100, 0), 1)
        );
    }

    #[test]
    fn when_nothing_passes_the_best_margin_is_reported() {
        let margins = |step: f64| vec![1.0, -1.0 / (1.0 + step)];
        let closest = Found {
            is_enough: false,
            step: 360,
            governing: 1,
        };
        assert_eq!(search(margins, margins), (closest, 1));
    }
}
