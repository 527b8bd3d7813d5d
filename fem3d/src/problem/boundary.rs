//! Boundary conditions.

use crate::Series;

/// What happens on a named surface. Surfaces with no boundary are closed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Boundary<Value = f64> {
    /// The total head, m.
    Head(Value),
    /// Open water at this elevation, m: a fixed head at and below it, and a seepage face above.
    WaterLevel(Value),
    /// Inflow per unit area, m/s.
    Flux(Value),
    /// Open air: pressure is at most zero, and water may leave where it is zero but never enter.
    SeepageFace,
}

impl<Value> Boundary<Value> {
    /// The head, level or flux.
    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Head(value) | Self::WaterLevel(value) | Self::Flux(value) => Some(value),
            Self::SeepageFace => None,
        }
    }

    /// The same kind of boundary with another value.
    pub fn map<Other>(&self, change: impl FnOnce(&Value) -> Other) -> Boundary<Other> {
        match self {
            Self::Head(value) => Boundary::Head(change(value)),
            Self::WaterLevel(value) => Boundary::WaterLevel(change(value)),
            Self::Flux(value) => Boundary::Flux(change(value)),
            Self::SeepageFace => Boundary::SeepageFace,
        }
    }
}

impl Boundary<Series> {
    /// The boundary at `time`, in seconds.
    pub fn at(&self, time: f64) -> Boundary {
        self.map(|series| series.at(time))
    }
}
