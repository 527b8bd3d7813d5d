//! Solves one dam for any number of wraparound lengths.

use fem3d::{Flow, MeshError, ProblemError, SolveError};

use super::mesh::DamSection;
use super::meshed::MeshedDam;
use super::{Dam, ProbeReading};
use crate::RefineError;

/// Why a dam was not solved.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DamError {
    /// The refinement is out of range.
    #[error(transparent)]
    Refine(#[from] RefineError),
    /// The mesh would be past the limit.
    #[error(
        "the mesh would have {tetrahedra} tetrahedra, past the limit of {}; use a smaller --refine or simpler zones",
        DamSolver::MOST_TETRAHEDRA
    )]
    TooLarge {
        /// About how many it would have.
        tetrahedra: usize,
    },
    /// The wraparound does not fit.
    #[error(
        "a wraparound {length} m long does not fit; it must be from 0 to less than the dam's length, {dam_length} m"
    )]
    Length {
        /// The length asked for.
        length: f64,
        /// The dam's.
        dam_length: f64,
    },
    /// The dam's shape could not be meshed.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A soil or water level is impossible.
    #[error(transparent)]
    Problem(#[from] ProblemError),
    /// The flow did not converge.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl DamError {
    /// Whether the request was wrong, rather than the solve a failure.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Mesh(_) | Self::Solve(_))
    }
}

/// The flow through a dam with one wraparound.
#[derive(Clone, Debug)]
pub struct DamFlow {
    /// The wraparound's length; 0 for none.
    pub length: f64,
    /// The whole field.
    pub flow: Flow,
    /// One for each of [`Dam::all_probes`].
    pub probes: Vec<ProbeReading>,
}

/// A dam's section mesh and baseline, from which to solve it with wraparounds.
#[derive(Clone, Debug)]
pub struct DamSolver {
    meshed: MeshedDam,
    baseline: DamFlow,
}

impl DamSolver {
    /// Meshes larger than this are refused. That is a `refine` of about 5.
    pub const MOST_TETRAHEDRA: usize = 25_000_000;

    /// Meshes a valid dam, with every element size divided by `refine`, and solves it with no
    /// wraparound.
    pub fn new(dam: &Dam, refine: f64) -> Result<Self, DamError> {
        let meshed = MeshedDam::new(dam, refine)?;
        let (flow, _) = meshed.solve(0.0)?;
        Ok(Self {
            baseline: read(dam, 0.0, flow, None),
            meshed,
        })
    }

    /// The size of the largest mesh for any of `lengths`, found without building or solving it.
    pub(crate) fn most_tetrahedra(dam: &Dam, refine: f64, lengths: &[f64]) -> usize {
        let section = DamSection::new(dam, refine);
        let sizes = lengths
            .iter()
            .map(|&length| section.tetrahedra(dam, length));
        sizes.max().unwrap_or(0)
    }

    /// The dam with no wraparound.
    pub fn baseline(&self) -> &DamFlow {
        &self.baseline
    }

    /// The dam with a wraparound of `length`, whatever its own. It starts from the solutions with
    /// the nearest lengths.
    pub fn solve(&mut self, length: f64) -> Result<DamFlow, DamError> {
        if self.meshed.section.layout(&self.meshed.dam, length)?.length == 0.0 {
            return Ok(self.baseline.clone());
        }
        let (flow, heads) = self.meshed.solve(length)?;
        self.meshed.guesses.remember(heads);
        Ok(read(&self.meshed.dam, length, flow, Some(&self.baseline)))
    }
}

pub(super) fn read(dam: &Dam, length: f64, flow: Flow, baseline: Option<&DamFlow>) -> DamFlow {
    let probes = dam.all_probes().into_iter().enumerate();
    let probes = probes.map(|(index, probe)| {
        probe.read(dam, &flow, baseline.map(|baseline| &baseline.probes[index]))
    });
    DamFlow {
        length,
        probes: probes.collect(),
        flow,
    }
}
