//! What a moving water table asks of the grid.

use super::PlainDam;
use crate::lines::{Focus, resolved};
use crate::water::Swing;

/// The rows that a moving water table passes through. Behind a falling one, heads are up to half a row low.
const FALLING_ROWS: f64 = 40.0;
const RISING_ROWS: f64 = 25.0;
/// The columns that a wetting front passes through, from toe to toe.
const FRONT_COLUMNS: f64 = 40.0;

pub(super) fn swing_rows(dam: &PlainDam, swing: Swing) -> Focus {
    let limits = [dam.bedrock(), dam.height];
    let [from, to] = [0, 1].map(|end| match swing.starts_beyond[end] {
        true => limits[end],
        false => swing.levels[end].clamp(limits[0], limits[1]),
    });
    let count = if swing.falls {
        FALLING_ROWS
    } else {
        RISING_ROWS
    };
    let size = resolved(dam.height, to - from) / count;
    Focus::Range { from, to, size }
}

pub(super) fn front_columns(dam: &PlainDam) -> Focus {
    Focus::Range {
        from: 0.0,
        to: dam.fill_end(),
        size: dam.toe() / FRONT_COLUMNS,
    }
}
