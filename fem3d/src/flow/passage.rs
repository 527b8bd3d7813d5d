//! What crosses each boundary, and what becomes of rain.

use crate::problem::Supply;

/// What becomes of a boundary's rain: flows in m³/s, or volumes in m³. Water that seeps out of the
/// soil is in none of these.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rainfall {
    /// On its plan area.
    pub fell: f64,
    /// The part that entered the soil.
    pub soaked_in: f64,
    /// The rest.
    pub ran_off: f64,
    /// What the soil gave up to a negative rate.
    pub evaporated: f64,
}

/// One boundary's flows, or volumes: its net inflow, then its rain, runoff and evaporation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Passage(pub [f64; 4]);

impl Passage {
    pub fn of(supplies: &[Supply]) -> Self {
        let mut sums = [0.0; 4];
        for supply in supplies {
            sums[0] += supply.inflow();
            if supply.demand.is_rain {
                sums[1] += supply.demand.inflow;
                sums[2] += supply.runoff;
                sums[3] += supply.drawn;
            }
        }
        Self(sums)
    }

    pub fn inflow(self) -> f64 {
        self.0[0]
    }

    pub fn rainfall(self) -> Rainfall {
        let [_, fell, ran_off, evaporated] = self.0;
        Rainfall {
            fell,
            soaked_in: fell - ran_off,
            ran_off,
            evaporated,
        }
    }
}
