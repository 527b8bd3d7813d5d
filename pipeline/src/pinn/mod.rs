//! Physics-informed networks for a rectangular dam, scored against the exact solution and set
//! beside finite elements.
//!
//! ```
//! use pinn2d::RectangularDam;
//! use pipeline::pinn::{FiniteElements, PinnOptions};
//! use progress::Progress;
//!
//! // 20 m of water against a dam 30 m wide, with 5 m of tailwater.
//! let options = PinnOptions {
//!     dam: Some(RectangularDam::new(20.0, 30.0, 5.0)?),
//!     ..PinnOptions::default()
//! };
//! let run = options.train(&Progress::NONE)?.remove(0);
//! assert!(run.converged);
//! assert!(run.score.relative_l2 < 1e-3 && run.discharge_error().abs() < 3e-4);
//!
//! for mesh in FiniteElements::beside(&run, &Progress::NONE)? {
//!     println!("{} nodes: {:.1e}", mesh.nodes, mesh.score.relative_l2);
//!     assert!((mesh.discharge / run.discharge - 1.0).abs() < 0.02);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod finite_elements;
mod job;
mod run;
mod sensitivity;

use pinn2d::{PaperRecipe, RectangularDam, Strategy};
use progress::{Cancelled, Progress};

pub use finite_elements::{FiniteElements, FiniteElementsError};
pub use run::{PinnRecipe, PinnRun, Station};
pub use sensitivity::{Sensitivity, SensitivityRun};

use job::Job;

/// Which networks to train.
#[derive(Clone, Debug, Default)]
pub struct PinnOptions {
    /// One dam, in place of the paper's three cases.
    pub dam: Option<RectangularDam>,
    /// By default the three cases get both. One dam gets the implicit strategy, unless the paper's
    /// settings name a density or a threshold.
    pub strategy: Option<Strategy>,
    /// Of the first weights and of the sampled points.
    pub seed: u64,
    /// The paper's recipe, in place of the default one: minutes, and far less accurate.
    pub paper: Option<PaperSettings>,
}

/// Departures from the paper's own settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct PaperSettings {
    /// Steps of Adam, with the rate's schedule scaled to match.
    pub steps: Option<usize>,
    /// The explicit strategy's candidates, as in [`PaperRecipe::density`].
    pub density: Option<usize>,
    /// The largest |head - y|/H at which a candidate is on the surface.
    pub epsilon: Option<f64>,
}

/// Why there are no runs. A run that does not converge is no error: it says so itself.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PinnRunError {
    /// The steps or the density.
    #[error("the number of {0} is 0 but must be at least 1")]
    Zero(&'static str),
    /// The threshold is out of range.
    #[error("epsilon is {0} but must be above 0 and below 1, such as 1e-5")]
    Threshold(f64),
    /// The watcher stopped the training.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl PinnRunError {
    /// Whether the options are at fault.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Cancelled(_))
    }
}

impl PinnOptions {
    /// The dam and the strategy of each run, in order.
    pub fn plan(&self) -> Vec<(RectangularDam, Strategy)> {
        let Some(dam) = self.dam else {
            let is_wanted =
                |strategy: &Strategy| self.strategy.is_none_or(|only| only == *strategy);
            let strategies = Strategy::ALL.into_iter().filter(is_wanted);
            let runs = |dam| strategies.clone().map(move |strategy| (dam, strategy));
            return RectangularDam::CASES.into_iter().flat_map(runs).collect();
        };
        let usual = match self.paper {
            Some(paper) if paper.density.is_some() || paper.epsilon.is_some() => Strategy::Explicit,
            _ => Strategy::Implicit,
        };
        vec![(dam, self.strategy.unwrap_or(usual))]
    }

    /// Trains and scores each run of the [`plan`](Self::plan).
    pub fn train(&self, progress: &Progress) -> Result<Vec<PinnRun>, PinnRunError> {
        let job = |(dam, strategy)| {
            Ok(Job {
                dam,
                strategy,
                seed: self.seed,
                paper: self.paper.map(|paper| paper.recipe(&dam)).transpose()?,
            })
        };
        let jobs: Result<Vec<_>, PinnRunError> = self.plan().into_iter().map(job).collect();
        Ok(job::train_all(&jobs?, progress)?)
    }
}

impl PaperSettings {
    fn recipe(&self, dam: &RectangularDam) -> Result<PaperRecipe, PinnRunError> {
        let mut recipe = PaperRecipe::for_dam(dam);
        recipe.density = self.density.unwrap_or(recipe.density);
        recipe.epsilon = self.epsilon.unwrap_or(recipe.epsilon);
        match (
            self.steps.unwrap_or(recipe.steps),
            recipe.density,
            recipe.epsilon,
        ) {
            (0, ..) => Err(PinnRunError::Zero("steps")),
            (_, 0, _) => Err(PinnRunError::Zero("candidates")),
            (steps, _, epsilon) if epsilon > 0.0 && epsilon < 1.0 => Ok(recipe.with_steps(steps)),
            (.., epsilon) => Err(PinnRunError::Threshold(epsilon)),
        }
    }
}
