//! `seepwrap risk`.

use std::path::PathBuf;

use analysis::risk::{Risk, RiskError, Sampling};
use pipeline::risk::{SavingError, assess_saving};
use report::folder::Writer;
use scenarios::ModelFile;

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};

const EXAMPLE: &str = "\
Examples:
  seepwrap risk dam.toml --out risk
  seepwrap risk dam.toml --samples 200 --set wraparound.length=60
  seepwrap risk dam.toml --readings readings.csv";

const SAMPLES_FILE: &str = "samples.parquet";

/// Find the probability of missing a file's criteria, given the values in its [uncertain]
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
#[derive(Clone, Copy, clap::Args)]
pub(super) struct Draws {
    /// How many samples to solve [default: 1000, and more if a miss is rare]
    #[arg(long, value_name = "N")]
    samples: Option<usize>,
    /// Draw other samples [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Draws {
    /// A report draws the probability against the wraparound's length.
    pub(super) fn sampling(self, has_report: bool) -> Sampling {
        Sampling {
            samples: self.samples,
            seed: self.seed.unwrap_or_default(),
            posterior: None,
            has_lengths: has_report,
        }
    }
}

pub fn run(args: Args, output: Output) -> Result {
    let (options, file) = (args.resolution.options()?, args.input.read()?);
    let guard = args.overwrite.guard([&args.input.file]);
    let claim = |out| guard.folder(out, Writer::Risk, ["report.html", SAMPLES_FILE]);
    let folder = args.out.as_deref().map(claim).transpose()?;
    let sampling = args.draws.sampling(folder.is_some());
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
        report::risk::page(&file, &risk).write(folder.draft())?;
        folder.publish()?;
    }
    Ok(())
}

/// With the file's name, where the fault is the file's and the message lacks it.
pub(super) fn placed(error: RiskError, file: &ModelFile) -> Error {
    use RiskError::{Design, Input, Probability, Samples};
    use analysis::design::DesignError::Refine;
    match error {
        Input(_) | Samples(_) | Probability { .. } | Design(Refine(_)) => Error::bad_input(error),
        _ if error.is_bad_input() => Error::bad_input(file.document().place().error(error)),
        _ => Error::failed(error),
    }
}
