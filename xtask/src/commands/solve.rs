//! `seepwrap solve`.

use std::path::PathBuf;

use analysis::AnalysisError;
use analysis::accuracy::{Accuracy, Tolerance};
use report::folder::{Folder, RecordError, Writer};
use report::solution::{Record, Text, file_names, input_files};

use crate::Kept;
use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};

const EXAMPLE: &str = "\
Examples:
  seepwrap init dam --out dam.toml
  seepwrap solve dam.toml --tolerance 0.5% --out results
  seepwrap solve dam.toml --set wraparound.length=70 --set dam.soil.ks=1e-7";

/// Solve a dam file or a model file
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    #[command(flatten)]
    input: super::Input,
    #[command(flatten)]
    resolution: super::Resolution,
    /// Refine until the estimated errors are within this share, as in 0.2%: of the discharge, of
    /// each contact gradient, and of the net head
    #[arg(long, value_name = "SHARE", allow_hyphen_values = true)]
    tolerance: Option<Tolerance>,
    /// Estimate the mesh's error in a transient run too, by running it on a second mesh
    #[arg(long)]
    estimate: bool,
    /// Also write report.html, result.vtu, section.dxf and CSV tables to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(Debug, thiserror::Error)]
#[error("the tolerance was not met; the results say what was reached")]
struct NotMet;

pub fn run(args: Args, output: Output) -> Result {
    let (mut options, file) = (args.resolution.options(output)?, args.input.read(output)?);
    options.accuracy = match (args.tolerance, args.estimate) {
        (Some(tolerance), _) => Accuracy::Within(tolerance),
        (None, true) => Accuracy::Estimated,
        (None, false) => Accuracy::Usual,
    };
    let guard = args.overwrite.guard(input_files(&file));
    let claim = |out| guard.folder(out, Writer::Solve, file_names(&file));
    let folder = args.out.as_deref().map(claim).transpose()?;
    let mut record = folder.as_ref().map(|folder| Record::new(&file, folder));
    let solution = analysis::solve_visiting(&file.model, &options, |moment| -> Result {
        Ok(record
            .as_mut()
            .map_or(Ok(()), |record| record.add_moment(moment))?)
    })?;
    let limits = &file.load_cases[0].limits;
    output.print_as(&solution.judged(limits), Text(&solution, &file))?;
    record.map_or(Ok(()), |record| record.finish(&solution, &options))?;
    folder.map_or(Ok(()), Folder::publish)?;
    let is_met = solution.tolerance.is_none_or(|own| own.met);
    output
        .caller()
        .keep(Kept::Flow(file.into(), solution.into()));
    is_met.then_some(()).ok_or(Error::unmet(NotMet))
}

impl From<RecordError> for Error {
    fn from(error: RecordError) -> Self {
        Self::failed(error)
    }
}

impl From<AnalysisError> for Error {
    fn from(error: AnalysisError) -> Self {
        Self::new(error.is_bad_input(), error)
    }
}
