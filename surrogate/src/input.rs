//! How a network sees a column.

use serde::{Deserialize, Serialize};

/// What a column holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A number.
    #[default]
    Plain,
    /// A number above zero, whose logarithm is seen.
    Logarithm,
    /// A position among these labels. Each is an input of its own, which is 0 or 1.
    Choice(Vec<String>),
}

impl Kind {
    /// The number of the network's inputs that it takes.
    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Plain | Self::Logarithm => 1,
            Self::Choice(labels) => labels.len(),
        }
    }

    /// Those inputs, for a column's `value`.
    pub(crate) fn seen(&self, value: f64) -> impl Iterator<Item = f64> {
        (0..self.width()).map(move |index| match self {
            Self::Plain => value,
            Self::Logarithm => value.ln(),
            Self::Choice(_) => f64::from(value == index as f64),
        })
    }
}
