//! Who a command works for: a terminal, or a program.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use analysis::Solution;
use indicatif::ProgressDrawTarget;
use scenarios::ModelFile;
use scenarios::input::Document;
use tables::Table;

use crate::Result;

/// Takes all that a command has to say, and may stand in for its input file.
pub trait Caller: Send + Sync {
    /// Takes the command's one result, in either form or both.
    fn show(&self, json: &dyn Fn() -> Result<String>, text: &dyn Display) -> Result;

    /// Takes a remark that is not the result.
    fn note(&self, message: &dyn Display);

    /// Takes a reason to doubt the result.
    fn warn(&self, message: &dyn Display);

    /// Where to draw a progress bar.
    fn bar_target(&self) -> ProgressDrawTarget;

    /// Whether the work is to stop. It is asked often, and from any thread.
    fn has_cancelled(&self) -> bool {
        false
    }

    /// A dam, model or study in place of the file that the arguments name.
    fn document(&self) -> Option<Document> {
        None
    }

    /// Rows to predict for, in place of the file that the arguments name.
    fn table(&self) -> Option<Table> {
        None
    }

    /// Takes what the result was made from.
    fn keep(&self, _: Kept) {}

    /// What a cluster's jobs run.
    fn program(&self) -> io::Result<PathBuf> {
        std::env::current_exe()
    }
}

/// More of a result than is shown.
pub enum Kept {
    /// A whole flow, and the file that it is of.
    Flow(Box<ModelFile>, Box<Solution>),
    /// Every row.
    Table(Table),
}
