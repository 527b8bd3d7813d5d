//! A series from a table in another file: `{ file = "pool.csv", column = "level" }`.

mod points;
mod shelf;
mod source;
mod steps;
#[cfg(test)]
mod tests;
mod unit;

use fem3d::Series;
pub(super) use shelf::Shelf;
use source::Source;
use tables::{DateOrder, RecordOptions};

use super::{Dimension, Fields, InputError, Transient, Value};

/// The keys that [`Fields::record_options`] reads.
pub const RECORD_KEYS: [&str; 2] = ["dates", "sheet"];

/// What loggers and agencies write for a missing value.
pub const MISSING_CODES: [f64; 6] = [-999.0, -999.9, -999.99, -9999.0, -9999.9, -99999.0];

impl Fields<'_> {
    /// What the table says of how to read a record: its `dates` and its `sheet`.
    pub fn record_options(&self) -> Result<RecordOptions, InputError> {
        let order = |value: Value| {
            let name = value.choice(&DateOrder::ALL.map(DateOrder::name))?;
            Ok(DateOrder::ALL.into_iter().find(|own| own.name() == name))
        };
        Ok(RecordOptions {
            order: self.optional("dates", order)?.flatten(),
            sheet: self.optional("sheet", |own| own.name())?,
        })
    }
}

/// The times at which a run starts and ends, in seconds on a record's own clock.
#[derive(Clone, Copy)]
struct Run {
    start: f64,
    end: f64,
}

impl Value<'_> {
    /// The part of a record that the run reaches. Meshes and gauges follow a series' range, so the
    /// rest must not stay.
    pub(super) fn recorded_series(&self, dimension: Dimension) -> Result<Series, InputError> {
        let source = Source::open(self)?;
        let transient = self.document().top().get("transient");
        let transient =
            transient.ok_or_else(|| self.problem("a record needs a [transient] table"))?;
        let times = Transient::read(&Fields::unchecked(transient))?.times;
        let start = self.document().zero_on_the_clock_of(&source.record)?;
        let end = start + times.last().copied().unwrap_or_default();
        let run = Run { start, end };
        let mut points = match source.unit(dimension)? {
            unit::Unit::Depth(size) => source.steps(run, |depth, time| size * depth / time),
            unit::Unit::Own(size) if source.is_dated() && dimension == Dimension::Velocity => {
                source.steps(run, |rate, _| size * rate)
            }
            unit::Unit::Own(size) => source.points(run, dimension, size),
        }?;
        for [time, value] in &mut points {
            *time -= start;
            *value = Dimension::checked(*value)
                .map_err(|error| source.problem(format!("each value {error}")))?;
        }
        Series::new(points).map_err(|error| self.problem(error))
    }
}
