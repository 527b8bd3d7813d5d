//! A soil curve and its first two integrals, tabulated so that a look-up costs no logarithm.

use std::ops::{Add, Mul};
use std::sync::Arc;

use crate::lanes::Lanes;

/// Knots are evenly spaced within each doubling of `suction + OFFSET`, so a knot's index is the
/// top bits of that number.
const OFFSET: f64 = 1.0 / 4096.0;
const DOUBLINGS: u64 = 25;
const KNOT_BITS: u64 = 6;
const SHIFT: u64 = 52 - KNOT_BITS;
const KNOTS: usize = (DOUBLINGS << KNOT_BITS) as usize + 1;
/// An index modulo this needs no bounds check.
const SLOTS: usize = KNOTS.next_power_of_two();

/// A function of pressure head that rises from 0, at 8 km of suction, to 1 at saturation. Clones
/// share their data.
#[derive(Clone, Debug)]
pub(crate) struct CurveTable {
    /// Piece `k` runs from knot `k` towards the wet end; piece 0 is all positive pressure.
    pieces: Arc<[Piece; SLOTS]>,
    /// The curve's value at the dry end. It is `tail + (1 - tail) × value`.
    pub tail: f64,
}

/// The slope; then the value and its two integrals at the knot.
type Piece = [f64; 4];

/// A [`CurveTable`]'s slope and value, with its integrals from the dry end, which keeps them accurate there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample<T> {
    pub slope: T,
    pub value: T,
    pub integral: T,
    pub second_integral: T,
}

#[inline(always)]
fn sample<T>([slope, value, integral, second]: [T; 4], past_knot: T) -> Sample<T>
where
    T: Copy + Add<Output = T> + Mul<Output = T> + Mul<f64, Output = T>,
{
    let (t, rise) = (past_knot, past_knot * slope);
    Sample {
        slope,
        value: value + rise,
        integral: integral + t * (value + rise * 0.5),
        second_integral: second + t * (integral + t * (value * 0.5 + rise * (1.0 / 6.0))),
    }
}

/// The piece that holds a pressure head, and how far that is past its knot.
#[inline(always)]
fn locate(pressure_head: f64) -> (usize, f64) {
    let driest = offset_knot(KNOTS - 1);
    let shifted = OFFSET - pressure_head;
    let shifted = if shifted < driest { shifted } else { driest };
    let above_first = if shifted > OFFSET { shifted } else { OFFSET };
    let index = ((above_first.to_bits() - OFFSET.to_bits() + (1 << SHIFT) - 1) >> SHIFT) as usize;
    (index % SLOTS, offset_knot(index) - shifted)
}

#[inline(always)]
fn offset_knot(index: usize) -> f64 {
    f64::from_bits(OFFSET.to_bits() + ((index as u64) << SHIFT))
}

impl CurveTable {
    /// Tabulates a falling function of suction that is 1 at none.
    pub fn new(curve: impl Fn(f64) -> f64) -> Self {
        let tail = curve(offset_knot(KNOTS - 1) - OFFSET).min(1.0 - f64::EPSILON);
        let mut shared = Arc::new([Piece::default(); SLOTS]);
        let pieces = Arc::make_mut(&mut shared);
        for k in (1..KNOTS).rev() {
            let width = offset_knot(k) - offset_knot(k - 1);
            let value = (curve(offset_knot(k - 1) - OFFSET) - tail) / (1.0 - tail);
            pieces[k][0] = (value - pieces[k][1]) / width;
            let next = sample(pieces[k], width);
            pieces[k - 1] = [0.0, next.value, next.integral, next.second_integral];
        }
        Self {
            pieces: shared,
            tail,
        }
    }

    #[inline(always)]
    pub fn at(&self, pressure_head: f64) -> Sample<f64> {
        let (index, past_knot) = locate(pressure_head);
        sample(self.pieces[index], past_knot)
    }

    #[inline(always)]
    pub fn at_each<const N: usize>(&self, pressure_heads: Lanes<f64, N>) -> Sample<Lanes<f64, N>> {
        let places = pressure_heads.map(locate);
        let part = |k: usize| places.map(|(index, _)| self.pieces[index][k]);
        sample(
            [part(0), part(1), part(2), part(3)],
            places.map(|(_, past_knot)| past_knot),
        )
    }

    /// The integral over all suctions: for conductivity, the height of the capillary fringe.
    pub fn length_scale(&self) -> f64 {
        self.pieces[0][2]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integrates_an_exponential() {
        let table = CurveTable::new(|suction| (-2.0 * suction).exp());
        for pressure_head in [-2.3_f64, -0.71, -1e-5, 0.0] {
            let exact = (2.0 * pressure_head).exp();
            let sample = table.at(pressure_head);
            let found = [
                sample.value,
                2.0 * sample.integral,
                4.0 * sample.second_integral,
            ];
            assert!(found.iter().all(|x| (x / exact - 1.0).abs() < 1e-3));
        }
        assert!((table.at(3.0).integral - 3.5).abs() < 1e-4);
        assert_eq!(table.at(-1e9).integral, 0.0);
    }
}
