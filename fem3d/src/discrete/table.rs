//! A soil curve and its first two integrals, tabulated so that a look-up costs no logarithm.

/// Knots are evenly spaced within each doubling of `suction + OFFSET`, so a knot's index is the
/// top bits of that number.
const OFFSET: f64 = 1.0 / 4096.0;
const DOUBLINGS: u64 = 25;
const KNOT_BITS: u64 = 6;
const SHIFT: u64 = 52 - KNOT_BITS;
const KNOTS: usize = (DOUBLINGS << KNOT_BITS) as usize + 1;

/// A function of pressure head that rises from 0, at 8 km of suction, to 1 at saturation.
#[derive(Debug)]
pub(crate) struct Table {
    /// Piece `k` runs from knot `k` towards the wet end; piece 0 is all positive pressure.
    pieces: Box<[Piece; KNOTS]>,
    /// The curve's value at the dry end. It is `tail + (1 - tail) × value`.
    pub tail: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Piece {
    slope: f64,
    at_knot: Sample,
}

/// A [`Table`]'s value, with its integrals from the dry end, which keeps them accurate there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub value: f64,
    pub integral: f64,
    pub second_integral: f64,
}

impl Piece {
    #[inline(always)]
    fn at(&self, past_knot: f64) -> Sample {
        let (t, slope, knot) = (past_knot, self.slope, self.at_knot);
        Sample {
            value: knot.value + t * slope,
            integral: knot.integral + t * (knot.value + t * 0.5 * slope),
            second_integral: knot.second_integral
                + t * (knot.integral + t * (0.5 * knot.value + t * (1.0 / 6.0) * slope)),
        }
    }
}

#[inline(always)]
fn offset_knot(index: usize) -> f64 {
    f64::from_bits(OFFSET.to_bits() + ((index as u64) << SHIFT))
}

impl Table {
    /// Tabulates a falling function of suction that is 1 at none.
    pub fn new(curve: impl Fn(f64) -> f64) -> Self {
        let tail = curve(offset_knot(KNOTS - 1) - OFFSET).min(1.0 - f64::EPSILON);
        let mut pieces = Box::new([Piece::default(); KNOTS]);
        for k in (1..KNOTS).rev() {
            let width = offset_knot(k) - offset_knot(k - 1);
            let value = (curve(offset_knot(k - 1) - OFFSET) - tail) / (1.0 - tail);
            pieces[k].slope = (value - pieces[k].at_knot.value) / width;
            pieces[k - 1].at_knot = pieces[k].at(width);
        }
        Self { pieces, tail }
    }

    #[inline(always)]
    pub fn at(&self, pressure_head: f64) -> Sample {
        let driest = offset_knot(KNOTS - 1);
        let shifted = OFFSET - pressure_head;
        let shifted = if shifted < driest { shifted } else { driest };
        let above_first = if shifted > OFFSET { shifted } else { OFFSET };
        let steps = (above_first.to_bits() - OFFSET.to_bits()).div_ceil(1 << SHIFT);
        let index = (steps as usize).min(KNOTS - 1);
        self.pieces[index].at(offset_knot(index) - shifted)
    }

    /// The integral over all suctions: for conductivity, the height of the capillary fringe.
    pub fn length_scale(&self) -> f64 {
        self.pieces[0].at_knot.integral
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integrates_an_exponential() {
        let table = Table::new(|suction| (-2.0 * suction).exp());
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
