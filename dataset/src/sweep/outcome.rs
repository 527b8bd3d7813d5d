//! What a sweep came to.

use std::path::{Path, PathBuf};

use scenarios::study::Case;
use serde::{Serialize, Serializer};

use super::{Shard, Sweep};

/// What a run came to, over the whole study or its shard.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SweepOutcome {
    /// All scenarios.
    pub scenarios: usize,
    /// Those that have no result. Their rows give the reason.
    pub failed: usize,
    /// The first of those, with its reason.
    pub first_failure: Option<String>,
    /// One per scenario and probe.
    pub rows: usize,
    /// The scenarios that this run computed, and did not find saved.
    pub solved: usize,
    /// The dataset's file, which a shard does not write.
    #[serde(serialize_with = "as_displayed")]
    pub out: PathBuf,
    /// Where the solved dams are kept.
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

    pub(super) fn unsolved<'a>(sweep: &Sweep, cases: impl IntoIterator<Item = &'a Case>) -> Self {
        let mut outcome = Self {
            out: sweep.out().into(),
            work: sweep.work_folder().into(),
            ..Self::default()
        };
        for case in cases {
            outcome.scenarios += case.scenarios.len();
            outcome.rows += case.scenarios.len() * case.dam.all_probes().len();
        }
        outcome
    }
}

/// A path need not be UTF-8, but JSON must.
fn as_displayed<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}
