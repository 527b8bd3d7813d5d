//! How a command speaks to its caller.

mod overwrite;
mod progress;

use std::fmt::{self, Display};
use std::sync::Arc;

use serde::Serialize;

pub use overwrite::{Overwrite, REPLACE_ADVICE};

use crate::{Caller, Error, Result};

/// A command's hold on its caller.
#[derive(Clone, Copy)]
pub struct Output<'a>(pub &'a Arc<dyn Caller>);

impl Output<'_> {
    /// Gives a command's one result, as it displays and as it serialises.
    pub fn print(self, result: &(impl Display + Serialize)) -> Result {
        self.print_as(result, result)
    }

    /// The same for a result whose text is made apart from it.
    pub fn print_as(self, result: &impl Serialize, text: impl Display) -> Result {
        let json = || serde_json::to_string_pretty(result).map_err(Error::failed);
        self.0.show(&json, &text)
    }

    pub fn note(self, message: impl Display) {
        self.0.note(&message);
    }

    pub fn warn(self, message: impl Display) {
        self.0.warn(&message);
    }

    pub fn caller(&self) -> &dyn Caller {
        self.0.as_ref()
    }
}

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
