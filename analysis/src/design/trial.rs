//! What is kept of one solve.

use scenarios::Criterion;

use crate::Solution;
use crate::contact::{Measures, OtherConcrete};

/// The figures of one load case with one wraparound.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// The wraparound's length.
    pub length: f64,
    /// The least gradient reduction among the wet probes on the spillway wall.
    pub gradient_reduction: Option<f64>,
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
            gradient_reduction: solution.gradient_reduction(),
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
        match criterion {
            Criterion::GradientReduction => self.gradient_reduction,
            Criterion::ContactGradient => self.contact.contact_gradient,
            Criterion::TipGradient => self.contact.tip_gradient,
            Criterion::ExitGradient => self.contact.exit_gradient,
            Criterion::CreepRatio => self.contact.creep_ratio,
        }
    }
}

impl OtherConcrete {
    /// The value of `criterion`, if it can be read.
    pub fn value(&self, criterion: Criterion) -> Option<f64> {
        match criterion {
            Criterion::GradientReduction => None,
            Criterion::ContactGradient => self.contact_gradient,
            Criterion::TipGradient => self.tip_gradient,
            Criterion::ExitGradient => self.exit_gradient,
            Criterion::CreepRatio => self.creep_ratio,
        }
    }
}
