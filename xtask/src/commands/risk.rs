//! `seepwrap risk`.

use crate::error::{Error, Result};
use crate::output::Output;

/// Not built yet
#[derive(clap::Args)]
#[command(after_help = "Example: none")]
pub struct Args {}

pub fn run(_: Args, _: Output) -> Result {
    Err(Error::new(false, "this command is not built yet"))
}
