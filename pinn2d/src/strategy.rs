//! The paper's two ways to find a boundary that is not known beforehand.

use std::fmt;

use serde::Serialize;

/// How the free surface is represented.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// It is found among sampled points, where the head equals the height.
    Explicit,
    /// A second network learns it.
    Implicit,
}

impl Strategy {
    /// Both, in the paper's order.
    pub const ALL: [Self; 2] = [Self::Explicit, Self::Implicit];
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Explicit => "explicit",
            Self::Implicit => "implicit",
        })
    }
}
