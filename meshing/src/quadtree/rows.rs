//! Thin rows of elements for a water table that moves less than the elements are tall.
//!
//! Soil fills and drains a node at a time, so a level water table is known only to half a row. In a
//! slender section that can be more than it ever moves.

use fem3d::{Curve, Soil};

use crate::water::Swing;

/// The rows between the lowest and the highest level that is given.
const ROWS: f64 = 60.0;
/// Beyond those levels, a row is taller by this share of its distance from them.
const GROWTH: f64 = 0.08;

/// A level, and the height of the rows there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub level: f64,
    pub height: f64,
}

impl Swing {
    /// The rows that `soil` needs, from the bottom up, where elements are `largest` high.
    pub(super) fn rows(&self, soil: &Soil, largest: f64, refine: f64) -> Vec<Row> {
        let [low, high] = self.levels;
        let least = ((high - low) / ROWS).max(smoothing_height(&soil.curve));
        let height_at = |level: f64| {
            let distance = (low - level).max(level - high).max(0.0);
            let is_reached = self.goes_beyond[usize::from(level > high)];
            // Rows widen quickly through the capillary fringe alone.
            (least + distance * if is_reached { GROWTH } else { 0.5 }) / refine
        };
        let row = |level| Row {
            level,
            height: height_at(level),
        };
        let onwards = |way: f64| {
            let next = move |last: &Row| Some(row(last.level + way * last.height));
            std::iter::successors(Some(row(low)), next).take_while(|row| row.height < largest)
        };
        let mut rows: Vec<_> = onwards(-1.0).skip(1).collect();
        rows.reverse();
        rows.extend(onwards(1.0));
        rows
    }
}

/// The suction at which a soil has lost 3% of its water: thinner rows gain nothing. A sharp
/// water table moves smoothly through any element.
fn smoothing_height(curve: &Curve) -> f64 {
    let mut suctions = (0..100).map(|step| 1e-3 * 1.1_f64.powi(step));
    let found = suctions.find(|&suction| curve.effective_saturation(suction) < 0.97);
    found
        .filter(|_| *curve != Curve::Sharp)
        .unwrap_or(f64::INFINITY)
}
