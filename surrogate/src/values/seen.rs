//! The values that a column has had.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::rounded;

/// The share by which a number may pass the end of a range, for the rounding of a drawing.
const SLACK: f64 = 0.02;
/// Numbers this close, as a share, are one number rounded two ways.
const ROUNDING: f64 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cell<'a> {
    /// The table does not say.
    Unknown,
    /// The dam has no such part, or the default one.
    Absent,
    Number(f64),
    Label(&'a str),
}

impl Cell<'_> {
    pub fn of(number: f64) -> Self {
        match number.is_finite() {
            true => Self::Number(number),
            false => Self::Unknown,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Seen {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    range: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    labels: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    absent: bool,
}

impl Seen {
    pub fn of<'a>(cells: impl IntoIterator<Item = Cell<'a>>) -> Self {
        let mut seen = Self::default();
        for cell in cells {
            match cell {
                Cell::Unknown => {}
                Cell::Absent => seen.absent = true,
                Cell::Number(number) => {
                    let [least, most] = seen.range.unwrap_or([number; 2]);
                    seen.range = Some([least.min(number), most.max(number)]);
                }
                Cell::Label(label) => drop(seen.labels.insert(label.to_lowercase())),
            }
        }
        seen
    }

    /// Cells that would give it again.
    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        let numbers = self.range.into_iter().flatten().map(Cell::Number);
        let labels = self.labels.iter().map(|label| Cell::Label(label));
        numbers
            .chain(labels)
            .chain(self.absent.then_some(Cell::Absent))
    }

    pub fn varies(&self) -> bool {
        let numbers = self
            .range
            .map_or(0, |[a, b]| if are_alike(a, b) { 1 } else { 2 });
        numbers + self.labels.len() + usize::from(self.absent) > 1
    }

    pub fn is_only_absent(&self) -> bool {
        self.cells().eq([Cell::Absent])
    }

    pub fn admits(&self, cell: Cell<'_>) -> bool {
        match cell {
            Cell::Unknown => true,
            Cell::Absent => self.absent,
            Cell::Number(number) => self.range.is_some_and(|[least, most]| {
                (least - SLACK * least.abs()..=most + SLACK * most.abs()).contains(&number)
            }),
            Cell::Label(label) => {
                self.labels.contains(label) || self.labels.contains(&label.to_lowercase())
            }
        }
    }
}

pub(super) fn are_alike(a: f64, b: f64) -> bool {
    (a - b).abs() <= ROUNDING * a.abs().max(b.abs())
}

/// As in `none or 0.167 to 0.333`.
impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = self
            .range
            .map(|[least, most]| match are_alike(least, most) {
                true => rounded(least),
                false => format!("{} to {}", rounded(least), rounded(most)),
            });
        let mut choices: Vec<&str> = self
            .labels
            .iter()
            .chain(&range)
            .map(String::as_str)
            .collect();
        if self.absent || choices.is_empty() {
            choices.insert(0, "none");
        }
        f.write_str(&choices.join(" or "))
    }
}
