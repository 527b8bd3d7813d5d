//! The units of a record's columns.

use tables::{Header, Record};

use super::Source;
use crate::input::{Dimension, InputError, UnitError};

/// Without a unit, a rate above this many m/s is surely millimetres.
const FASTEST_BARE_RATE: f64 = 1e-3;

/// The size of a column's unit, in SI units.
pub(super) enum Unit {
    /// Of the dimension that was asked for.
    Own(f64),
    /// A length where a rate was asked for: each number is an interval's total.
    Depth(f64),
}

impl Source<'_> {
    pub(super) fn unit(&self, dimension: Dimension) -> Result<Unit, InputError> {
        let is_rate = dimension == Dimension::Velocity;
        let read = |unit: &str| match Dimension::Length.unit(unit) {
            Ok(size) if is_rate && !unit.is_empty() => Ok(Unit::Depth(size)),
            _ => dimension.unit(unit).map(Unit::Own),
        };
        if let Some(given) = self.table.get("unit") {
            return read(given.text()?).map_err(|error| given.error(error));
        }
        let name = self.header.name.to_lowercase();
        if self.header.unit.is_none()
            && !is_rate
            && (name.ends_with("_in") || name.ends_with(" in"))
        {
            return Err(self.problem("its name may or may not mean inches; add `unit`"));
        }
        let is_slow = |number: &f64| number.abs() < FASTEST_BARE_RATE;
        match unit_in(&self.header, read) {
            Ok(Some(unit)) => Ok(unit),
            Ok(None) if !is_rate || self.numbers.iter().flatten().all(is_slow) => Ok(Unit::Own(1.0)),
            Ok(None) => Err(self.problem(
                "it has no unit; add unit = \"mm\" if each number is a total, or a rate such as \"mm/h\"",
            )),
            Err(error) => Err(self.problem(format!("{error}; change the header, or add `unit`"))),
        }
    }
}

/// The size of the unit of a record's times since the start, if their header has one.
pub(super) fn time_unit(record: &Record) -> Result<Option<f64>, String> {
    let (header, read) = (record.time_header(), |own: &str| Dimension::Time.unit(own));
    let found = unit_in(header, read).map_err(|error| {
        format!(
            "{}, column {}: {error}",
            record.path().display(),
            header.written
        )
    })?;
    Ok(found.or_else(|| read(&header.name).ok().filter(|_| !header.name.is_empty())))
}

/// The unit in `level (ft NGVD)`, `level_ft` or `rain mm per day`.
fn unit_in<T>(
    header: &Header,
    read: impl Fn(&str) -> Result<T, UnitError>,
) -> Result<Option<T>, UnitError> {
    let text = header.unit.as_ref().unwrap_or(&header.name).to_lowercase();
    let words = text
        .split([' ', '_', ',', '/'])
        .filter(|word| !["", "per"].contains(word));
    let words: Vec<&str> = words
        .map(|word| word.trim_end_matches("-1").trim_end_matches("⁻¹"))
        .map(|word| if word == "masl" { "m" } else { word })
        .collect();
    let Some(unit) = &header.unit else {
        // The last comes first, for `level in ft`.
        let ends = (1..words.len())
            .rev()
            .flat_map(|end| [end - 1..=end, end..=end]);
        let units = ends
            .filter(|span| *span.start() > 0)
            .map(|span| words[span].join("/"));
        let is_inches = text.contains("rain") || text.contains("precip");
        let mut units = units.filter(|own| own != "in" || is_inches && words.last() == Some(&"in"));
        return Ok(units.find_map(|own| read(&own).ok()));
    };
    // A datum may follow a length, as in `m above sea level`, but a time would make it a rate.
    let is_time = |word: &&str| Dimension::Time.unit(word).is_ok();
    let has_datum = !unit.contains('/') && !words.iter().skip(1).any(is_time);
    match words.first() {
        Some(first) if has_datum => read(first).or_else(|_| read(unit)),
        _ => read(&words.join("/")),
    }
    .map(Some)
}
