//! One training run, scored against the exact solution.

use pinn2d::{ExactSolution, Pinn, RectangularDam, Score, SelfCheck, Strategy};
use serde::Serialize;

use super::job::Job;

/// How a network was trained.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PinnRecipe {
    /// A small network and Levenberg-Marquardt.
    Default,
    /// The paper's networks and Adam.
    Paper,
}

/// One trained network, scored against the exact solution.
#[derive(Debug, Serialize)]
pub struct PinnRun {
    /// The dam that it solves.
    pub dam: RectangularDam,
    /// How it found the surface.
    pub strategy: Strategy,
    /// How it was trained.
    pub recipe: PinnRecipe,
    /// Of its first weights and its sampled points.
    pub seed: u64,
    /// Whether it passed its own check. **If not, none of its figures is to be used.**
    pub converged: bool,
    /// Where its surface meets the downstream face.
    pub exit_height: f64,
    /// Where the exact one does.
    pub exact_exit_height: f64,
    /// Its discharge per unit of conductivity.
    pub discharge: f64,
    /// The exact one.
    pub exact_discharge: f64,
    /// Its surface against the exact one.
    #[serde(flatten)]
    pub score: Score,
    /// Its surface against Dupuit's parabola.
    pub from_dupuit: Score,
    /// How well it meets the equations.
    #[serde(flatten)]
    pub check: SelfCheck,
    /// The steps of the optimiser.
    pub iterations: usize,
    /// Why the optimiser stopped.
    pub stop: String,
    /// The time that training took.
    pub seconds: f64,
    /// At evenly spaced points.
    pub surface: Vec<Station>,
    /// The network itself.
    #[serde(skip)]
    pub solution: Pinn,
}

/// The free surface's height at one place.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Station {
    /// From the upstream face.
    pub x: f64,
    /// By the network.
    pub y: f64,
    /// By the exact solution.
    pub exact: f64,
    /// By Dupuit's parabola.
    pub dupuit: f64,
}

impl PinnRun {
    pub(super) fn new(job: &Job, solution: Pinn, seconds: f64) -> Self {
        let Job {
            dam,
            strategy,
            seed,
            ..
        } = *job;
        let recipe = match job.paper {
            Some(_) => PinnRecipe::Paper,
            None => PinnRecipe::Default,
        };
        let (exact, xs) = (ExactSolution::new(&dam), dam.stations());
        let heights = solution.surface(&xs);
        let surface: Vec<_> = (xs.into_iter().zip(&heights))
            .map(|(x, &y)| Station {
                x,
                y,
                exact: exact.surface(x),
                dupuit: exact.dupuit_surface(x),
            })
            .collect();
        let against = |reference: fn(&Station) -> f64| {
            Score::new(&heights, &surface.iter().map(reference).collect::<Vec<_>>())
        };
        Self {
            dam,
            strategy,
            recipe,
            seed,
            converged: solution.check().is_converged(),
            exit_height: solution.exit_height(),
            exact_exit_height: exact.exit_height(),
            discharge: solution.discharge(),
            exact_discharge: exact.discharge(),
            score: against(|station| station.exact),
            from_dupuit: against(|station| station.dupuit),
            check: solution.check(),
            iterations: solution.training().losses.len(),
            stop: solution.training().stop.to_string(),
            seconds,
            surface,
            solution,
        }
    }

    /// The share by which its discharge is above the exact one.
    pub fn discharge_error(&self) -> f64 {
        self.discharge / self.exact_discharge - 1.0
    }

    /// Any other method's `heights` at the stations, against the exact surface.
    pub fn score_of(&self, heights: &[f64]) -> Score {
        let exact = self.surface.iter().map(|station| station.exact);
        Score::new(heights, &Vec::from_iter(exact))
    }
}
