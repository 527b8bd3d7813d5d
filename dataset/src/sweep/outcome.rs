//! What a sweep came to.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::plan::Record;
use super::{Shard, Sweep};

/// What a run came to, over the whole study or its shard.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SweepOutcome {
    /// All scenarios: each length of each dam, or each load case of each sample.
    pub scenarios: usize,
    /// Those that have no result. Their rows give the reason.
    pub failed: usize,
    /// The first of those, with its reason.
    pub first_failure: Option<String>,
    /// One per scenario, and in a family of dams, per probe.
    pub rows: usize,
    /// The scenarios that this run computed, and did not find saved.
    pub solved: usize,
    /// The dataset's file, which a shard does not write.
    #[serde(serialize_with = "as_displayed")]
    pub out: PathBuf,
    /// Where the solved dams or samples are kept.
    #[serde(serialize_with = "as_displayed")]
    pub work: PathBuf,
    /// The share that was solved, unless it was all.
    #[serde(skip)]
    pub shard: Option<Shard>,
}

/// A sweep ran to its end, but some scenarios have no result.
#[derive(Debug, thiserror::Error)]
#[error("{failed} of {scenarios} scenarios failed, and their rows say why. The first is {first}")]
pub struct FailedScenarios {
    failed: usize,
    scenarios: usize,
    first: String,
}

impl SweepOutcome {
    /// Whether every scenario has a result.
    pub fn check(&self) -> Result<(), FailedScenarios> {
        self.first_failure.clone().map_or(Ok(()), |first| {
            Err(FailedScenarios {
                failed: self.failed,
                scenarios: self.scenarios,
                first,
            })
        })
    }

    pub(super) fn unsolved(sweep: &Sweep, shard: Shard) -> Self {
        let size = sweep.plan.size();
        let scenarios = shard.of(size.tasks).len() * size.scenarios;
        Self {
            scenarios,
            rows: scenarios * size.rows,
            out: sweep.out().into(),
            work: sweep.work_folder().into(),
            ..Self::default()
        }
    }
}

/// The scenarios that have no result, among some tasks.
#[derive(Default)]
pub(super) struct Failures {
    pub count: usize,
    /// Its task, its place among that task's scenarios, and the reason.
    pub first: Option<(usize, usize, String)>,
}

impl Failures {
    pub fn of(task: usize, record: Record) -> Self {
        let count = record.iter().filter(|result| result.is_err()).count();
        let mut results = record.into_iter().enumerate();
        let first = results.find_map(|(scenario, result)| Some((task, scenario, result.err()?)));
        Self { count, first }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            first: self.first.into_iter().chain(other.first).min(),
        }
    }
}

/// A path need not be UTF-8, but JSON must.
fn as_displayed<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}
