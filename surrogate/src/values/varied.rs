//! Which values vary between the dams of a table, and which of those a model needs as inputs.

use std::fmt;

use super::condition::Measure;
use super::seen::{Cell, Seen};
use super::{DamColumns, DamValue, Nature, ROCKFILL};
use crate::{CUTOFF_DEPTH, cutoff};

/// What a value that varies is to a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It must be an input.
    Input,
    /// It stays within the sizes that this flag of the paper's stands for.
    Flagged(&'static str),
    /// The same, but some rows have the part without this flag, or the flag without the part.
    Contradicts(&'static str),
    /// Each level of this input has one value of it.
    Follows(&'static str),
    /// Steady flow does not depend on it.
    Storage,
    /// It must be an input, but it is a name.
    Label,
    /// It must be an input, but some dams have no number for it.
    Incomplete,
}

impl DamColumns {
    /// Each value that varies, with its role. A size varies when its ratio to H does.
    pub fn varied(&self) -> Vec<(&'static DamValue, Role)> {
        if !self.are_dams() {
            return Vec::new();
        }
        let dams = self.dams();
        let roles = self
            .values()
            .map(|value| Some((value, self.role(value, &dams)?)));
        roles.flatten().collect()
    }

    fn role(&self, value: &DamValue, dams: &[usize]) -> Option<Role> {
        let measure = self.measure(value, dams);
        let seen = self.seen(value, measure, dams);
        if !seen.varies() {
            return None;
        }
        let number = self.number(value.name);
        let is_empty = |&row: &usize| number(row).is_nan();
        Some(match (value.nature, value.leader) {
            (Nature::Storage, _) => Role::Storage,
            (Nature::Part(sizes), Some(flag)) if self.is_flagged(value, sizes, dams) => {
                let flags = self.number(flag);
                let agrees = |&row: &usize| cutoff::agree(flags(row), number(row));
                match value.name == CUTOFF_DEPTH && !dams.iter().all(agrees) {
                    true => Role::Contradicts(flag),
                    false => Role::Flagged(flag),
                }
            }
            (Nature::Number | Nature::Usually(_) | Nature::Label, Some(leader))
                if !self.levels(value, measure, dams).is_empty() =>
            {
                Role::Follows(leader)
            }
            _ if value.is_label() => Role::Label,
            _ if dams.iter().any(is_empty) => Role::Incomplete,
            _ => Role::Input,
        })
    }

    /// Whether a flag says enough: the part has one size, or only those of the paper.
    fn is_flagged(&self, value: &DamValue, sizes: [f64; 2], dams: &[usize]) -> bool {
        let seen = self.seen(value, Measure::OverHeight, dams);
        let present = || seen.cells().filter(|&cell| cell != Cell::Absent);
        let papers = Seen::of(sizes.map(Cell::Number));
        let is_usual = !Seen::of(present()).varies() || present().all(|cell| papers.admits(cell));
        let past = self.seen(value, Measure::PastBlanket, dams);
        let moves_the_drain =
            value.name == ROCKFILL && past.cells().any(|cell| cell != Cell::Number(0.0));
        is_usual && !moves_the_drain
    }
}

/// Why a value with this role is no input.
impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input => write!(f, "not among the chosen inputs"),
            Self::Flagged(flag) => write!(f, "the flag {flag} stands for these sizes"),
            Self::Contradicts(flag) => write!(
                f,
                "at odds with {flag} in some rows, so only {flag} is used; make it above 0 just where {flag} is 1"
            ),
            Self::Follows(leader) => write!(f, "told by {leader}"),
            Self::Storage => write!(f, "of no effect on steady flow"),
            Self::Label => write!(f, "a name, where a network takes numbers"),
            Self::Incomplete => write!(f, "without a number for some of the dams"),
        }
    }
}
