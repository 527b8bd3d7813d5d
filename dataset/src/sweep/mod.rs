//! The one runner, which solves a study task by task into a dataset.

mod error;
mod family;
mod outcome;
mod plan;
mod shard;
mod variation;
mod work;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use analysis::{Options, SOLVER_VERSION, check_refine};
use progress::{Progress, Tally};
use rayon::prelude::*;
use scenarios::study::AnyStudy;
use tables::{Metadata, TableError, TableFault, is_parquet, remove_drafts};

pub use error::SweepError;
pub use family::{RecallError, recall_details};
pub use outcome::{FailedScenarios, SweepOutcome};
pub use shard::{Shard, ShardError};

use crate::format::{FORMAT_KEY, FORMAT_VERSION, SOLVER_KEY, read_metadata, with_pairs};
use family::Family;
use outcome::Failures;
use plan::Plan;
use work::{Access, WorkFolder, digest};

const FINGERPRINT_KEY: &str = "seepwrap.fingerprint";
const FAILED_KEY: &str = "seepwrap.failed";
const FIRST_FAILURE_KEY: &str = "seepwrap.first_failure";
const SUMMARY_KEY: &str = "seepwrap.summary";
const STUDY_KEY: &str = "seepwrap.study";
const SEED_KEY: &str = "seepwrap.seed";

/// A study at a resolution, and the file that its dataset goes to.
pub struct Sweep {
    study: AnyStudy,
    plan: Box<dyn Plan>,
    refine: f64,
    out: PathBuf,
    force: bool,
    /// Of all that the results depend on.
    fingerprint: String,
    work: WorkFolder,
}

/// What a run has to tell, besides how far it has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SweepEvent {
    /// Another run is using the same output, and this one waits for it.
    Waiting,
    /// Solving starts.
    Started {
        /// Scenarios that earlier runs saved.
        saved: usize,
        /// Scenarios still to solve.
        left: usize,
    },
}

impl Sweep {
    /// `refine` divides every element size, and `out` names a `.parquet` file.
    pub fn new(
        study: impl Into<AnyStudy>,
        refine: f64,
        out: impl Into<PathBuf>,
    ) -> Result<Self, SweepError> {
        let (study, out) = (study.into(), out.into());
        if !is_parquet(&out) || out.is_dir() {
            return Err(SweepError::NotParquet(out));
        }
        check_refine(refine)?;
        let plan: Box<dyn Plan> = match study.clone() {
            AnyStudy::Family(study) => Box::new(Family::new(*study)?),
            AnyStudy::Variation(study) => study,
        };
        let settings = format!("{FORMAT_VERSION} {SOLVER_VERSION} {refine} ");
        let fingerprint = digest([settings.into_bytes(), plan.hash()].concat());
        let work = WorkFolder::beside(&out, &fingerprint);
        Ok(Self {
            study,
            plan,
            refine,
            out,
            force: false,
            fingerprint,
            work,
        })
    }

    /// Whether the output may replace a file that is not this sweep's dataset. By default it may not.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// The study that is solved.
    pub fn study(&self) -> &AnyStudy {
        &self.study
    }

    /// The dataset's file.
    pub fn out(&self) -> &Path {
        &self.out
    }

    /// Where solved dams or samples are kept. No other study, resolution or solver version shares it.
    pub fn work_folder(&self) -> &Path {
        self.work.path()
    }

    /// The number of dams or samples, which is the most shards that can have work.
    pub fn task_count(&self) -> usize {
        self.plan.size().tasks
    }

    /// Solves what no earlier run has saved, on rayon's threads, and writes the dataset.
    ///
    /// `progress` counts scenarios. Cancelling takes effect within a solve, and loses only the tasks in hand.
    pub fn run(
        &self,
        progress: &Progress,
        mut tell: impl FnMut(SweepEvent),
    ) -> Result<SweepOutcome, SweepError> {
        if let Some(outcome) = self.finished()? {
            return Ok(outcome);
        }
        let waiting = || tell(SweepEvent::Waiting);
        let _turn = self.work.take_turn(Access::Alone, progress, waiting)?;
        // The run that this one waited for may have written the output.
        if let Some(outcome) = self.finished()? {
            return Ok(outcome);
        }
        let outcome = self.solve(Shard::WHOLE, progress, tell)?;
        // So may anything else, in the hours since.
        self.finished()?;
        self.write_dataset(&outcome)?;
        Ok(outcome)
    }

    /// Solves and saves one share of the tasks. A later [`run`](Self::run) writes the dataset.
    pub fn run_shard(
        &self,
        shard: Shard,
        progress: &Progress,
        mut tell: impl FnMut(SweepEvent),
    ) -> Result<SweepOutcome, SweepError> {
        self.finished()?;
        let waiting = || tell(SweepEvent::Waiting);
        let _turn = self.work.take_turn(Access::Shared, progress, waiting)?;
        Ok(SweepOutcome {
            shard: Some(shard),
            ..self.solve(shard, progress, tell)?
        })
    }

    /// The outcome, if the output already holds this sweep's dataset. Anything else there is an error, unless forced.
    pub fn finished(&self) -> Result<Option<SweepOutcome>, SweepError> {
        let path = self.out.clone();
        match read_metadata(&path) {
            Err(TableFault::Unreadable(error)) if error.kind() == io::ErrorKind::NotFound => {
                Ok(None)
            }
            Ok(found) if found.get(FINGERPRINT_KEY) == Some(&self.fingerprint) => {
                let failed = found.get(FAILED_KEY).and_then(|failed| failed.parse().ok());
                Ok(failed.map(|failed| SweepOutcome {
                    failed,
                    first_failure: found.get(FIRST_FAILURE_KEY).cloned(),
                    ..SweepOutcome::unsolved(self, Shard::WHOLE)
                }))
            }
            _ if self.force => Ok(None),
            // With its work still beside it, this is the sweep's own table, since cut short.
            Err(TableFault::DamagedParquet { .. }) if self.work.path().exists() => Ok(None),
            Ok(found) if found.contains_key(SUMMARY_KEY) => Err(SweepError::OtherDataset {
                path,
                holds: found[SUMMARY_KEY].clone(),
            }),
            Ok(_) | Err(TableFault::DamagedParquet { .. }) => Err(SweepError::OtherFile(path)),
            Err(fault) => Err(TableError { path, fault }.into()),
        }
    }

    fn solve(
        &self,
        shard: Shard,
        progress: &Progress,
        mut tell: impl FnMut(SweepEvent),
    ) -> Result<SweepOutcome, SweepError> {
        let (plan, size) = (&*self.plan, self.plan.size());
        let mut outcome = SweepOutcome::unsolved(self, shard);
        // The bridge hands out one task at a time, so no thread idles while another has a queue.
        let tasks = || shard.of(size.tasks).par_bridge();
        let saved = |task| self.work.load(plan.id(task));
        outcome.solved = size.scenarios * tasks().filter(|&task| saved(task).is_none()).count();
        tell(SweepEvent::Started {
            saved: outcome.scenarios - outcome.solved,
            left: outcome.solved,
        });
        let tally = Tally::start(progress, "Scenarios", outcome.solved)?;
        let solve = plan.solver(Options {
            progress: progress.clone(),
            ..Options::refined(self.refine)
        })?;
        let failures = tasks().map(|task| -> Result<_, SweepError> {
            if let Some(record) = saved(task) {
                return Ok(Failures::of(task, record));
            }
            let record = size.guarded(|| solve(task))?;
            (self.work.save(plan.id(task), &record)).map_err(SweepError::Write)?;
            tally.add(size.scenarios)?;
            Ok(Failures::of(task, record))
        });
        let failures = failures.try_reduce(Failures::default, |a, b| Ok(a.and(b)))?;
        outcome.failed = failures.count;
        outcome.first_failure = (failures.first).map(|(task, scenario, reason)| {
            format!("{}: {reason}", plan.scenario_name(task, scenario))
        });
        Ok(outcome)
    }

    fn write_dataset(&self, outcome: &SweepOutcome) -> Result<(), SweepError> {
        let records = |tasks: Range<usize>| {
            let records = (tasks.into_par_iter()).map(|task| self.work.load(self.plan.id(task)));
            let records: Option<Vec<_>> = records.collect();
            records.ok_or_else(|| io::Error::other("saved work was removed meanwhile"))
        };
        // A draft that stays costs only space.
        let _ = remove_drafts(&self.out);
        (self.plan.write(&self.out, &records, self.metadata(outcome))).map_err(SweepError::Write)
    }

    fn metadata(&self, outcome: &SweepOutcome) -> Metadata {
        let (name, drawn, refine) = (self.study.name(), self.plan.summary(), self.refine);
        let summary =
            format!("study {name}, {drawn}, refine {refine}, solver version {SOLVER_VERSION}");
        let pairs = [
            (FORMAT_KEY, FORMAT_VERSION.to_string()),
            (FINGERPRINT_KEY, self.fingerprint.clone()),
            (SUMMARY_KEY, summary),
            (FAILED_KEY, outcome.failed.to_string()),
            ("seepwrap.study_name", name.to_owned()),
            ("seepwrap.refine", refine.to_string()),
            (SOLVER_KEY, SOLVER_VERSION.to_string()),
        ];
        let failure = outcome.first_failure.iter().cloned();
        let failure = failure.map(|failure| (FIRST_FAILURE_KEY.to_owned(), failure));
        with_pairs(failure.collect(), pairs)
    }
}
