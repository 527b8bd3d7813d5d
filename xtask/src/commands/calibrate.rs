//! `seepwrap calibrate`.

use std::path::PathBuf;

use analysis::Options;
use analysis::calibrate::{SOLVES, calibrate};
use report::calibration::{Account, FILE_NAMES, Text, page};
use report::folder::{Folder, Writer};
use report::solution::input_files;
use scenarios::readings::Readings;

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};

const EXAMPLE: &str = "\
Examples:
  seepwrap calibrate dam.toml --readings readings.xlsx --out calibration
  seepwrap calibrate dam.toml --readings readings.csv --until 2025-12-31";

/// Fit the values in a file's `[uncertain]` to piezometers and weirs, and flag any that has gone wrong
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    #[command(flatten)]
    input: super::Input,
    /// A CSV, Parquet or xlsx table: dates, then columns named after probes, water levels and outflow_BOUNDARY
    #[arg(long, value_name = "FILE")]
    readings: PathBuf,
    /// Fit the readings up to this date, judge the later ones, and exit with 1 if any instrument is flagged
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    #[command(flatten)]
    resolution: super::Resolution,
    /// Write report.html, calibrated.toml and residuals.csv to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(Debug, thiserror::Error)]
#[error("an instrument is flagged")]
struct Flagged;

pub fn run(args: Args, output: Output) -> Result {
    let (mut options, file) = (args.resolution.options(output)?, args.input.read(output)?);
    let readings = Readings::read(&file, &args.readings).map_err(Error::bad_input)?;
    readings.notes.iter().for_each(|own| output.warn(own));
    let rows_until = |text: &String| {
        (readings.clock.rows_until(text))
            .map_err(|error| Error::new(true, format!("--until {text:?} {error}")))
    };
    let until = args.until.as_ref().map(rows_until).transpose()?;
    let guard = (args.overwrite).guard(input_files(&file).iter().chain([&args.readings]));
    let claim = |out| guard.folder(out, Writer::Calibrate, FILE_NAMES);
    let folder = args.out.as_deref().map(claim).transpose()?;

    options.progress = output.counter(SOLVES);
    let calibration = calibrate(&file, &readings, until, &options)
        .map_err(|error| Error::new(error.is_bad_input(), error))?;
    drop(options);
    let account = Account {
        file: &file,
        readings: &readings,
        calibration: &calibration,
    };
    output.print_as(&calibration, Text(account))?;
    folder.map_or(Ok(()), |folder| {
        write(account, args.resolution.refine, folder)
    })?;
    match until.and(calibration.flagged().next()) {
        Some(_) => Err(Error::unmet(Flagged)),
        None => Ok(()),
    }
}

fn write(account: Account, refine: f64, folder: Folder) -> Result {
    let settings = account.calibration.settings();
    let calibrated = account.file.with(&settings).map_err(Error::failed)?;
    account.write_tables(&calibrated, folder.draft())?;
    // A transient model may have no steady flow to draw.
    let steady = analysis::solve(&calibrated.model.steady(), &Options::unstated(refine)).ok();
    page(account, steady.as_ref().map(|own| (&calibrated, own))).write(folder.draft())?;
    Ok(folder.publish()?)
}
