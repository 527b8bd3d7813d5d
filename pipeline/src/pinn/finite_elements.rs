//! The finite element answer for the same dam, to set beside the network's.

use std::time::Instant;

use analysis::verify::{CaseError, RectangularFlow};
use pinn2d::Score;
use progress::{Cancelled, Progress};

use super::PinnRun;

/// Above this, the fine mesh would take many seconds.
const MOST_NODES_TO_REFINE: usize = 6000;

/// A run's dam, solved on one mesh.
#[derive(Debug)]
pub struct FiniteElements {
    /// The nodes of the section.
    pub nodes: usize,
    /// Where the surface meets the downstream face.
    pub exit_height: f64,
    /// Per unit of conductivity.
    pub discharge: f64,
    /// The surface's heights at the run's stations.
    pub heights: Vec<f64>,
    /// Those against the exact surface.
    pub score: Score,
    /// Meshing included.
    pub seconds: f64,
}

/// Why finite elements gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum FiniteElementsError {
    /// The dam could not be meshed or solved.
    #[error(transparent)]
    Unsolved(#[from] CaseError),
    /// The watcher stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl FiniteElements {
    /// On the usual mesh and, to show what more time buys, on a fine one.
    pub fn beside(run: &PinnRun, progress: &Progress) -> Result<Vec<Self>, FiniteElementsError> {
        let mut meshes = Vec::<Self>::new();
        for refine in [1.0, 2.0] {
            if meshes.iter().all(|mesh| mesh.nodes <= MOST_NODES_TO_REFINE) {
                progress.report("Meshes", meshes.len(), None)?;
                meshes.push(Self::solve(run, refine)?);
            }
        }
        Ok(meshes)
    }

    fn solve(run: &PinnRun, refine: f64) -> Result<Self, CaseError> {
        let dam = run.dam;
        let start = Instant::now();
        let flow =
            RectangularFlow::solve(dam.reservoir(), dam.width(), dam.tailwater(), 1.0, refine)?;
        let seconds = start.elapsed().as_secs_f64();
        let heights = Vec::from_iter(run.surface.iter().map(|station| flow.surface(station.x)));
        Ok(Self {
            nodes: flow.nodes(),
            exit_height: flow.exit_height(),
            discharge: flow.discharge(),
            score: run.score_of(&heights),
            heights,
            seconds,
        })
    }
}
