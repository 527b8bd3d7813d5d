//! The error that every bad input file ends in.

use std::{fmt, io};

/// Where something was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file's name, as the user gave it.
    pub file: String,
    /// The line, counted from 1; `None` for the file as a whole.
    pub line: Option<usize>,
}

impl Place {
    /// Something as a whole, such as a file.
    pub fn named(name: impl Into<String>) -> Self {
        let file = name.into();
        Self { file, line: None }
    }

    /// An error at this place.
    pub fn error(&self, problem: impl fmt::Display) -> InputError {
        InputError::Invalid {
            place: self.clone(),
            problem: problem.to_string(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.file),
            None => f.write_str(&self.file),
        }
    }
}

/// Why an input file was refused.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    /// The file could not be read.
    #[error("cannot read {file}: {cause}")]
    Unreadable {
        /// The file's name.
        file: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The text is not TOML.
    #[error("{place}: {problem}")]
    Syntax {
        /// Where parsing stopped.
        place: Place,
        /// The offending line and its likely fix.
        problem: String,
    },
    /// A key or value is missing, unknown or out of range.
    #[error("{place}: {problem}")]
    Invalid {
        /// Where it was written.
        place: Place,
        /// The key, the value and the fix.
        problem: String,
    },
}

impl InputError {
    /// The same error, with when it arises.
    pub(crate) fn during(self, when: &str) -> Self {
        match self {
            Self::Invalid { place, problem } => place.error(format!("{when}, {problem}")),
            other => other,
        }
    }
}

/// The fix for an unknown `word`: the nearest candidate or, when none is near, all of them.
pub fn suggestion(word: &str, candidates: &[impl AsRef<str>]) -> String {
    let names = || candidates.iter().map(AsRef::as_ref);
    match fem3d::closest_name(word, names()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("choose from {}", names().collect::<Vec<_>>().join(", ")),
    }
}

/// The start of `text`, on one line and short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut characters = text.trim().chars().filter(|c| !c.is_control());
    let start: String = characters.by_ref().take(LONGEST).collect();
    if characters.next().is_some() {
        start + "…"
    } else {
        start
    }
}
