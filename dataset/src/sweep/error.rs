//! Why a sweep stopped.

use std::path::PathBuf;

use analysis::AnalysisError;
use analysis::RefineError;
use progress::Cancelled;
use scenarios::input::InputError;
use tables::{TableError, WriteError};

/// A sweep could not start or go on. A scenario that fails is no such error: it is a row.
#[derive(Debug, thiserror::Error)]
pub enum SweepError {
    /// The study's dams cannot be drawn.
    #[error(transparent)]
    Study(#[from] InputError),
    /// The resolution is out of range.
    #[error(transparent)]
    Refine(#[from] RefineError),
    /// A mesh would be past the size limit at this resolution, or the base cannot be meshed.
    #[error(transparent)]
    Meshing(AnalysisError),
    /// The output is a folder, or has another ending.
    #[error("{}: the output must be a file whose name ends in .parquet", .0.display())]
    NotParquet(PathBuf),
    /// The output holds the finished dataset of another sweep.
    #[error(
        "{} holds the dataset of a different sweep ({holds})",
        path.display()
    )]
    OtherDataset {
        /// The output.
        path: PathBuf,
        /// That sweep, in words.
        holds: String,
    },
    /// The output holds something that no sweep wrote.
    #[error("{} exists and is not a sweep's dataset", .0.display())]
    OtherFile(PathBuf),
    /// The output cannot be read, or has a newer format.
    #[error(transparent)]
    Unreadable(#[from] TableError),
    /// Work or the dataset could not be saved.
    #[error("{0}; the work saved so far is kept, and the same command goes on from it")]
    Write(WriteError),
    /// The work saved so far is kept, and the next run goes on from it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<AnalysisError> for SweepError {
    fn from(error: AnalysisError) -> Self {
        match error {
            AnalysisError::Cancelled(cancelled) => cancelled.into(),
            error => Self::Meshing(error),
        }
    }
}

impl SweepError {
    /// Whether the study, the resolution or the output is at fault.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Write(_) | Self::Cancelled(_))
    }
}
