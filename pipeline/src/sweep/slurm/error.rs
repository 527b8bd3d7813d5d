//! Why jobs were not submitted, or not all of them.

use std::io;
use std::path::PathBuf;

use tables::WriteError;

use super::Submitted;

/// Why jobs were not submitted, or not all of them. A job that a message names is queued or has run.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum SlurmError {
    #[error("{0} cannot be passed to sbatch, because the number of tasks sets the array")]
    OwnArray(String),
    #[error("{}: a path in a job script must be UTF-8 text; rename it", .0.display())]
    NotText(PathBuf),
    #[error("cannot prepare the jobs: {0}")]
    System(#[from] io::Error),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("sbatch submitted nothing")]
    Refused,
    #[error("sbatch took the array, job {0}, but not the finishing job")]
    NoFinish(String),
    #[error(
        "sbatch reported no error, but gave no job id for the array, so no finishing job follows it"
    )]
    NoArrayId,
    #[error(
        "sbatch took the array, job {0}, but gave no job id for the finishing job; look for it with squeue"
    )]
    NoFinishId(String),
    #[error(
        "sbatch took the array, job {}, but the finishing job, {}, failed; its log is in {}",
        .0.array_job, .0.finishing_job, .0.logs
    )]
    FinishFailed(Box<Submitted>),
    #[error("the cluster allows no job arrays (its MaxArraySize is 0)")]
    NoArrays,
}

impl SlurmError {
    /// Whether the options are at fault, and not the cluster.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::OwnArray(_) | Self::NotText(_))
    }
}
