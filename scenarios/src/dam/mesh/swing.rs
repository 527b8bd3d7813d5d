//! The extra grid lines that a moving water table needs.

use fem3d::{Series, Start};

use super::grid::resolved;
use super::lines::Focus;
use crate::dam::{Dam, DamTransient};

/// The rows that the water table passes through. Behind a falling one, heads are up to half a row low.
const FALLING_ROWS: f64 = 40.0;
const RISING_ROWS: f64 = 25.0;
/// The columns that a wetting front passes through, from toe to toe.
const COLUMNS: f64 = 40.0;

/// The elevations between which the water table moves in a transient run.
#[derive(Clone, Copy, Debug)]
pub(in crate::dam) struct Swing {
    lowest: f64,
    pub highest: f64,
    falls: bool,
}

impl Swing {
    pub fn new(dam: &Dam, levels: &DamTransient) -> Self {
        let series = [&levels.reservoir, &levels.tailwater];
        let [pool, tail] = series.map(Series::range);
        let (low, high) = (pool[0].min(tail[0]), pool[1].max(tail[1]));
        let at_start = match levels.start {
            Start::Steady => [low; 2],
            Start::Hydrostatic(level) => [level; 2],
            Start::PressureHead(head) if head < 0.0 => [dam.bedrock(); 2],
            Start::PressureHead(_) | Start::Heads(_) => [low, dam.height],
        };
        let drops = |level: &Series| level.points().array_windows().any(|[a, b]| b[1] < a[1]);
        Self {
            lowest: low.min(at_start[0]).max(dam.bedrock()),
            highest: high.max(at_start[1]).min(dam.height),
            falls: at_start[1] > low || series.into_iter().any(drops),
        }
    }

    pub(super) fn rows(self, dam: &Dam) -> Focus {
        let count = if self.falls {
            FALLING_ROWS
        } else {
            RISING_ROWS
        };
        Focus::Range {
            from: self.lowest,
            to: self.highest,
            size: resolved(dam, self.highest - self.lowest) / count,
        }
    }

    pub(super) fn columns(self, dam: &Dam) -> Focus {
        Focus::Range {
            from: 0.0,
            to: dam.fill_end(),
            size: dam.toe() / COLUMNS,
        }
    }
}
