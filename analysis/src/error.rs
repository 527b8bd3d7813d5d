//! Why a model was not solved.

use fem3d::{MeshError, SolveError};
use progress::Cancelled;
use scenarios::input::InputError;

use crate::{MOST_TETRAHEDRA, RefineError};

/// Why a model was not solved.
#[derive(Debug, thiserror::Error)]
pub enum AnalysisError {
    /// The refinement is out of range.
    #[error(transparent)]
    Refine(#[from] RefineError),
    /// The mesh would be past the limit.
    #[error(
        "the mesh would have {tetrahedra} tetrahedra, past the limit of {MOST_TETRAHEDRA}; use a smaller `refine` or simpler zones"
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
    /// The model has a fault that shows only once it is meshed.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The model's shape could not be meshed.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// The flow did not converge.
    #[error(transparent)]
    Solve(SolveError),
    /// The watcher stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl AnalysisError {
    /// Whether the request was wrong, rather than the solve a failure.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Mesh(_) | Self::Solve(_) | Self::Cancelled(_))
    }
}

impl From<SolveError> for AnalysisError {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Cancelled => Cancelled.into(),
            error => Self::Solve(error),
        }
    }
}
