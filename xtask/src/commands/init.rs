//! `seepwrap init`.

use std::path::{Path, PathBuf};

use scenarios::dam::Dam;
use scenarios::model::Model;
use scenarios::study::Study;

use crate::error::Result;
use crate::output::{FileText, Output, Overwrite};

const EXAMPLE: &str = "\
Example:
  seepwrap init dam --out dam.toml";

/// Print or save a commented starter file that works as it stands
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The kind of file
    #[arg(ignore_case = true)]
    kind: Kind,
    /// Save it as this file, in place of printing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(Clone, clap::ValueEnum)]
enum Kind {
    /// A dam beside a spillway wall, for `solve` and `design`
    Dam,
    /// A family of dams, for `sweep`
    Study,
    /// Any section or mesh, for `solve` and `design`
    Model,
}

pub fn run(args: Args, output: Output) -> Result {
    let text = match args.kind {
        Kind::Dam => Dam::STARTER,
        Kind::Study => Study::STARTER,
        Kind::Model => Model::STARTER,
    };
    let Some(out) = args.out else {
        return output.print(&FileText { text });
    };
    // Any change to a starter is the user's own work.
    let is_untouched = |path: &Path| std::fs::read(path).is_ok_and(|own| own == text.as_bytes());
    (args.overwrite.guard(None::<&Path>)).file(&out, is_untouched)?;
    tables::write_file(&out, text)?;
    output.print_as(&FileText { text }, format_args!("Wrote {}", out.display()))
}
