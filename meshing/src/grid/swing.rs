//! What a moving water table asks of the grid.

use super::PlainDam;
use crate::lines::{Focus, resolved};
use crate::water::Swing;

/// The rows that a moving water table passes through. Behind a falling one, heads are up to half a row low.
const FALLING_ROWS: f64 = 56.0;
const RISING_ROWS: f64 = 25.0;
const FOLLOWING_ROWS: f64 = 15.0;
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
    } else if follows_from_below(dam, swing) {
        FOLLOWING_ROWS
    } else {
        RISING_ROWS
    };
    let size = resolved(dam.height, to - from) / count;
    Focus::Range { from, to, size }
}

/// Whether the ground feeds the fill from below, and the fill could take water in three times as fast
/// as the pool rises. Little head is then lost on the way to the front, so its place matters less.
fn follows_from_below(dam: &PlainDam, swing: Swing) -> bool {
    let fill = &dam.drawing.zones[0].soil;
    let soaking = fill.ks / fill.anisotropy / (fill.theta_s - fill.theta_r);
    dam.foundation().is_some_and(|ground| ground.ks > fill.ks) && soaking > 3.0 * swing.fastest_rise
}

pub(super) fn front_columns(dam: &PlainDam) -> Focus {
    Focus::Range {
        from: 0.0,
        to: dam.fill_end(),
        size: dam.toe() / FRONT_COLUMNS,
    }
}
