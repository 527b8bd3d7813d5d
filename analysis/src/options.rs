//! How a model is solved, as against what it is.

use progress::Progress;

/// What every analysis takes.
#[derive(Clone, Debug)]
pub struct Options {
    /// Divides every element size.
    pub refine: f64,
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
        let progress = Progress::NONE;
        Self { refine, progress }
    }

    /// The same, with elements smaller again by `factor`.
    pub(crate) fn finer(&self, factor: f64) -> Self {
        let (refine, progress) = (self.refine * factor, self.progress.clone());
        Self { refine, progress }
    }
}

/// A refinement outside its range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("`refine` is {0} but must be from 0.25 to 16; it divides every element size")]
pub struct RefineError(pub f64);

/// Refuses a refinement that is not from 0.25 to 16.
pub fn check_refine(refine: f64) -> Result<(), RefineError> {
    (0.25..=16.0)
        .contains(&refine)
        .then_some(())
        .ok_or(RefineError(refine))
}
