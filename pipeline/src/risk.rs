//! An assessment of risk, with its samples saved as a dataset.

use std::io;
use std::path::Path;

use analysis::Options;
use analysis::risk::{Risk, RiskError, Role, Sample, Sampling};
use dataset::{Input, SampleRow, SampleWriter};
use scenarios::ModelFile;
use tables::WriteError;

/// Why there is no assessment, or no dataset of it.
#[derive(Debug, thiserror::Error)]
pub enum SavingError {
    /// There is no assessment.
    #[error(transparent)]
    Risk(#[from] RiskError),
    /// The dataset could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// [`Risk::assess`], with a row for each sample and load case in the Parquet file at `path`.
pub fn assess_saving(
    file: &ModelFile,
    sampling: &Sampling,
    options: &Options,
    path: &Path,
) -> Result<Risk, SavingError> {
    let unwritten = |cause: io::Error| WriteError {
        path: path.to_owned(),
        cause,
    };
    let inputs = file.uncertain().map_err(RiskError::from)?.inputs;
    let columns = (inputs.iter())
        .map(|own| Input::number(&own.path, own.dimension, own.law.is_logarithmic()));
    let (mut writer, mut number) = (SampleWriter::new(columns.collect()).map_err(unwritten)?, 0);
    let risk = Risk::assess_visiting(file, sampling, options, |sample| {
        rows(file, number, sample)
            .try_for_each(|row| writer.push(&row))
            .map_err(unwritten)?;
        number += 1;
        Ok::<_, SavingError>(())
    })?;
    let metadata = [("seepwrap.seed".to_owned(), sampling.seed.to_string())];
    writer.finish(path, metadata.into_iter().collect())?;
    Ok(risk)
}

fn rows(file: &ModelFile, number: u64, sample: &Sample) -> impl Iterator<Item = SampleRow> {
    file.load_cases
        .iter()
        .zip(&sample.cases)
        .map(move |(case, own)| {
            let more = [
                ("missed", f64::from(own.is_miss())),
                ("guided", f64::from(sample.role != Role::Plain)),
                ("weight", sample.role.weight()),
            ];
            let more = more.map(|(name, value)| (name.to_owned(), Some(value)));
            SampleRow {
                sample: number,
                load_case: case.name.clone(),
                inputs: own.inputs.clone(),
                results: own
                    .results
                    .clone()
                    .map(|results| [results, more.into()].concat()),
            }
        })
}
