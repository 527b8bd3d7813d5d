//! The figures that publications give, read off a section's flow.

use fem3d::Flow;

pub(super) fn head(flow: &Flow, [x, y]: [f64; 2]) -> f64 {
    flow.head_at([x, y, 0.5]).unwrap_or(f64::NAN)
}

pub(super) fn pressure_head(flow: &Flow, at: [f64; 2]) -> f64 {
    head(flow, at) - at[1]
}

/// The height at which the pressure falls through zero, going up from `wet` to `dry` at `x`.
pub(super) fn water_table(flow: &Flow, x: f64, [mut wet, mut dry]: [f64; 2]) -> f64 {
    for _ in 0..40 {
        let middle = (wet + dry) / 2.0;
        let pressure_head = pressure_head(flow, [x, middle]);
        if pressure_head.is_nan() {
            return f64::NAN;
        }
        // On a seepage face the pressure is zero but for rounding.
        if pressure_head > -1e-9 * middle {
            wet = middle;
        } else {
            dry = middle;
        }
    }
    wet
}
