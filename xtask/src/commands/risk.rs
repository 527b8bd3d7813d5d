//! `seepwrap risk`.

use std::path::PathBuf;

use analysis::Options;
use analysis::calibrate::posterior;
use analysis::design::DesignError;
use analysis::risk::{Risk, RiskError, Sampling};
use pipeline::risk::{SavingError, assess_saving};
use report::folder::Writer;
use report::page::Report;
use scenarios::ModelFile;
use scenarios::readings::Readings;

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};

const EXAMPLE: &str = "\
Examples:
  seepwrap risk dam.toml --out risk
  seepwrap risk dam.toml --samples 200 --set wraparound.length=60
  seepwrap risk dam.toml --readings readings.csv";

const SAMPLES_FILE: &str = "samples.parquet";

/// Find the probability of missing a file's criteria, given the values in its `[uncertain]`
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    #[command(flatten)]
    input: super::Input,
    #[command(flatten)]
    draws: Draws,
    #[command(flatten)]
    resolution: super::Resolution,
    /// Write report.html and samples.parquet to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// The options of every command that samples `[uncertain]`.
#[derive(clap::Args)]
pub(super) struct Draws {
    /// How many samples to solve [default: 1000, and more if a miss is rare]
    #[arg(long, value_name = "N")]
    samples: Option<usize>,
    /// Draw other samples [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Sample the values that fit these readings, as `calibrate` finds them
    #[arg(long, value_name = "FILE")]
    readings: Option<PathBuf>,
}

impl Draws {
    /// All that a run reads.
    pub(super) fn input_files(&self, file: &ModelFile) -> impl Iterator<Item = PathBuf> {
        (report::solution::input_files(file).into_iter()).chain(self.readings.clone())
    }

    /// Fits any readings. A report draws the probability against the wraparound's length.
    pub(super) fn sampling(
        &self,
        file: &ModelFile,
        options: &Options,
        has_report: bool,
        output: Output,
    ) -> Result<Sampling> {
        let fit = |path: &PathBuf| {
            let readings = Readings::read(file, path).map_err(Error::bad_input)?;
            readings.notes.iter().for_each(|own| output.warn(own));
            let calibration = posterior(file, &readings, options)
                .map_err(|error| Error::new(error.is_bad_input(), error))?;
            for instrument in calibration.flagged() {
                output.warn(format_args!(
                    "{} is flagged, and its faulty readings are left out; `calibrate` says why",
                    instrument.name
                ));
            }
            Ok::<_, Error>(calibration.posterior)
        };
        Ok(Sampling {
            samples: self.samples,
            seed: self.seed.unwrap_or_default(),
            posterior: self.readings.as_ref().map(fit).transpose()?,
            has_lengths: has_report,
        })
    }

    /// The report, with the hash of any readings.
    pub(super) fn identified(&self, mut report: Report) -> Report {
        if let Some(path) = &self.readings
            && let Ok(contents) = std::fs::read(path)
        {
            report.input(path.display().to_string(), contents);
        }
        report
    }
}

pub fn run(args: Args, output: Output) -> Result {
    let (options, file) = (args.resolution.options(output)?, args.input.read(output)?);
    let guard = args.overwrite.guard(args.draws.input_files(&file));
    let claim = |out| guard.folder(out, Writer::Risk, ["report.html", SAMPLES_FILE]);
    let folder = args.out.as_deref().map(claim).transpose()?;
    let sampling = args
        .draws
        .sampling(&file, &options, folder.is_some(), output)?;
    let outcome = match &folder {
        Some(folder) => assess_saving(
            &file,
            &sampling,
            &options,
            &folder.draft().join(SAMPLES_FILE),
        ),
        None => Risk::assess(&file, &sampling, &options).map_err(SavingError::from),
    };
    drop(options);
    let risk = outcome.map_err(|error| match error {
        SavingError::Risk(error) => placed(error, &file),
        SavingError::Write(error) => error.into(),
    })?;
    output.print_as(&risk, report::risk::Text(&risk))?;
    if let Some(folder) = folder {
        let report = report::risk::page(&file, &risk);
        args.draws.identified(report).write(folder.draft())?;
        folder.publish()?;
    }
    Ok(())
}

/// With the file's name, where the fault is the file's and the message lacks it.
pub(super) fn placed(error: RiskError, file: &ModelFile) -> Error {
    use RiskError::{Design, Input, Probability, Samples};
    match error {
        Input(_) | Samples(_) | Probability { .. } | Design(DesignError::Refine(_)) => {
            Error::bad_input(error)
        }
        _ if error.is_bad_input() => Error::bad_input(file.document().place().error(error)),
        _ => Error::failed(error),
    }
}
