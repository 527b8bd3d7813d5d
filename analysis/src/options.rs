//! How a model is solved, as against what it is.

use progress::Progress;

use crate::accuracy::Accuracy;

pub(crate) const LEAST_REFINE: f64 = 0.25;
pub(crate) const MOST_REFINE: f64 = 16.0;

/// What every analysis takes.
#[derive(Clone, Debug)]
pub struct Options {
    /// Divides every element size.
    pub refine: f64,
    /// What [`solve`](crate::solve) is to say of its error.
    pub accuracy: Accuracy,
    /// Watches the work, and may cancel it.
    pub progress: Progress,
}

impl Default for Options {
    fn default() -> Self {
        Self::refined(1.0)
    }
}

impl Options {
    /// Every element size divided by `refine`, with nobody watching.
    pub fn refined(refine: f64) -> Self {
        Self {
            refine,
            accuracy: Accuracy::Usual,
            progress: Progress::NONE,
        }
    }

    /// The same, with no estimate of the error.
    pub fn unstated(refine: f64) -> Self {
        Self {
            accuracy: Accuracy::Unstated,
            ..Self::refined(refine)
        }
    }

    /// The same, with elements smaller again by `factor`.
    pub(crate) fn finer(&self, factor: f64) -> Self {
        Self {
            refine: self.refine * factor,
            ..self.clone()
        }
    }
}

/// A refinement outside its range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("`refine` is {0} but must be from 0.25 to 16; it divides every element size")]
pub struct RefineError(pub f64);

/// Refuses a refinement that is not from 0.25 to 16.
pub fn check_refine(refine: f64) -> Result<(), RefineError> {
    (LEAST_REFINE..=MOST_REFINE)
        .contains(&refine)
        .then_some(())
        .ok_or(RefineError(refine))
}
