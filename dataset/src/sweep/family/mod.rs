//! A family of dams: a task for each dam, and a scenario for each of its wraparound lengths.

mod fingerprint;
mod recall;
mod record;
mod rows;
#[cfg(test)]
mod tests;

use std::path::Path;

use analysis::{AnalysisError, Options};
use scenarios::input::InputError;
use scenarios::study::{Case, Study};
use tables::{Metadata, WriteError, write_file_with, write_parquet};

pub use recall::{RecallError, recall_details};

use super::plan::{Plan, Records, Size, Solver};
use super::{SEED_KEY, STUDY_KEY};
use crate::format::{UNITS_KEY, with_pairs};

const HEIGHTS_KEY: &str = "seepwrap.heights";
const DAMS_KEY: &str = "seepwrap.dams_per_height";

pub(super) struct Family {
    study: Study,
    cases: Vec<Case>,
}

impl Family {
    /// Draws the study's dams.
    pub fn new(study: Study) -> Result<Self, InputError> {
        let cases = study.cases()?;
        Ok(Self { study, cases })
    }
}

impl Plan for Family {
    fn size(&self) -> Size {
        Size {
            tasks: self.cases.len(),
            scenarios: self.cases[0].scenarios.len(),
            rows: self.cases[0].dam.all_probes().len(),
        }
    }

    fn hash(&self) -> Vec<u8> {
        fingerprint::hashes(&self.cases)
    }

    fn summary(&self) -> String {
        let study = &self.study;
        let (heights, dams, seed) = (study.heights(), study.dams_per_height(), study.seed());
        format!("heights {heights:?}, {dams} dams each, seed {seed}")
    }

    fn id(&self, task: usize) -> u64 {
        self.cases[task].dam_id
    }

    fn scenario_name(&self, task: usize, scenario: usize) -> String {
        format!("scenario {}", self.cases[task].scenarios[scenario].id)
    }

    fn solver(&self, options: Options) -> Result<Solver<'_>, AnalysisError> {
        Ok(Box::new(move |task| {
            record::solve(&self.cases[task], &options)
        }))
    }

    fn write(&self, out: &Path, records: Records, metadata: Metadata) -> Result<(), WriteError> {
        let parts = self.size().batches().map(|tasks| {
            let dams = records(tasks.clone())?.into_iter().map(record::read);
            Ok(rows::table(
                &self.cases[tasks],
                &dams.collect::<Result<Vec<_>, _>>()?,
            ))
        });
        let study = &self.study;
        let pairs = [
            (STUDY_KEY, study.text().to_owned()),
            (HEIGHTS_KEY, format!("{:?}", study.heights())),
            (DAMS_KEY, study.dams_per_height().to_string()),
            (SEED_KEY, study.seed().to_string()),
            (UNITS_KEY, rows::units(&self.cases[0])),
        ];
        write_file_with(out, |file| {
            write_parquet(file, parts, with_pairs(metadata, pairs))
        })
    }
}
