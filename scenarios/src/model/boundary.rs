//! The `[[boundary]]` tables.

use fem3d::{Boundary, Series, Start};

use super::parse::range;
use super::{NamedBoundary, Outline, Parts};
use crate::input::Dimension::{self, Length, Suction, Velocity};
use crate::input::{Fields, InputError, Value};

pub(super) const KEYS: [&str; 5] = ["name", "along", "z", "drain", "driest"];
pub(super) const CONDITIONS: [&str; 7] = [
    "water_level",
    "head",
    "seepage_face",
    "flux",
    "rain",
    "pressure_head",
    "free_drainage",
];

impl Parts {
    pub(super) fn read_boundary(&self, table: &Fields) -> Result<NamedBoundary, InputError> {
        Ok(NamedBoundary {
            name: table.required("name")?.name()?,
            along: self.drawn(table, "along", polylines)?,
            condition: self.condition(table)?,
            z: table.optional("z", range)?,
            drain: table.optional("drain", |own| own.flag())?.unwrap_or(false),
        })
    }

    fn condition(&self, table: &Fields) -> Result<Boundary<Series>, InputError> {
        let (key, value) = table.one_of(&CONDITIONS)?;
        if let Some(driest) = table.get("driest").filter(|_| key != "rain") {
            return Err(
                driest.problem("this limits evaporation, which is a negative `rain`; remove it")
            );
        }
        Ok(match key {
            "water_level" => Boundary::WaterLevel(self.series(&value, Length)?),
            "head" => Boundary::Head(self.series(&value, Length)?),
            "pressure_head" => Boundary::PressureHead(self.series(&value, Suction)?),
            "flux" => Boundary::Flux(self.series(&value, Velocity)?),
            "rain" => Boundary::Rain {
                rate: self.rain(&value)?,
                driest: table
                    .optional("driest", driest)?
                    .unwrap_or(Boundary::DRIEST),
            },
            _ if !value.flag()? => {
                return Err(value.error("must be true; to close a boundary, leave it out"));
            }
            "free_drainage" => Boundary::FreeDrainage,
            _ => Boundary::SeepageFace,
        })
    }

    fn series(&self, value: &Value, dimension: Dimension) -> Result<Series, InputError> {
        if self.transient.is_none() && (value.is_list() || value.is_table()) {
            return Err(value
                .problem("a time series needs a [transient] table; add one, or give one value"));
        }
        value.series(dimension)
    }

    /// Since it only runs off, a rate in the wrong unit would otherwise pass unnoticed.
    fn rain(&self, value: &Value) -> Result<Series, InputError> {
        /// In m/s: 600 mm a minute.
        const HEAVIEST: f64 = 1e-2;
        let rate = self.series(value, Velocity)?;
        if rate.range().iter().any(|rate| rate.abs() > HEAVIEST) && !value.has_unit() {
            return Err(value
                .error("no weather comes near that in m/s; name its unit, as in \"20 mm/day\""));
        }
        Ok(rate)
    }

    /// Whether a run starts under suction, and no boundary holds water above the soil.
    pub(super) fn only_wets(&self, start: &Start) -> bool {
        let holds_no_pressure = |boundary: &NamedBoundary| match &boundary.condition {
            Boundary::PressureHead(head) => head.range()[1] <= 0.0,
            _ => (boundary.level()).is_none_or(|head| {
                !boundary.along.is_empty() && head.range()[1] <= boundary.lowest()
            }),
        };
        matches!(start, &Start::PressureHead(head) if head < 0.0)
            && self.boundaries.iter().all(holds_no_pressure)
    }
}

fn driest(value: Value) -> Result<f64, InputError> {
    let head = value.quantity(Suction)?;
    let fault = || value.error("must be a pressure head from -1e5 to -0.001 m, such as -100");
    (Boundary::DRIEST_RANGE.contains(&head).then_some(head)).ok_or_else(fault)
}

/// One polyline, or a list of them.
fn polylines(value: Value) -> Result<Vec<Outline>, InputError> {
    let first = |value: &Value<'_>| value.list().ok()?.first().map(|item| item.is_list());
    let items = value.list()?;
    match items.first().and_then(first) {
        Some(true) => items.iter().map(|line| line.points(2)).collect(),
        _ => Ok(vec![value.points(2)?]),
    }
}
