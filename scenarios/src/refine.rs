//! The range of `--refine`, for dams and models alike.

/// A refinement outside its range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("--refine is {0} but must be from 0.25 to 16; it divides every element size")]
pub struct RefineError(pub f64);

/// Refuses a refinement that is not from 0.25 to 16.
pub fn check_refine(refine: f64) -> Result<(), RefineError> {
    (0.25..=16.0)
        .contains(&refine)
        .then_some(())
        .ok_or(RefineError(refine))
}
