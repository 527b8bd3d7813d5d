//! `seepwrap solve`.

use std::path::PathBuf;

use analysis::AnalysisError;
use report::folder::{Folder, Writer};
use report::solution::{Record, Text, file_names};

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};

const EXAMPLE: &str = "\
Examples:
  seepwrap init dam > dam.toml
  seepwrap solve dam.toml --refine 2 --out results
  seepwrap solve dam.toml --set wraparound.length=70 --set dam.soil.ks=1e-7";

/// Solve a dam file or a model file
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    #[command(flatten)]
    input: super::Input,
    #[command(flatten)]
    resolution: super::Resolution,
    /// Also write report.html, result.vtu and CSV tables to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(args: Args, output: Output) -> Result {
    let (options, file) = (args.resolution.options()?, args.input.read()?);
    let guard = (args.overwrite).guard(
        file.model
            .mesh_file()
            .into_iter()
            .chain([&*args.input.file]),
    );
    let claim = |out| guard.folder(out, Writer::Solve, file_names(&file.model));
    let folder = args.out.as_deref().map(claim).transpose()?;
    let mut record = folder
        .as_ref()
        .map(|folder| Record::new(&file, &options, folder));
    let solution = analysis::solve_visiting(&file.model, &options, |moment| -> Result {
        Ok(record
            .as_mut()
            .map_or(Ok(()), |record| record.add_moment(moment))?)
    })?;
    output.print_as(&solution, Text(&solution))?;
    record.map_or(Ok(()), |record| record.finish(&solution))?;
    Ok(folder.map_or(Ok(()), Folder::publish)?)
}

impl From<AnalysisError> for Error {
    fn from(error: AnalysisError) -> Self {
        Self::new(error.is_bad_input(), error)
    }
}
