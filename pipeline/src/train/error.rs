//! Why tables give no samples.

use std::io;

use analysis::SOLVER_VERSION;
use dataset::{FailedScenarios, RecallError, SweepError};
use progress::Cancelled;
use surrogate::{Role, TrainError};
use tables::TableError;

use crate::sweep::DEFAULT_DATASET;

/// Why tables give no samples to train on.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum DataError {
    #[error(
        "a group column needs a single table; without it, rows are grouped by the dam's inputs"
    )]
    GroupAcrossFiles,
    #[error("cannot read {file}: {cause}")]
    Unreadable { file: String, cause: io::Error },
    #[error("{file} has no row with a value in every one of {}; fill them in", columns.join(", "))]
    NoCompleteRow { file: String, columns: Vec<String> },
    /// The default dataset is refused for this. One that is named is only warned of.
    #[error(
        "{DEFAULT_DATASET} was not made by this solver, version {SOLVER_VERSION}, but by {}",
        version.as_ref().map_or("another program".into(), |n| format!("version {n}"))
    )]
    OtherSolver { version: Option<String> },
    #[error(
        "{file} has no columns for the values that its study may vary, and they cannot be worked out \
         ({cause}); sweep it again, or name the inputs"
    )]
    NoDetails {
        file: String,
        cause: Box<RecallError>,
    },
    #[error(
        "{column} varies between the dams but cannot be an input, since it is {role}; \
         train on dams that share it, or name the inputs"
    )]
    UnusableValue { column: &'static str, role: Role },
    #[error("name the result to learn, from {0}")]
    NoTarget(String),
    #[error("the dataset has no {what} \"{name}\"; {fix}")]
    Unknown {
        what: &'static str,
        name: String,
        fix: String,
    },
    #[error(
        "no row has both a value of {0} and all the inputs; see the column `reason`, or choose another result"
    )]
    EmptyTarget(String),
    #[error("only the dataset of a study with a `base` has load cases to choose from")]
    NoLoadCases,
    #[error("the tables are not of one base with the same varied paths, so they cannot be pooled")]
    OtherStudies,
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Samples(#[from] TrainError),
    #[error(transparent)]
    Sweep(SweepError),
    #[error(transparent)]
    FailedScenarios(#[from] FailedScenarios),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl DataError {
    /// Whether the tables or the options are at fault.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Sweep(error) => error.is_bad_input(),
            Self::FailedScenarios(_) | Self::Cancelled(_) => false,
            _ => true,
        }
    }
}

impl From<SweepError> for DataError {
    fn from(error: SweepError) -> Self {
        match error {
            SweepError::Cancelled(cancelled) => cancelled.into(),
            _ => Self::Sweep(error),
        }
    }
}
