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
        Seen::of(rows.iter().copied().map(self.measured(*value, measure)))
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

    fn measured<'a>(&'a self, value: DamValue, measure: Measure) -> impl Fn(usize) -> Cell<'a> {
        let (cell, height, blanket) = (self.cell(value), self.number("H"), self.number("Lt"));
        move |row| match (measure, cell(row)) {
            (Measure::OverHeight, Cell::Number(size)) => Cell::of(size / height(row)),
            (Measure::PastBlanket, Cell::Absent) => Cell::Number(0.0),
            (Measure::PastBlanket, Cell::Number(size)) => match blanket(row) {
                blanket if size <= blanket || are_alike(size, blanket) => Cell::Number(0.0),
                blanket => Cell::of((size - blanket) / height(row)),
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

    /// Gives whether a row's dam meets the condition; `None` if all do, for want of the column.
    pub fn test<'a>(&'a self, columns: &'a DamColumns) -> Option<impl Fn(usize) -> bool> {
        let value = self.value()?;
        let mut all = self.levels.iter().map(|(_, seen)| seen).chain([&self.seen]);
        if !columns.has(value) && all.all(|seen| seen.admits(value.blank())) {
            return None;
        }
        let cell = columns.measured(*value, self.measure);
        let leader = columns.number(value.leader.unwrap_or_default());
        let pairs = self.levels.array_windows();
        let gaps = Vec::from_iter(pairs.map(|[(from, below), (to, above)]| {
            (*from..*to, Seen::of(below.cells().chain(above.cells())))
        }));
        // What came with this level of the leader counts, or else with the two on either side of it.
        Some(move |row| {
            let leader = leader(row);
            let at = self.levels.iter().find(|(at, _)| are_alike(*at, leader));
            let between = || Some(&gaps.iter().find(|(gap, _)| gap.contains(&leader))?.1);
            let around = at.map(|(_, seen)| seen).or_else(between);
            around.unwrap_or(&self.seen).admits(cell(row))
        })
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
