//! Why there is no estimate of the risk.

use progress::Cancelled;
use scenarios::input::InputError;

use super::SAMPLES;
use crate::AnalysisError;
use crate::design::DesignError;

/// Why there is no estimate of the risk. A sample that fails is counted, and is no error.
#[derive(Debug, thiserror::Error)]
pub enum RiskError {
    /// The file has no `[uncertain]`.
    #[error(
        "nothing is uncertain; add [uncertain] with a line for each value, as in \"{example}\" = {{ factor = 3 }}"
    )]
    NothingUncertain {
        /// A path of the file.
        example: String,
    },
    /// The number of samples is out of range.
    #[error("the number of samples is {0} but must be from {least} to {most}", least = SAMPLES.start(), most = SAMPLES.end())]
    Samples(usize),
    /// The probability to design for is out of range.
    #[error("the probability is {given} but must be from {least:e} to below 1{}", if *.has_field { " with a random field" } else { "" })]
    Probability {
        /// The one asked for.
        given: f64,
        /// The least that can be.
        least: f64,
        /// Whether a field has raised that.
        has_field: bool,
    },
    /// The length to be designed is uncertain.
    #[error(
        "the design finds wraparound.length, so it cannot be uncertain; remove it from [uncertain]"
    )]
    UncertainLength,
    /// A field is of no zone.
    #[error("no part of the model has the soil of {0}; remove it from [uncertain]")]
    IdleField(String),
    /// No sample could be solved.
    #[error("every sample failed; the first because {0}")]
    AllFailed(String),
    /// The file is not valid with every input at its median.
    #[error(transparent)]
    Input(#[from] InputError),
    /// It cannot be solved there.
    #[error("load case \"{case}\", with every uncertain value at its median: {cause}")]
    Unsolved {
        /// The load case.
        case: String,
        /// What went wrong.
        cause: AnalysisError,
    },
    /// It cannot be judged there, or has no wraparound to design.
    #[error(transparent)]
    Design(#[from] DesignError),
    /// The watcher stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl RiskError {
    /// Whether the request was wrong, rather than a solve a failure.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Design(error) => error.is_bad_input(),
            Self::Unsolved { cause, .. } => cause.is_bad_input(),
            Self::AllFailed(_) | Self::Cancelled(_) => false,
            _ => true,
        }
    }
}
