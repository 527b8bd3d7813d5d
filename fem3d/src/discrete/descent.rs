//! Water that gravity draws down a sloping link, for unit conductance.
//!
//! With ψ the pressure head, Φ = ∫ kr dψ and d the link's drop, both formulas give `d kr(ψ)` where
//! ψ is the same at both ends, and nothing where the head is.

use super::link::Transfer;
use super::table::CurveTable;
use crate::lanes::Lanes;

/// A sloping link, with its upper end first.
#[derive(Clone, Copy)]
pub(super) struct Descent<'a, const N: usize> {
    pub table: &'a CurveTable,
    pub heads: [Lanes<f64, N>; 2],
    pub levels: [f64; 2],
}

impl<const N: usize> Descent<'_, N> {
    #[inline(always)]
    pub fn drop(&self) -> f64 {
        self.levels[0] - self.levels[1]
    }

    /// Steady flow down the link. It is linear in Φ at the lower end, through the two states in which
    /// it is known: still water, and unit gradient. That is exact in saturated and in Gardner's soil.
    #[inline(always)]
    pub fn darcian(&self) -> Transfer<N> {
        let upper = self.table.at_each(self.heads[0] - self.levels[0]);
        let still = self.table.at_each(self.heads[0] - self.levels[1]);
        let lower = self.table.at_each(self.heads[1] - self.levels[1]);
        let per_gap = (still.integral - upper.integral + 1e-200).map(f64::recip);
        let rate = upper.value * self.drop() * per_gap;
        let rate_slope = (upper.slope * self.drop() - rate * (still.value - upper.value)) * per_gap;
        let shortfall = still.integral - lower.integral;
        Transfer {
            flow: rate * shortfall,
            slopes: [
                rate * still.value + rate_slope * shortfall,
                rate * lower.value,
            ],
        }
    }

    /// What flows at least: the upper end's conductivity, driven by gravity and by the fall in Φ.
    /// That fall counts for the share `steepness`, so that a nearly level link is like a level one.
    #[inline(always)]
    pub fn least(&self, steepness: f64) -> Transfer<N> {
        let upper = self.table.at_each(self.heads[0] - self.levels[0]);
        let (fall, drop) = (self.heads[0] - self.heads[1], Lanes::splat(self.drop()));
        if fall.all(|fall| fall <= self.drop()) {
            return Transfer {
                flow: upper.value * fall,
                slopes: [upper.slope * fall + upper.value, upper.value],
            };
        }
        let lower = self.table.at_each(self.heads[1] - self.levels[1]);
        let pulled = drop + (upper.integral - lower.integral) * steepness;
        let (drive, one) = (drop.at_least(fall, fall, pulled), Lanes::splat(1.0));
        Transfer {
            flow: upper.value * drive,
            slopes: [
                upper.slope * drive
                    + upper.value * drop.at_least(fall, one, upper.value * steepness),
                upper.value * drop.at_least(fall, one, lower.value * steepness),
            ],
        }
    }
}
