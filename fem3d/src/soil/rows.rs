//! Curves that are given as tables.

use super::{SoilError, require};

/// One row of a tabulated curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    /// Metres of water.
    pub suction: f64,
    /// Effective saturation: 0 at the residual water content, 1 at the saturated one.
    pub saturation: f64,
    /// Conductivity over its saturated value.
    pub conductivity: f64,
}

/// How a table is read between its rows. Saturation is linear in suction, or in its logarithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// In the logarithms of suction and conductivity; up from no suction, as [`Self::SemiLog`].
    #[default]
    LogLog,
    /// In suction, and the logarithm of conductivity.
    SemiLog,
    /// In suction and conductivity.
    Linear,
}

impl Interpolation {
    /// Every one.
    pub const ALL: [Self; 3] = [Self::LogLog, Self::SemiLog, Self::Linear];

    /// As a file names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::LogLog => "log-log",
            Self::SemiLog => "semi-log",
            Self::Linear => "linear",
        }
    }
}

const AT_SATURATION: CurvePoint = CurvePoint {
    suction: 0.0,
    saturation: 1.0,
    conductivity: 1.0,
};

/// Effective saturation and relative conductivity.
pub(super) fn interpolate(points: &[CurvePoint], way: Interpolation, suction: f64) -> (f64, f64) {
    let next = points.partition_point(|point| point.suction < suction);
    let wetter = next.checked_sub(1).map_or(AT_SATURATION, |i| points[i]);
    let Some(drier) = points.get(next) else {
        return (wetter.saturation, wetter.conductivity);
    };
    let share = if way == Interpolation::LogLog && wetter.suction > 0.0 {
        (suction / wetter.suction).ln() / (drier.suction / wetter.suction).ln()
    } else {
        (suction - wetter.suction) / (drier.suction - wetter.suction)
    };
    let [from, to] = [wetter.conductivity, drier.conductivity];
    let conductivity = match way {
        Interpolation::Linear => (1.0 - share) * from + share * to,
        _ => from * (to / from).powf(share),
    };
    (
        wetter.saturation + share * (drier.saturation - wetter.saturation),
        conductivity,
    )
}

pub(super) fn validate_table(points: &[CurvePoint]) -> Result<(), SoilError> {
    require(!points.is_empty(), "curve", 0.0, "at least one point long")?;
    let mut last = AT_SATURATION;
    for (index, point) in points.iter().enumerate() {
        let rises = point.suction > last.suction || (index == 0 && point.suction == 0.0);
        let rising = "positive and above the one before; list the points from wet to dry";
        let is_met = rises && point.suction.is_finite();
        require(is_met, "suction", point.suction, rising)?;
        let falling = "from 0 to 1 and no higher than the one before";
        let is_met = (0.0..=last.saturation).contains(&point.saturation);
        require(is_met, "saturation", point.saturation, falling)?;
        let falling = "above 0, at most 1 (relative to ks) and no higher than the one before";
        let is_met = point.conductivity > 0.0 && point.conductivity <= last.conductivity;
        require(is_met, "conductivity", point.conductivity, falling)?;
        last = *point;
    }
    Ok(())
}
