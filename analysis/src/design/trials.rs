//! Solving every load case at one length after another, on one mesh.

use std::collections::BTreeMap;

use rayon::prelude::*;
use scenarios::LoadCase;

use super::search::Margins;
use super::{Check, DesignError, Evidence, STEP, Trial};
use crate::meshed::MeshedModel;
use crate::{AnalysisError, Options, Reading, Solution};

/// This many cases keep their meshes and guesses between lengths, and no more are solved at once.
/// Memory then does not grow with the number of cases.
const MOST_KEPT: usize = 4;

/// The load cases on one mesh.
pub(super) struct Trials<'a> {
    cases: Vec<CaseTrials<'a>>,
    options: Options,
}

#[derive(Clone)]
struct CaseTrials<'a> {
    case: &'a LoadCase,
    meshed: Option<MeshedModel>,
    /// The probes with no wraparound.
    baseline: Vec<Reading>,
    trials: BTreeMap<usize, Trial>,
}

impl<'a> Trials<'a> {
    pub fn new(cases: &[&'a LoadCase], options: Options) -> Self {
        let cases = cases.iter().map(|&case| CaseTrials {
            case,
            meshed: None,
            baseline: Vec::new(),
            trials: BTreeMap::new(),
        });
        let cases = cases.collect();
        Self { cases, options }
    }

    /// The margins at each of `steps`. Each length starts from those before it, so the shorter and
    /// the longer half are solved in order, side by side.
    pub fn survey(&mut self, steps: &[usize]) -> Result<BTreeMap<usize, Margins>, DesignError> {
        let (shorter, longer) = steps.split_at(steps.len() / 2);
        self.for_each_case(|case, options| {
            case.solve_all(&[], options)?;
            let mut twin = case.clone();
            let outcomes = rayon::join(
                || twin.solve_all(shorter, options),
                || case.solve_all(longer, options),
            );
            case.trials.extend(twin.trials);
            outcomes.0.and(outcomes.1)
        })?;
        let margins = steps
            .iter()
            .map(|&step| Ok((step, self.known_margins(step)?)));
        margins.collect()
    }

    /// The margin of each limit of each case, with a wraparound `step` steps long.
    pub fn margins(&mut self, step: usize) -> Result<Margins, DesignError> {
        self.for_each_case(|case, options| case.solve_all(&[step], options))?;
        self.known_margins(step)
    }

    fn for_each_case(
        &mut self,
        work: impl Fn(&mut CaseTrials, &Options) -> Result<(), DesignError> + Sync,
    ) -> Result<(), DesignError> {
        let (options, at_once) = (&self.options, rayon::current_num_threads().min(MOST_KEPT));
        let mut cases = Vec::from_iter(self.cases.iter_mut().enumerate());
        for batch in cases.chunks_mut(at_once) {
            let outcomes = batch.par_iter_mut().map(|(index, case)| {
                let outcome = work(case, options);
                case.meshed.take_if(|_| *index >= MOST_KEPT);
                outcome
            });
            Vec::from_par_iter(outcomes)
                .into_iter()
                .collect::<Result<(), _>>()?;
        }
        Ok(())
    }

    fn known_margins(&self, step: usize) -> Result<Margins, DesignError> {
        self.cases
            .iter()
            .flat_map(|case| case.margins(step))
            .collect()
    }

    /// Each limit of each case at a step that this mesh and `coarse` have solved.
    pub fn checks(&self, coarse: &Self, step: usize) -> Vec<Check> {
        let (refine, cases) = (coarse.options.refine, coarse.cases.iter().zip(&self.cases));
        let checks = cases.enumerate().flat_map(|(index, (coarse, fine))| {
            let meshes = [coarse, fine].map(|case| &case.trials[&step]);
            (fine.case.limits.iter()).map(move |&limit| Check::new(index, limit, meshes, refine))
        });
        checks.collect()
    }

    pub fn solves(&self) -> usize {
        self.cases.iter().map(|case| case.trials.len()).sum()
    }

    /// One case's whole flow, which is solved again since none is kept.
    pub fn solution(&mut self, case: usize, step: usize) -> Result<Solution, DesignError> {
        let (own, length) = (&mut self.cases[case], step as f64 * STEP);
        let (case, meshed) = (own.case, own.meshed(&self.options)?);
        Solution::solved(&case.model, length, |length| {
            let flow = meshed.solve(length);
            flow.map_err(|cause| failure(case, length, cause))
        })
    }

    /// What both meshes found, for an answer `step` steps long.
    pub fn evidence(coarse: Self, fine: Self, step: usize) -> Vec<Evidence> {
        let evidence = |(coarse, fine): (CaseTrials, CaseTrials)| Evidence {
            case: fine.case.clone(),
            searched: coarse.trials.into_values().collect(),
            confirmed: fine.trials.into_values().collect(),
            length: step as f64 * STEP,
        };
        coarse
            .cases
            .into_iter()
            .zip(fine.cases)
            .map(evidence)
            .collect()
    }
}

impl CaseTrials<'_> {
    fn meshed(&mut self, options: &Options) -> Result<&mut MeshedModel, DesignError> {
        let meshed = match self.meshed.take() {
            Some(kept) => kept,
            None => MeshedModel::new(&self.case.model, options)
                .map_err(|cause| failure(self.case, 0.0, cause))?,
        };
        Ok(self.meshed.insert(meshed))
    }

    /// Solves those of `steps` that it has not, after the baseline that they are compared with.
    fn solve_all(&mut self, steps: &[usize], options: &Options) -> Result<(), DesignError> {
        for &step in [&0].into_iter().chain(steps) {
            if self.trials.contains_key(&step) {
                continue;
            }
            let (case, length) = (self.case, step as f64 * STEP);
            let told = options
                .progress
                .report(super::LENGTHS, self.trials.len(), None);
            told.map_err(|cause| failure(case, length, cause.into()))?;
            let flow = self.meshed(options)?.solve_and_remember(length);
            let flow = flow.map_err(|cause| failure(case, length, cause))?;
            let mut solution = Solution::read(&case.model, length, flow);
            if step == 0 {
                self.baseline.clone_from(&solution.probes);
            }
            solution.compare(&self.baseline);
            self.trials.insert(step, Trial::of(&solution));
        }
        Ok(())
    }

    fn margins(&self, step: usize) -> impl Iterator<Item = Result<f64, DesignError>> {
        let (case, trial) = (self.case, &self.trials[&step]);
        case.limits.iter().map(move |&limit| {
            let margin = trial.measures[limit.criterion as usize].margin(limit);
            margin.ok_or_else(|| DesignError::Unreadable {
                case: case.name.clone(),
                criterion: limit.criterion,
                reason: trial.safety.why_unreadable(limit.criterion),
            })
        })
    }
}

fn failure(case: &LoadCase, length: f64, cause: AnalysisError) -> DesignError {
    DesignError::Solve {
        case: case.name.clone(),
        length,
        cause,
    }
}
