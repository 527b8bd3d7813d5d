//! `seepwrap init`.

use scenarios::dam::Dam;
use scenarios::model::Model;
use scenarios::study::Study;

use crate::error::Result;
use crate::output::{FileText, Output};

const EXAMPLE: &str = "\
Example:
  seepwrap init dam > dam.toml";

/// Print a commented starter file that works as it stands
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The kind of file
    #[arg(ignore_case = true)]
    kind: Kind,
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
    output.print(&FileText { text })
}
