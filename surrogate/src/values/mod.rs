//! All that a table can say about a dam, which is more than a model's inputs.
//!
//! In training, a value that varies must become an input unless the other inputs stand for it.
//! In prediction, a value that is not an input can still show a dam to be out of range.

mod columns;
mod condition;
mod seen;
mod varied;

pub use columns::{Cells, DamColumns};
pub(crate) use condition::Condition;
pub(crate) use seen::{Cell, Seen};
pub use varied::Role;

use crate::CUTOFF_DEPTH;
use Nature::{Label, Number, Optional, OptionalLabel, Part, Size, Storage, Usually};

/// A value of a dam, as a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DamValue {
    /// Its name in a sweep's dataset.
    pub name: &'static str,
    /// Another name that a table may give it.
    alias: Option<&'static str>,
    nature: Nature,
    /// The input that may be enough to tell it.
    leader: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Nature {
    Number,
    /// A length that grows with the dam.
    Size,
    /// The size of a part, or 0 without it. The paper's flag for it stands for these sizes over H.
    Part([f64; 2]),
    /// A size that is left empty for its default.
    Optional,
    /// A number that has this value unless a table says otherwise. A curve's `lambda` is never 0.
    Usually(f64),
    Label,
    /// A name that is left empty for its default.
    OptionalLabel,
    /// What steady flow does not depend on.
    Storage,
}

pub(crate) const ROCKFILL: &str = "rockfill_width";

const fn value(name: &'static str, nature: Nature) -> DamValue {
    DamValue {
        name,
        alias: None,
        nature,
        leader: None,
    }
}

/// The eleven of the paper's inputs that describe the dam, and then what they omit.
pub const DAM_VALUES: &[DamValue] = &[
    value("km", Number),
    value("H", Number),
    value("im", Number),
    value("ij", Number),
    value("Bc", Size),
    value("zs", Size),
    value("Wa", Size),
    value("Lt", Size),
    value("E", Number),
    value("kf", Number),
    value("T", Number),
    value(ROCKFILL, Part([1.0 / 3.0, 1.0]))
        .or("drain.rockfill_width")
        .after("E"),
    value(CUTOFF_DEPTH, Part([1.0 / 6.0, 1.0 / 3.0]))
        .or("foundation.cutoff_depth")
        .after("T"),
    value("dam.length", Size),
    value("dam.tailwater_level", Size).or("tailwater_level"),
    value("foundation.thickness", Size),
    value("foundation.extent", Optional),
    value("foundation.cutoff_soil", OptionalLabel).or("cutoff_soil"),
    value("zones", OptionalLabel),
    value("wraparound.base", Optional),
    value("contact.factor", Number),
    value("contact.thickness", Number).after("H"),
    value("dam.soil.anisotropy", Number)
        .or("anisotropy")
        .after("km"),
    value("dam.soil.curve", Label).after("km"),
    value("dam.soil.alpha", Number).after("km"),
    value("dam.soil.n", Number).after("km"),
    value("dam.soil.air_entry", Number).after("km"),
    value("dam.soil.angle", Usually(0.0))
        .or("angle")
        .after("km"),
    value("dam.soil.lambda", Usually(0.0)).after("km"),
    value("dam.soil.l", Usually(0.5)).after("km"),
    value("dam.soil.theta_r", Storage),
    value("dam.soil.theta_s", Storage),
    value("dam.soil.specific_storage", Storage),
    value("foundation.soil.anisotropy", Number).after("kf"),
    value("foundation.soil.curve", Label).after("kf"),
    value("foundation.soil.alpha", Number).after("kf"),
    value("foundation.soil.n", Number).after("kf"),
    value("foundation.soil.air_entry", Number).after("kf"),
    value("foundation.soil.angle", Usually(0.0)).after("kf"),
    value("foundation.soil.lambda", Usually(0.0)).after("kf"),
    value("foundation.soil.l", Usually(0.5)).after("kf"),
    value("foundation.soil.theta_r", Storage),
    value("foundation.soil.theta_s", Storage),
    value("foundation.soil.specific_storage", Storage),
];

impl DamValue {
    const fn or(mut self, alias: &'static str) -> Self {
        self.alias = Some(alias);
        self
    }

    const fn after(mut self, leader: &'static str) -> Self {
        self.leader = Some(leader);
        self
    }

    /// The value that a column of this name holds, in any letter case.
    pub fn named(column: &str) -> Option<&'static Self> {
        let is_named = |value: &&Self| value.names().any(|name| name.eq_ignore_ascii_case(column));
        DAM_VALUES.iter().find(is_named)
    }

    /// The names that its column may have, its own first. Underscores may stand for dots.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let names = std::iter::once(self.name).chain(self.alias);
        names.flat_map(|name| [name.to_owned(), name.replace('.', "_")])
    }

    /// Whether its cells are names, and not numbers.
    pub fn is_label(&self) -> bool {
        matches!(self.nature, Label | OptionalLabel)
    }

    /// Whether a dam has its default unless a table says otherwise.
    fn is_optional(&self) -> bool {
        matches!(self.nature, Optional | OptionalLabel | Usually(_))
    }

    /// What an empty cell says of it, or a table without its column.
    fn blank(&self) -> Cell<'static> {
        match self.is_optional() {
            true => Cell::Absent,
            false => Cell::Unknown,
        }
    }

    /// Whether steady flow depends on it.
    pub fn matters(&self) -> bool {
        self.nature != Storage
    }

    /// Whether it grows with the dam's height.
    pub(crate) fn is_size(&self) -> bool {
        matches!(self.nature, Size | Part(_) | Optional)
    }
}
