//! Solves one model in steady flow, for any number of wraparound lengths.

use scenarios::Model;

use crate::meshed::MeshedModel;
use crate::{AnalysisError, Options, Solution};

/// A model's section mesh and baseline, from which to solve it with wraparounds.
///
/// Boundaries are held as they are at time zero.
#[derive(Clone, Debug)]
pub struct Solver {
    meshed: MeshedModel,
    baseline: Solution,
}

impl Solver {
    /// Meshes the model, and solves it with no wraparound.
    pub fn new(model: &Model, options: &Options) -> Result<Self, AnalysisError> {
        let meshed = MeshedModel::new(&model.steady(), options)?;
        let baseline = Solution::unwalled(&meshed.poser.model, meshed.solve(0.0)?);
        Ok(Self { meshed, baseline })
    }

    /// The model with no wraparound.
    pub fn baseline(&self) -> &Solution {
        &self.baseline
    }

    /// The model with a wraparound of `length`, whatever its own. It starts from the solutions
    /// with the nearest lengths.
    pub fn solve(&mut self, length: f64) -> Result<Solution, AnalysisError> {
        if self.meshed.poser.planes(length)?.length == 0.0 {
            return Ok(self.baseline.clone());
        }
        let flow = self.meshed.solve_and_remember(length)?;
        Ok(self.baseline.with_wall(length, flow))
    }
}
