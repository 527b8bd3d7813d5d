//! `seepwrap verify`.

use std::path::PathBuf;

use analysis::verify::{Case, EXAMPLES};
use clap::builder::PossibleValuesParser;
use pipeline::verify::{cases, verify};

use crate::error::{Error, Result};
use crate::output::{Output, Overwrite};

const EXAMPLE: &str = "\
Example:
  seepwrap verify
  seepwrap verify bowles clement --refine 2 --out examples";

/// Run the published cases, and print expected, computed and error
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The cases to run [default: all]
    #[arg(value_name = "CASE", ignore_case = true, value_parser = PossibleValuesParser::new(cases().map(|case| case.name)))]
    names: Vec<String>,
    #[command(flatten)]
    resolution: super::Resolution,
    /// Also save the cases' model files in this folder, as examples for `solve`
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(args: Args, output: Output) -> Result {
    let options = args.resolution.options(output)?;
    if let Some(folder) = &args.out {
        save_examples(folder, args.overwrite, output)?;
    }
    let is_wanted = |case: &Case| {
        args.names.is_empty()
            || args
                .names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(case.name))
    };
    let verification = verify(&Vec::from_iter(cases().filter(is_wanted)), &options)?;
    output.print_as(&verification, report::verify::Text(&verification))?;
    let missed = verification.cases.iter().filter(|case| !case.passed);
    let missed: Vec<_> = missed.map(|case| case.name).collect();
    if missed.is_empty() {
        Ok(())
    } else {
        Err(Error::unmet(Missed(missed)))
    }
}

/// A file that is already there is kept unless forced: it may be an example that the user has built on.
fn save_examples(folder: &std::path::Path, overwrite: Overwrite, output: Output) -> Result {
    for example in EXAMPLES {
        let path = folder.join(example.name);
        if path.exists() && !overwrite.force {
            output.note(format_args!("kept the existing {}", path.display()));
        } else {
            tables::write_file(&path, example.text)?;
        }
    }
    Ok(())
}

#[derive(Debug, thiserror::Error)]
#[error("not within tolerance: {}", .0.join(", "))]
struct Missed(Vec<&'static str>);
