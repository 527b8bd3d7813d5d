//! Boundary conditions.

use std::ops::RangeInclusive;

use crate::Series;

/// What happens on a named surface. Surfaces with no boundary are closed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Boundary<Value = f64> {
    /// The total head, m.
    Head(Value),
    /// The pressure head, m.
    PressureHead(Value),
    /// Open water at this elevation, m: a fixed head at and below it, and a seepage face above.
    WaterLevel(Value),
    /// Inflow per unit area, m/s.
    Flux(Value),
    /// Open air: pressure is at most zero, and water may leave where it is zero but never enter.
    SeepageFace,
    /// A seepage face that rain falls on. What the soil cannot take runs off.
    Rain {
        /// Per unit of plan area, m/s. Negative evaporates.
        rate: Value,
        /// The pressure head below which evaporation cannot dry the surface, m.
        driest: f64,
    },
    /// Water falls out at unit gradient, as if the soil went on down to a far water table.
    FreeDrainage,
}

impl<Value> Boundary<Value> {
    /// The head, level, flux or rate.
    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Head(value)
            | Self::PressureHead(value)
            | Self::WaterLevel(value)
            | Self::Flux(value)
            | Self::Rain { rate: value, .. } => Some(value),
            Self::SeepageFace | Self::FreeDrainage => None,
        }
    }

    /// The same kind of boundary with another value.
    pub fn map<Other>(&self, change: impl FnOnce(&Value) -> Other) -> Boundary<Other> {
        match self {
            Self::Head(value) => Boundary::Head(change(value)),
            Self::WaterLevel(value) => Boundary::WaterLevel(change(value)),
            Self::Flux(value) => Boundary::Flux(change(value)),
            Self::PressureHead(value) => Boundary::PressureHead(change(value)),
            Self::Rain { rate, driest } => Boundary::Rain {
                rate: change(rate),
                driest: *driest,
            },
            Self::SeepageFace => Boundary::SeepageFace,
            Self::FreeDrainage => Boundary::FreeDrainage,
        }
    }
}

impl Boundary {
    /// The usual `driest` of [`Boundary::Rain`].
    pub const DRIEST: f64 = -100.0;
    /// What it may be.
    pub const DRIEST_RANGE: RangeInclusive<f64> = -1e5..=-1e-3;

    /// Rain, or evaporation down to [`Self::DRIEST`].
    pub const fn rain(rate: f64) -> Self {
        Self::Rain {
            rate,
            driest: Self::DRIEST,
        }
    }
}

impl Boundary<Series> {
    /// The boundary at `time`, in seconds.
    pub fn at(&self, time: f64) -> Boundary {
        self.map(|series| series.at(time))
    }
}
