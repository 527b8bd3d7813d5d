//! The finite element answer for the same dam, to set beside the network's.

use std::time::Instant;

use pinn2d::Score;
use scenarios::verify::{CaseError, RectangularFlow};

use super::run::Run;

/// Above this, the fine mesh would take many seconds.
const MOST_NODES_TO_REFINE: usize = 6000;

pub struct FiniteElements {
    pub flow: RectangularFlow,
    /// The surface's heights at the run's stations.
    pub heights: Vec<f64>,
    pub score: Score,
    /// Meshing included.
    pub seconds: f64,
}

impl FiniteElements {
    /// On the usual mesh and, to show what more time buys, on a fine one.
    pub fn beside(run: &Run) -> Result<Vec<Self>, CaseError> {
        let mut meshes = vec![Self::solve(run, 1.0)?];
        if meshes[0].flow.nodes() <= MOST_NODES_TO_REFINE {
            meshes.push(Self::solve(run, 2.0)?);
        }
        Ok(meshes)
    }

    fn solve(run: &Run, refine: f64) -> Result<Self, CaseError> {
        let dam = run.dam;
        let start = Instant::now();
        let flow =
            RectangularFlow::solve(dam.reservoir(), dam.width(), dam.tailwater(), 1.0, refine)?;
        let seconds = start.elapsed().as_secs_f64();
        let (heights, exact): (Vec<_>, Vec<_>) = run
            .surface
            .iter()
            .map(|station| (flow.surface(station.x), station.exact))
            .unzip();
        Ok(Self {
            score: Score::new(&heights, &exact),
            flow,
            heights,
            seconds,
        })
    }
}
