//! Solving every load case at one length after another, on one mesh.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::search::Margins;
use super::{Check, Criterion, DesignError, Evidence, LoadCase, STEP, WALL_PROBES};
use crate::contact::{Contact, Measures};
use crate::dam::{DamError, DamFlow, DamSolver};

/// The figures of one solve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The wraparound's length.
    pub length: f64,
    /// The least gradient reduction among the wet probes of section s1.
    pub gradient_reduction: Option<f64>,
    /// The contact's figures.
    pub contact: Measures,
    /// Total inflow, m³/s.
    pub discharge: f64,
    /// The relative difference between inflow and outflow.
    pub mass_balance: f64,
    /// The size of the mesh.
    pub nodes: usize,
}

/// One solve in full.
#[derive(Clone, Debug)]
pub struct Solved {
    /// The flow and its probes.
    pub flow: DamFlow,
    /// The flow along the contact.
    pub contact: Contact,
    /// Its figures.
    pub summary: Summary,
}

impl Summary {
    /// The value of `criterion`, if it can be read.
    pub fn value(&self, criterion: Criterion) -> Option<f64> {
        match criterion {
            Criterion::GradientReduction => self.gradient_reduction,
            Criterion::ContactGradient => self.contact.contact_gradient,
            Criterion::TipGradient => self.contact.tip_gradient,
            Criterion::ExitGradient => self.contact.exit_gradient,
            Criterion::CreepRatio => self.contact.creep_ratio,
        }
    }
}

impl Solved {
    pub(super) fn new(case: &LoadCase, flow: DamFlow) -> Self {
        let contact = Contact::read(&case.dam, flow.length, &flow.flow);
        let reductions = flow.probes[..WALL_PROBES]
            .iter()
            .filter_map(|probe| probe.reduction.ok());
        let summary = Summary {
            length: flow.length,
            gradient_reduction: reductions.min_by(f64::total_cmp),
            contact: contact.measures,
            discharge: flow.flow.discharge(),
            mass_balance: flow.flow.mass_balance(),
            nodes: flow.flow.mesh().nodes().len(),
        };
        Self {
            flow,
            contact,
            summary,
        }
    }
}

/// The load cases on one mesh.
#[derive(Clone)]
pub(super) struct Trials<'a>(Vec<CaseTrials<'a>>);

#[derive(Clone)]
struct CaseTrials<'a> {
    case: &'a LoadCase,
    solver: DamSolver,
    summaries: BTreeMap<usize, Summary>,
    /// Whole flows take much memory, so only the mesh that is reported keeps any: that without
    /// a wraparound, the latest, and its neighbours.
    flows: Option<BTreeMap<usize, Solved>>,
}

impl<'a> Trials<'a> {
    /// Meshes each case.
    pub fn new(cases: &[&'a LoadCase], refine: f64) -> Result<Self, DesignError> {
        let start = |&case: &&'a LoadCase| {
            let solver =
                DamSolver::new(&case.dam, refine).map_err(|cause| failure(case, 0.0, cause))?;
            Ok(CaseTrials {
                case,
                solver,
                summaries: BTreeMap::new(),
                flows: None,
            })
        };
        let started: Vec<_> = cases.par_iter().map(start).collect();
        started.into_iter().collect::<Result<_, _>>().map(Self)
    }

    /// Keeps flows from now on, and first that without a wraparound.
    pub fn keeping_flows(mut self) -> Result<Self, DesignError> {
        for case in &mut self.0 {
            case.flows = Some(BTreeMap::new());
            case.summary(0)?;
        }
        Ok(self)
    }

    /// The margins at each of `steps`. Each length starts from those before it, so the shorter and
    /// the longer half are solved in order, side by side.
    pub fn survey(&mut self, steps: &[usize]) -> Result<BTreeMap<usize, Margins>, DesignError> {
        let in_order = |trials: &mut Self, steps: &[usize]| {
            let mut margins = steps.iter().map(|&step| trials.margins(step));
            margins.try_for_each(|margins| margins.map(drop))
        };
        let ((shorter, longer), mut twin) = (steps.split_at(steps.len() / 2), self.clone());
        let outcomes = rayon::join(|| in_order(&mut twin, shorter), || in_order(self, longer));
        outcomes.0.and(outcomes.1)?;
        for (case, twin) in self.0.iter_mut().zip(twin.0) {
            case.summaries.extend(twin.summaries);
        }
        let margins = steps.iter().map(|&step| Ok((step, self.margins(step)?)));
        margins.collect()
    }

    /// The margin of each limit of each case, with a wraparound `step` steps long.
    pub fn margins(&mut self, step: usize) -> Result<Margins, DesignError> {
        let margins: Vec<_> = self
            .0
            .par_iter_mut()
            .map(|case| case.margins(step))
            .collect();
        Ok(margins.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Each limit of each case at a step that this mesh and `coarse`, that of `refine`, have solved.
    pub fn checks(&self, coarse: &Self, refine: f64, step: usize) -> Vec<Check> {
        let cases = coarse.0.iter().zip(&self.0).enumerate();
        let checks = cases.flat_map(|(index, (coarse, fine))| {
            let meshes = [coarse, fine].map(|trials| &trials.summaries[&step]);
            (fine.case.limits.iter()).map(move |&limit| Check::new(index, limit, meshes, refine))
        });
        checks.collect()
    }

    pub fn solves(&self) -> usize {
        self.0.iter().map(|case| case.summaries.len()).sum()
    }

    /// What both meshes found, for an answer `step` steps long. `fine` has kept its flows.
    pub fn evidence(coarse: Self, fine: Self, step: usize) -> Result<Vec<Evidence>, DesignError> {
        let evidence = |(coarse, mut fine): (CaseTrials, CaseTrials)| {
            Ok(Evidence {
                without: fine.solved(0)?,
                with: fine.solved(step)?,
                case: fine.case.clone(),
                searched: coarse.summaries.into_values().collect(),
                confirmed: fine.summaries.into_values().collect(),
            })
        };
        coarse.0.into_iter().zip(fine.0).map(evidence).collect()
    }
}

impl CaseTrials<'_> {
    fn solved(&mut self, step: usize) -> Result<Solved, DesignError> {
        if let Some(kept) = self.flows.as_ref().and_then(|flows| flows.get(&step)) {
            return Ok(kept.clone());
        }
        let (case, length) = (self.case, step as f64 * STEP);
        let flow = self.solver.solve(length);
        let flow = flow.map_err(|cause| failure(case, length, cause))?;
        Ok(Solved::new(case, flow))
    }

    fn summary(&mut self, step: usize) -> Result<Summary, DesignError> {
        if let Some(&known) = self.summaries.get(&step) {
            return Ok(known);
        }
        if let Some(flows) = &mut self.flows {
            flows.retain(|&kept, _| kept == 0 || kept.abs_diff(step) == 1);
        }
        let solved = self.solved(step)?;
        let summary = solved.summary;
        self.summaries.insert(step, summary);
        if let Some(flows) = &mut self.flows {
            flows.insert(step, solved);
        }
        Ok(summary)
    }

    fn margins(&mut self, step: usize) -> Result<Margins, DesignError> {
        let (case, summary) = (self.case, self.summary(step)?);
        let is_still = case.dam.reservoir_level == case.dam.tailwater_level;
        let margins = case
            .limits
            .iter()
            .map(|limit| match summary.value(limit.criterion) {
                Some(value) => Ok(limit.margin(value)),
                None if is_still || (step == 0 && limit.criterion == Criterion::TipGradient) => {
                    Ok(f64::INFINITY)
                }
                None => Err(DesignError::Unreadable {
                    case: case.name.clone(),
                    criterion: limit.criterion,
                }),
            });
        margins.collect()
    }
}

fn failure(case: &LoadCase, length: f64, cause: DamError) -> DesignError {
    DesignError::Solve {
        case: case.name.clone(),
        length,
        cause,
    }
}
