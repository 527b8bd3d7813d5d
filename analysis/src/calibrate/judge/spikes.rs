//! Lone readings that stand far from their neighbours, as a slip of the pen does.

use nalgebra::DVector;

use super::least_change;
use crate::calibrate::track::{Trace, Track};
use crate::median;

/// How many readings a residual is compared with, itself among them.
const WINDOW: usize = 7;
/// In standard deviations of the noise.
const FAR: f64 = 6.0;
/// The median size of the difference of two standard normal variables.
const MEDIAN_DIFFERENCE: f64 = 0.954;

/// `readings` without their spikes.
pub(in crate::calibrate) fn without(
    track: &Track,
    trace: &Trace,
    z: &DVector<f64>,
    readings: Vec<usize>,
) -> Vec<usize> {
    let Some(last_window) = readings.len().checked_sub(WINDOW) else {
        return readings;
    };
    let residuals = (&track.measured - trace.at(z)).select_rows(&readings);
    let residuals = residuals.as_slice();
    let noise = median(residuals.array_windows().map(|[a, b]| (b - a).abs())) / MEDIAN_DIFFERENCE;
    let noise = noise
        .max(track.noise.unwrap_or(0.0))
        .max(track.resolution / 2.0);
    let limit = f64::max(FAR * noise, least_change(trace, 0.0));
    let is_spike = |place: usize| {
        let start = place.saturating_sub(WINDOW / 2).min(last_window);
        (residuals[place] - median(residuals[start..][..WINDOW].iter().copied())).abs() > limit
    };
    // Two or more at the very end may be the start of a fault.
    let end = match (0..readings.len())
        .rev()
        .take_while(|&own| is_spike(own))
        .count()
    {
        ..2 => readings.len(),
        count => readings.len() - count,
    };
    let kept = (0..readings.len()).filter(|&place| place >= end || !is_spike(place));
    kept.map(|place| readings[place]).collect()
}
