//! Why a model was not calibrated.

use progress::Cancelled;
use scenarios::input::InputError;

use crate::AnalysisError;

/// Why a model was not calibrated.
#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    /// The file has nothing to fit, or something that cannot be.
    #[error(transparent)]
    Input(#[from] InputError),
    /// No reading is early enough to be fitted.
    #[error("no reading is early enough to be fitted; the first is at {first}")]
    NothingEarlier {
        /// When the first one is.
        first: String,
    },
    /// The model does not solve with the values that the fit starts from.
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
}

impl CalibrationError {
    /// Whether the request was wrong, rather than a solve a failure.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Analysis(error) => error.is_bad_input(),
            Self::Input(_) | Self::NothingEarlier { .. } => true,
        }
    }
}

/// `None` for a failure that other values or another mesh may not have.
pub(super) fn attempt<T>(outcome: Result<T, AnalysisError>) -> Result<Option<T>, AnalysisError> {
    match outcome {
        Err(AnalysisError::Cancelled(_)) => Err(Cancelled.into()),
        outcome => Ok(outcome.ok()),
    }
}
