//! Results go to standard output; progress, notes and warnings to standard error.

mod overwrite;
pub mod progress;

use std::fmt::{self, Display};
use std::io::{self, Write};

use serde::Serialize;

pub use overwrite::{Overwrite, REPLACE_ADVICE};

use crate::error::{Error, Result};

/// How the user asked to see results.
#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a command's one result: as it displays or, with `--json`, as it serialises.
    pub fn print(self, result: &(impl Display + Serialize)) -> Result {
        self.print_as(result, result)
    }

    /// The same for a result whose text is made apart from it.
    pub fn print_as(self, result: &impl Serialize, text: impl Display) -> Result {
        let text = if self.json {
            serde_json::to_string_pretty(result).map_err(Error::failed)?
        } else {
            text.to_string()
        };
        match writeln!(io::stdout(), "{}", text.trim_end()) {
            // A reader that has seen enough, such as `head`, is no failure.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::failed(PrintError(error)))
            }
            _ => Ok(()),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write to standard output: {0}")]
struct PrintError(io::Error);

/// A result that is the text of a file, for the user to save.
#[derive(Serialize)]
pub struct FileText<'a> {
    pub text: &'a str,
}

impl Display for FileText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)
    }
}

/// Tells the user something that is not the result.
pub fn note(message: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{message}");
}

/// A [`note`] marked as a warning.
pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}
