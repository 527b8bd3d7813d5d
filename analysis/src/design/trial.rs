//! What is kept of one solve.

use scenarios::Criterion;

use crate::Solution;
use crate::checks::{Measure, Safety};
use crate::contact::{Measures, OtherConcrete};

/// The figures of one load case with one wraparound.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// The wraparound's length.
    pub length: f64,
    /// Each of [`Criterion::ALL`].
    pub measures: [Measure; Criterion::ALL.len()],
    /// Heave, and the checks that the model asks for.
    pub safety: Safety,
    /// The contact's figures.
    pub contact: Measures,
    /// Those of the concrete that is not joined to the spillway wall.
    pub other_concrete: Vec<OtherConcrete>,
    /// Total inflow, m³/s.
    pub discharge: f64,
    /// Each boundary's name and net inflow.
    pub boundaries: Vec<(String, f64)>,
    /// The relative difference between inflow and outflow.
    pub mass_balance: f64,
    /// The size of the mesh.
    pub nodes: usize,
}

impl Trial {
    /// The figures of a solution.
    pub fn of(solution: &Solution) -> Self {
        let (flow, contact) = (&solution.flow, solution.contact());
        Self {
            length: solution.length,
            measures: Criterion::ALL.map(|criterion| solution.measure(criterion)),
            safety: solution.safety().clone(),
            contact: contact.map(|own| own.measures).unwrap_or_default(),
            other_concrete: contact.map_or(Vec::new(), |own| own.others.clone()),
            discharge: flow.discharge(),
            boundaries: solution.boundary_inflows(),
            mass_balance: flow.mass_balance(),
            nodes: flow.mesh().nodes().len(),
        }
    }

    /// The value of `criterion`, if it can be read.
    pub fn value(&self, criterion: Criterion) -> Option<f64> {
        self.measures[criterion as usize].value()
    }
}

impl OtherConcrete {
    /// The value of `criterion`, if it can be read.
    pub fn value(&self, criterion: Criterion) -> Option<f64> {
        match criterion {
            Criterion::ContactGradient => self.contact_gradient,
            Criterion::TipGradient => self.tip_gradient,
            Criterion::ExitGradient => self.exit_gradient,
            Criterion::CreepRatio => self.creep_ratio,
            _ => None,
        }
    }
}
