//! `--force`, and the options that mend a refusal to write.

use std::path::Path;

use report::folder::{Guard, PublishError, Refusal};

use crate::error::Error;

/// What mends most refusals.
pub const REPLACE_ADVICE: &str = "choose another --out, or pass --force to replace it";

/// The option of every command that writes files.
#[derive(Clone, Copy, clap::Args)]
pub struct Overwrite {
    /// Replace what is in the way: an input, a read-only file, or one that this command did not write
    #[arg(long)]
    pub force: bool,
}

impl Overwrite {
    /// The guard of a command that reads these files or folders.
    pub fn guard(self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Guard {
        Guard::new(inputs, self.force)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let advice = match &refusal {
            Refusal::Input(_) | Refusal::ReadOnly(_) | Refusal::OtherKind(_) => REPLACE_ADVICE,
            Refusal::WithinInput { .. } => "choose another --out, or pass --force",
            Refusal::OtherRun { .. } => {
                "choose another --out, or pass --force to remove that run's files"
            }
            Refusal::Folder(_) => "move it, or choose another --out",
            Refusal::Busy(_) => "wait for it, or choose another --out",
            Refusal::NoFolder { path, cause } => {
                let path = path.display();
                let message = format!("cannot use {path} as a folder for --out: {cause}");
                return Self::BadInput(message.into());
            }
        };
        Self::bad_input(refusal).advise(advice)
    }
}

impl From<PublishError> for Error {
    fn from(error: PublishError) -> Self {
        match error {
            PublishError::Refused(refusal) => refusal.into(),
            PublishError::Write(error) => error.into(),
        }
    }
}
