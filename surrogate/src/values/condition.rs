//! What a model's dams had in one value, so that a table's own column can be held against it.

use serde::{Deserialize, Serialize};

use super::seen::{Cell, Seen, are_alike};
use super::{DAM_VALUES, DamColumns, DamValue, Nature, ROCKFILL};

/// A leader with more values than this is taken to fill its range.
const MOST_LEVELS: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Condition {
    name: String,
    measure: Measure,
    seen: Seen,
    /// Where an input tells the value: that input's levels, rising, and what each came with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    levels: Vec<(f64, Seen)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Measure {
    Plain,
    OverHeight,
    /// How far it passes the blanket drain, over H. The inputs place the drain's tip by `Lt`.
    PastBlanket,
}

impl DamColumns {
    /// What these dams have in each value that matters. The range of a model's `inputs` is its own.
    pub(crate) fn conditions(&self, inputs: &[String]) -> Vec<Condition> {
        if !self.are_dams() {
            return Vec::new();
        }
        let dams = self.dams();
        let mut conditions = Vec::new();
        for value in self.values().filter(|value| value.matters()) {
            let is_input = inputs
                .iter()
                .any(|name| DamValue::named(name) == Some(value));
            if !is_input || matches!(value.nature, Nature::Part(_)) {
                conditions.push(Condition::new(
                    self,
                    &dams,
                    value,
                    self.measure(value, &dams),
                ));
            }
            if value.name == ROCKFILL {
                conditions.push(Condition::new(self, &dams, value, Measure::PastBlanket));
            }
        }
        conditions
    }

    /// A size is taken over H, unless only its length in metres is the same for all.
    pub(super) fn measure(&self, value: &DamValue, dams: &[usize]) -> Measure {
        let varies = |measure| self.seen(value, measure, dams).varies();
        match value.is_size() && (varies(Measure::Plain) || !varies(Measure::OverHeight)) {
            true => Measure::OverHeight,
            false => Measure::Plain,
        }
    }

    pub(super) fn seen(&self, value: &DamValue, measure: Measure, rows: &[usize]) -> Seen {
        Seen::of(rows.iter().map(|&row| self.measured(value, measure, row)))
    }

    /// What came with each level of the value's leader, if that is enough to tell the value.
    pub(super) fn levels(
        &self,
        value: &DamValue,
        measure: Measure,
        dams: &[usize],
    ) -> Vec<(f64, Seen)> {
        let Some(leader) = value.leader.and_then(|name| self.numbers(name)) else {
            return Vec::new();
        };
        let mut dams = dams.to_vec();
        dams.retain(|&row| leader[row].is_finite());
        dams.sort_by(|&a, &b| leader[a].total_cmp(&leader[b]));
        let levels: Vec<_> = (dams.chunk_by(|&a, &b| are_alike(leader[a], leader[b])))
            .map(|rows| (leader[rows[0]], self.seen(value, measure, rows)))
            .collect();
        // Anything would seem to follow a leader that never repeats.
        let repeats = levels.len() <= MOST_LEVELS.min(dams.len() / 2);
        let tells = match value.nature {
            Nature::Part(_) => true,
            _ => levels.len() > 1 && !levels.iter().any(|(_, seen)| seen.varies()),
        };
        if repeats && tells { levels } else { Vec::new() }
    }

    fn measured(&self, value: &DamValue, measure: Measure, row: usize) -> Cell<'_> {
        let over_height = |length: f64| Cell::of(length / self.number("H", row));
        match (measure, self.cell(value, row)) {
            (Measure::OverHeight, Cell::Number(size)) => over_height(size),
            (Measure::PastBlanket, Cell::Absent) => Cell::Number(0.0),
            (Measure::PastBlanket, Cell::Number(size)) => match self.number("Lt", row) {
                blanket if size <= blanket || are_alike(size, blanket) => Cell::Number(0.0),
                blanket => over_height(size - blanket),
            },
            (_, cell) => cell,
        }
    }
}

impl Condition {
    fn new(columns: &DamColumns, dams: &[usize], value: &DamValue, measure: Measure) -> Self {
        let seen = columns.seen(value, measure, dams);
        let is_told = seen.varies() && measure != Measure::PastBlanket;
        Self {
            name: value.name.into(),
            levels: match is_told {
                true => columns.levels(value, measure, dams),
                false => Vec::new(),
            },
            measure,
            seen,
        }
    }

    /// That each optional value is left to its default.
    pub fn defaults() -> impl Iterator<Item = Self> {
        let optional = DAM_VALUES.iter().filter(|value| value.is_optional());
        optional.map(|value| Self {
            name: value.name.into(),
            measure: Measure::Plain,
            seen: Seen::of([Cell::Absent]),
            levels: Vec::new(),
        })
    }

    pub fn value(&self) -> Option<&'static DamValue> {
        DAM_VALUES.iter().find(|value| value.name == self.name)
    }

    /// Whether the dam of this row meets the condition.
    pub fn admits(&self, columns: &DamColumns, row: usize) -> bool {
        self.value().is_none_or(|value| {
            let cell = columns.measured(value, self.measure, row);
            let leader = value.leader.map(|name| columns.number(name, row));
            let around = leader.and_then(|leader| self.around(leader));
            around.as_ref().unwrap_or(&self.seen).admits(cell)
        })
    }

    /// What came with this level of the leader, or with the two on either side of it.
    fn around(&self, leader: f64) -> Option<Seen> {
        let mut levels = self.levels.iter();
        if let Some((_, seen)) = levels.find(|(level, _)| are_alike(*level, leader)) {
            return Some(seen.clone());
        }
        let mut pairs = self.levels.array_windows();
        let [(_, below), (_, above)] = pairs.find(|[a, b]| (a.0..b.0).contains(&leader))?;
        Some(Seen::of(below.cells().chain(above.cells())))
    }

    /// Says that a row fails it.
    pub fn explain(&self) -> String {
        let (quantity, trained) = self.describe();
        match self.seen.is_only_absent() {
            true => format!("{} is given, and no trained dam had one", self.name),
            false => format!("{quantity} is outside the trained {trained}"),
        }
    }

    /// What is measured, and what the model's dams had.
    pub fn describe(&self) -> (String, String) {
        let name = &self.name;
        let quantity = match self.measure {
            Measure::Plain => name.clone(),
            Measure::OverHeight => format!("{name}/H"),
            Measure::PastBlanket => format!("max({name} - Lt, 0)/H"),
        };
        let leader = self.value().and_then(|value| value.leader);
        match leader.filter(|_| !self.levels.is_empty()) {
            Some(leader) => (quantity, format!("{}, as goes with {leader}", self.seen)),
            None => (quantity, self.seen.to_string()),
        }
    }
}
