//! What the runner needs of a study, whichever its kind.

use std::io;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use analysis::{AnalysisError, Options};
use tables::{Metadata, WriteError};

/// What one task came to: each scenario's result, or why it has none.
pub(super) type Record = Vec<Result<serde_json::Value, String>>;

/// Solves the task with this number. An error ends the sweep, so it is never the task's own fault.
pub(super) type Solver<'a> = Box<dyn Fn(usize) -> Result<Record, AnalysisError> + Sync + 'a>;

/// Reads the saved records of these tasks.
pub(super) type Records<'a> = &'a dyn Fn(Range<usize>) -> io::Result<Vec<Record>>;

/// A study as numbered tasks, each of which one thread solves and saves whole: a dam with all its
/// lengths, or a sample with all its load cases. No task's result depends on another's.
pub(super) trait Plan: Send + Sync {
    fn size(&self) -> Size;

    /// A hash of all that decides the results, but for the solver and the resolution.
    fn hash(&self) -> Vec<u8>;

    /// The same in words.
    fn summary(&self) -> String;

    /// What names a task's file.
    fn id(&self, task: usize) -> u64;

    /// One of a task's scenarios, for messages.
    fn scenario_name(&self, task: usize, scenario: usize) -> String;

    fn solver(&self, options: Options) -> Result<Solver<'_>, AnalysisError>;

    /// Writes the dataset, with its own keys added to `metadata`.
    fn write(&self, out: &Path, records: Records, metadata: Metadata) -> Result<(), WriteError>;
}

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub tasks: usize,
    /// Of each task.
    pub scenarios: usize,
    /// Of each scenario.
    pub rows: usize,
}

impl Size {
    /// The tasks in runs of about a thousand scenarios, so that memory does not grow with the study.
    pub fn batches(self) -> impl Iterator<Item = Range<usize>> {
        let length = 1000_usize.div_ceil(self.scenarios);
        (0..self.tasks)
            .step_by(length)
            .map(move |first| first..self.tasks.min(first + length))
    }

    /// One task must not be able to stop every rerun of a long sweep at the same place.
    pub fn guarded(
        self,
        solve: impl FnOnce() -> Result<Record, AnalysisError>,
    ) -> Result<Record, AnalysisError> {
        panic::catch_unwind(AssertUnwindSafe(solve))
            .unwrap_or_else(|_| Ok(self.failed("the solver crashed".into())))
    }

    /// The record of a task that has no result at all.
    pub fn failed(self, reason: String) -> Record {
        vec![Err(reason); self.scenarios]
    }
}
