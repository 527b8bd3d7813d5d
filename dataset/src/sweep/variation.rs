//! A study of any file: a task for each sample, and a scenario for each of its load cases.

use std::io;
use std::path::Path;

use analysis::accuracy::Accuracy;
use analysis::variants::{Request, Variants};
use analysis::{AnalysisError, Options, Solution};
use scenarios::ModelFile;
use scenarios::study::{Values, Variation, Varied};
use tables::{Metadata, WriteError};

use super::plan::{Plan, Record, Records, Size, Solver};
use super::{SEED_KEY, STUDY_KEY};
use crate::format::with_pairs;
use crate::{BASE_KEY, Input, SampleRow, SampleWriter};

impl Plan for Variation {
    fn size(&self) -> Size {
        Size {
            tasks: self.samples(),
            scenarios: self.base().load_cases.len(),
            rows: 1,
        }
    }

    fn hash(&self) -> Vec<u8> {
        Variation::hash(self).into()
    }

    fn summary(&self) -> String {
        let base = self
            .base()
            .document()
            .path()
            .file_name()
            .unwrap_or_default();
        format!(
            "{} samples of {}, seed {}",
            self.samples(),
            base.display(),
            self.seed()
        )
    }

    fn id(&self, task: usize) -> u64 {
        task as u64
    }

    fn scenario_name(&self, task: usize, scenario: usize) -> String {
        let case = &self.base().load_cases[scenario].name;
        format!("sample {task} in load case \"{case}\"")
    }

    fn solver(&self, mut options: Options) -> Result<Solver<'_>, AnalysisError> {
        options.accuracy = Accuracy::Unstated;
        // The base's own values need not lie within the ranges.
        let middle = self.file(&self.middle());
        let cases = middle.as_ref().unwrap_or(self.base()).load_cases.iter();
        let variants = cases.map(|case| Variants::new(&case.model, &options));
        let variants: Vec<Variants> = variants.collect::<Result<_, _>>()?;
        Ok(Box::new(move |task| match self.file(&self.values(task)) {
            Ok(file) if file.load_cases.len() == self.size().scenarios => {
                solve(&file, &variants, &options)
            }
            Ok(_) => Ok(self
                .size()
                .failed("its load cases are not the base's".into())),
            Err(error) => Ok(self.size().failed(without_folder(&error.to_string(), self))),
        }))
    }

    fn write(&self, out: &Path, records: Records, metadata: Metadata) -> Result<(), WriteError> {
        let spooled = || -> io::Result<SampleWriter> {
            let mut writer = SampleWriter::new(self.inputs().iter().map(input).collect())?;
            for tasks in self.size().batches() {
                for (task, record) in tasks.clone().zip(records(tasks)?) {
                    for (case, result) in self.base().load_cases.iter().zip(record) {
                        writer.push(&SampleRow {
                            sample: self.id(task),
                            load_case: case.name.clone(),
                            inputs: self.values(task),
                            results: match result {
                                Ok(results) => Ok(serde_json::from_value(results)?),
                                Err(reason) => Err(reason),
                            },
                        })?;
                    }
                }
            }
            Ok(writer)
        };
        let pairs = [
            (STUDY_KEY, self.self_contained(Path::new(""))),
            (
                "seepwrap.settings",
                self.base().document().settings().join("\n"),
            ),
            (BASE_KEY, hex::encode(&self.base_hash()[..8])),
            ("seepwrap.samples", self.samples().to_string()),
            (SEED_KEY, self.seed().to_string()),
        ];
        let path = out.to_owned();
        let writer = spooled().map_err(|cause| WriteError { path, cause })?;
        writer.finish(out, with_pairs(metadata, pairs))
    }
}

/// As `solve` does, the base case follows a `[transient]` to its end.
fn solve(
    file: &ModelFile,
    variants: &[Variants],
    options: &Options,
) -> Result<Record, AnalysisError> {
    let cases = file.load_cases.iter().zip(variants).enumerate();
    let results = cases.map(|(index, (case, variants))| {
        let request = Request {
            baseline: case.model.wraparound.is_some(),
            ..Request::default()
        };
        let solved = match index == 0 && file.model.transient.is_some() {
            true => analysis::solve(&file.model, options),
            false => variants.solve_with(&case.model, request),
        };
        match solved {
            Ok(solution) => Ok(Ok(serde_json::json!(results(&solution)))),
            Err(error @ AnalysisError::Cancelled(_)) => Err(error),
            Err(error) => Ok(Err(error.to_string())),
        }
    });
    results.collect()
}

fn results(solution: &Solution) -> Vec<(String, Option<f64>)> {
    let baseline = (solution.baseline.iter()).map(|own| ("baseline_discharge", own.discharge()));
    let others = baseline.chain([("mass_balance", solution.flow.mass_balance())]);
    let mut all = solution.quantities();
    all.extend(others.map(|(name, value)| (name.to_owned(), Some(value))));
    all
}

/// A reason must not depend on where the sweep was run from.
fn without_folder(reason: &str, study: &Variation) -> String {
    let path = study.base().document().path();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    reason.replace(&*path.to_string_lossy(), &name)
}

fn input(varied: &Varied) -> Input {
    match &varied.kind {
        Values::Numbers(dimension) => {
            Input::number(&varied.path, *dimension, varied.is_logarithmic())
        }
        Values::Choices(choices) => Input {
            path: varied.path.clone(),
            choices: choices.iter().map(|(label, _)| label.clone()).collect(),
            ..Input::default()
        },
    }
}
