//! `seepwrap expand`.

use crate::error::{Error, Result};
use crate::output::{FileText, Output};

const EXAMPLE: &str = "\
Example:
  seepwrap expand dam.toml > model.toml";

/// Print the model file that a dam file stands for, to go on from by hand
#[derive(clap::Args)]
#[command(after_help = EXAMPLE, mut_arg("file", |file| file.help("A dam file")))]
pub struct Args {
    #[command(flatten)]
    input: super::Input,
}

pub fn run(args: Args, output: Output) -> Result {
    let text = args
        .input
        .read(output)?
        .expansion()
        .map_err(Error::bad_input)?;
    output.print(&FileText { text: &text })
}
