//! Physics-informed networks for the free surface in a rectangular dam.
//!
//! The head φ is harmonic under a surface that is not known beforehand, on which φ = y and no water
//! crosses. [`train`] finds both from those equations alone, by either [`Strategy`], and
//! [`PaperRecipe`] does so as the paper that proposed the two strategies did. [`ExactSolution`] is
//! there to score them: training never sees it.
//!
//! ```
//! use pinn2d::{ExactSolution, RectangularDam, Strategy};
//! use progress::Progress;
//!
//! // 20 m of water against a dam 30 m wide, with 5 m of tailwater.
//! let dam = RectangularDam::new(20.0, 30.0, 5.0)?;
//! let solution = pinn2d::train(&dam, Strategy::Implicit, 0, &Progress::NONE)?;
//!
//! let exact = ExactSolution::new(&dam);
//! assert!((solution.exit_height() - exact.exit_height()).abs() < 0.01);
//! assert!((solution.discharge() / exact.discharge() - 1.0).abs() < 3e-4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod condition;
mod contour;
mod dam;
mod exact;
mod fast;
mod model;
mod paper;
mod quadrature;
mod roots;
mod score;
mod solution;
mod strategy;

pub use check::{Limits, SelfCheck};
pub use dam::{DamError, RectangularDam};
pub use exact::ExactSolution;
pub use fast::train;
pub use paper::PaperRecipe;
pub use score::Score;
pub use solution::{FlowNode, Pinn, PinnError, TrainingLog};
pub use strategy::Strategy;

/// The task that either recipe reports, once for each step of its optimiser.
const TRAINING_STEPS: &str = "Training steps";

/// A position: x from the upstream face, y up from the base.
pub type Point = [f64; 2];
