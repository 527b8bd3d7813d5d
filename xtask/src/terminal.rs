//! Results go to standard output; progress, notes and warnings to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use indicatif::ProgressDrawTarget;

use crate::{Caller, Error, Result};

pub struct Terminal {
    pub json: bool,
    pub program: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write to standard output: {0}")]
struct PrintError(io::Error);

impl Caller for Terminal {
    fn show(&self, json: &dyn Fn() -> Result<String>, text: &dyn Display) -> Result {
        let text = if self.json { json()? } else { text.to_string() };
        match writeln!(io::stdout(), "{}", text.trim_end()) {
            // A reader that has seen enough, such as `head`, is no failure.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::failed(PrintError(error)))
            }
            _ => Ok(()),
        }
    }

    fn note(&self, message: &dyn Display) {
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{message}");
    }

    fn warn(&self, message: &dyn Display) {
        self.note(&format_args!("warning: {message}"));
    }

    /// It shows only if standard error is a terminal.
    fn bar_target(&self) -> ProgressDrawTarget {
        ProgressDrawTarget::stderr()
    }

    fn program(&self) -> io::Result<PathBuf> {
        self.program.clone().map_or_else(std::env::current_exe, Ok)
    }
}
