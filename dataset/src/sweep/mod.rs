//! Solving a study, dam by dam, into a dataset.

mod error;
mod fingerprint;
mod outcome;
mod recall;
mod record;
mod rows;
mod shard;
#[cfg(test)]
mod tests;
mod work;

use std::io;
use std::path::{Path, PathBuf};

use analysis::{AnalysisError, Options, SOLVER_VERSION, check_refine};
use progress::{Progress, Tally};
use rayon::iter::Either;
use rayon::prelude::*;
use scenarios::study::{Case, Study};
use tables::{
    Metadata, TableError, TableFault, is_parquet, remove_drafts, write_file_with, write_parquet,
};

pub use error::SweepError;
pub use outcome::{FailedScenarios, SweepOutcome};
pub use recall::{RecallError, recall_details};
pub use shard::{Shard, ShardError};

use crate::format::{FORMAT_KEY, FORMAT_VERSION, read_metadata};
use fingerprint::fingerprint;
use record::DamRecord;
use work::{Access, WorkFolder};

const FINGERPRINT_KEY: &str = "seepwrap.fingerprint";
const FAILED_KEY: &str = "seepwrap.failed";
const FIRST_FAILURE_KEY: &str = "seepwrap.first_failure";
const SUMMARY_KEY: &str = "seepwrap.summary";
const STUDY_KEY: &str = "seepwrap.study";
const HEIGHTS_KEY: &str = "seepwrap.heights";
const DAMS_KEY: &str = "seepwrap.dams_per_height";
const SEED_KEY: &str = "seepwrap.seed";

/// The key, in a dataset's metadata, of the version of the solver that made it.
pub const SOLVER_KEY: &str = "seepwrap.solver_version";

/// The table is written this many scenarios at a time, so that memory does not grow with the study.
const ROW_GROUP_SCENARIOS: usize = 1000;

/// A study at a resolution, and the file that its dataset goes to.
pub struct Sweep {
    study: Study,
    cases: Vec<Case>,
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
    /// Draws the study's dams. `refine` divides every element size, and `out` names a `.parquet` file.
    pub fn new(study: Study, refine: f64, out: impl Into<PathBuf>) -> Result<Self, SweepError> {
        let out = out.into();
        if !is_parquet(&out) || out.is_dir() {
            return Err(SweepError::NotParquet(out));
        }
        check_refine(refine)?;
        let cases = study.cases()?;
        let fingerprint = fingerprint(&cases, refine);
        let work = WorkFolder::beside(&out, &fingerprint);
        Ok(Self {
            study,
            cases,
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
    pub fn study(&self) -> &Study {
        &self.study
    }

    /// The dataset's file.
    pub fn out(&self) -> &Path {
        &self.out
    }

    /// Where solved dams are kept. No other study, resolution or solver version shares it.
    pub fn work_folder(&self) -> &Path {
        self.work.path()
    }

    /// The number of dams, which is the most shards that can have work.
    pub fn dam_count(&self) -> usize {
        self.cases.len()
    }

    /// Solves what no earlier run has saved, on rayon's threads, and writes the dataset.
    ///
    /// `progress` counts scenarios. Cancelling takes effect once the dams in hand are saved.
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
        let outcome = self.solve(self.cases.iter().collect(), progress, tell)?;
        // So may anything else, in the hours since.
        self.finished()?;
        self.write_dataset(&outcome)?;
        Ok(outcome)
    }

    /// Solves and saves one share of the dams. A later [`run`](Self::run) writes the dataset.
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
            ..self.solve(shard.of(&self.cases).collect(), progress, tell)?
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
                    ..SweepOutcome::unsolved(self, &self.cases)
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
        cases: Vec<&Case>,
        progress: &Progress,
        mut tell: impl FnMut(SweepEvent),
    ) -> Result<SweepOutcome, SweepError> {
        let mut outcome = SweepOutcome::unsolved(self, cases.iter().copied());
        let (mut failures, left): (Vec<_>, Vec<&Case>) =
            cases
                .into_par_iter()
                .partition_map(|case| match self.work.load(case) {
                    Some(record) => Either::Left(record.failures(case)),
                    None => Either::Right(case),
                });
        outcome.solved = left.iter().map(|case| case.scenarios.len()).sum();
        tell(SweepEvent::Started {
            saved: outcome.scenarios - outcome.solved,
            left: outcome.solved,
        });
        let tally = Tally::start(progress, "Scenarios", outcome.solved)?;

        let (refine, progress) = (self.refine, progress.clone());
        let options = Options {
            progress,
            ..Options::refined(refine)
        };
        // The bridge hands out one dam at a time, so no thread idles while another has a queue.
        let solved = left.into_iter().par_bridge().map(|case| {
            let record = DamRecord::solve(case, &options).map_err(|error| match error {
                AnalysisError::Cancelled(cancelled) => cancelled.into(),
                error => SweepError::TooLarge(error),
            })?;
            self.work.save(case, &record).map_err(SweepError::Write)?;
            tally.add(case.scenarios.len())?;
            Ok(record.failures(case))
        });
        failures.extend(solved.collect::<Result<Vec<_>, SweepError>>()?);
        outcome.failed = failures.iter().map(Vec::len).sum();
        let first = failures.into_iter().flatten().min();
        outcome.first_failure = first.map(|(id, reason)| format!("scenario {id}: {reason}"));
        Ok(outcome)
    }

    fn write_dataset(&self, outcome: &SweepOutcome) -> Result<(), SweepError> {
        let dams = (ROW_GROUP_SCENARIOS * self.cases.len()).div_ceil(outcome.scenarios);
        let parts = self.cases.chunks(dams).map(|cases| {
            let records = cases
                .par_iter()
                .map(|case| self.work.load(case))
                .collect::<Option<Vec<_>>>();
            let records =
                records.ok_or_else(|| io::Error::other("saved work was removed meanwhile"))?;
            Ok(rows::table(cases, &records))
        });
        // A draft that stays costs only space.
        let _ = remove_drafts(&self.out);
        write_file_with(&self.out, |file| {
            write_parquet(file, parts, self.metadata(outcome))
        })
        .map_err(SweepError::Write)
    }

    fn metadata(&self, outcome: &SweepOutcome) -> Metadata {
        let Self { study, refine, .. } = self;
        let (name, heights, dams) = (study.name(), study.heights(), study.dams_per_height());
        let summary = format!(
            "study {name}, heights {heights:?}, {dams} dams each, seed {}, refine {refine}, solver version {SOLVER_VERSION}",
            study.seed()
        );
        let pairs = [
            (FORMAT_KEY, FORMAT_VERSION.to_string()),
            (FINGERPRINT_KEY, self.fingerprint.clone()),
            (SUMMARY_KEY, summary),
            (FAILED_KEY, outcome.failed.to_string()),
            ("seepwrap.study_name", name.to_owned()),
            (STUDY_KEY, study.text().to_owned()),
            (HEIGHTS_KEY, format!("{heights:?}")),
            (DAMS_KEY, dams.to_string()),
            (SEED_KEY, study.seed().to_string()),
            ("seepwrap.refine", refine.to_string()),
            (SOLVER_KEY, SOLVER_VERSION.to_string()),
            ("seepwrap.units", rows::units(&self.cases[0])),
        ];
        let failure = outcome
            .first_failure
            .clone()
            .map(|failure| (FIRST_FAILURE_KEY, failure));
        pairs
            .into_iter()
            .chain(failure)
            .map(|(key, value)| (key.to_owned(), value))
            .collect()
    }
}
