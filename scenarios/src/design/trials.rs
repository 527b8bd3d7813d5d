//! Solving every load case at one length after another, on one mesh.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::search::Margins;
use super::{Criterion, DesignError, Evidence, LoadCase, STEP, WALL_PROBES};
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
    fn new(case: &LoadCase, flow: DamFlow, gauge: f64) -> Self {
        let contact = Contact::read(&case.dam, flow.length, &flow.flow, gauge);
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
pub(super) struct Trials<'a>(Vec<CaseTrials<'a>>);

struct CaseTrials<'a> {
    case: &'a LoadCase,
    gauge: f64,
    solver: DamSolver,
    solved: BTreeMap<usize, Solved>,
}

impl<'a> Trials<'a> {
    /// Solves each case without a wraparound.
    pub fn new(cases: &[&'a LoadCase], refine: f64, gauge: f64) -> Result<Self, DesignError> {
        let start = |&case: &&'a LoadCase| {
            let solver =
                DamSolver::new(&case.dam, refine).map_err(|cause| failure(case, 0.0, cause))?;
            let solved = BTreeMap::from([(0, Solved::new(case, solver.baseline().clone(), gauge))]);
            Ok(CaseTrials {
                case,
                gauge,
                solver,
                solved,
            })
        };
        let started: Vec<_> = cases.par_iter().map(start).collect();
        started.into_iter().collect::<Result<_, _>>().map(Self)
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

    pub fn solves(&self) -> usize {
        self.0.iter().map(|case| case.solved.len()).sum()
    }

    /// What both meshes found, for an answer `step` steps long.
    pub fn evidence(coarse: Self, fine: Self, step: usize) -> Vec<Evidence> {
        let summaries = |trials: &CaseTrials| {
            trials
                .solved
                .values()
                .map(|solved| solved.summary)
                .collect()
        };
        let evidence = |(coarse, fine): (&CaseTrials, &CaseTrials)| Evidence {
            case: fine.case.clone(),
            searched: summaries(coarse),
            confirmed: summaries(fine),
            without: fine.solved[&0].clone(),
            with: fine.solved[&step].clone(),
        };
        coarse.0.iter().zip(&fine.0).map(evidence).collect()
    }
}

impl CaseTrials<'_> {
    fn margins(&mut self, step: usize) -> Result<Margins, DesignError> {
        let case = self.case;
        if !self.solved.contains_key(&step) {
            let length = step as f64 * STEP;
            let flow = self
                .solver
                .solve(length)
                .map_err(|cause| failure(case, length, cause))?;
            self.solved
                .insert(step, Solved::new(case, flow, self.gauge));
        }
        let summary = &self.solved[&step].summary;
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
