//! Retention and relative conductivity curves.

use super::{SoilError, require};

/// How a soil's conductivity and saturation fall with suction, which is in metres of water.
#[derive(Clone, Debug, PartialEq)]
pub enum Curve {
    /// Neither falls.
    Saturated,
    /// Both fall to nothing under any suction: the classical water table, with no flow above it.
    Sharp,
    /// Van Genuchten-Mualem with l = 0.5, rescaled to reach 1 at the air-entry suction
    /// (Vogel et al. 2001).
    VanGenuchten {
        /// 1/m.
        alpha: f64,
        /// Above 1.
        n: f64,
        /// The suction up to which the soil stays saturated, m.
        air_entry: f64,
    },
    /// Both fall as exp(-alpha × suction).
    Gardner {
        /// 1/m.
        alpha: f64,
    },
    /// Points in order of rising suction. Both values are 1 at no suction and constant past the
    /// last point. Between points, saturation and the logarithm of conductivity are linear in the
    /// logarithm of suction, as such curves are plotted; before the first point, in suction itself.
    Tabulated(Vec<CurvePoint>),
}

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

impl Curve {
    /// The plain van Genuchten-Mualem curve, with no air entry.
    pub const fn van_genuchten(alpha: f64, n: f64) -> Self {
        Self::VanGenuchten {
            alpha,
            n,
            air_entry: 0.0,
        }
    }

    /// Conductivity over its saturated value.
    pub fn relative_conductivity(&self, suction: f64) -> f64 {
        self.at(suction).conductivity
    }

    /// 0 at the residual water content, 1 at the saturated one.
    pub fn effective_saturation(&self, suction: f64) -> f64 {
        self.at(suction).saturation
    }

    pub(crate) fn at(&self, suction: f64) -> CurvePoint {
        let (saturation, conductivity) = match *self {
            _ if suction <= 0.0 => (1.0, 1.0),
            Self::Saturated => (1.0, 1.0),
            Self::Sharp => (0.0, 0.0),
            Self::VanGenuchten { air_entry, .. } if suction <= air_entry => (1.0, 1.0),
            Self::VanGenuchten {
                alpha,
                n,
                air_entry,
            } => {
                let (saturation, conductivity) = plain_van_genuchten(alpha * suction, n);
                let at_entry = plain_van_genuchten(alpha * air_entry, n);
                (saturation / at_entry.0, conductivity / at_entry.1)
            }
            Self::Gardner { alpha } => ((-alpha * suction).exp(), (-alpha * suction).exp()),
            Self::Tabulated(ref points) => interpolate(points, suction),
        };
        CurvePoint {
            suction,
            saturation,
            conductivity,
        }
    }

    pub(super) fn validate(&self) -> Result<(), SoilError> {
        let check_alpha = |alpha: f64| {
            let is_met = (1e-4..=1e4).contains(&alpha);
            require(is_met, "alpha", alpha, "from 1e-4 to 1e4 per m")
        };
        match *self {
            Self::Saturated | Self::Sharp => Ok(()),
            Self::Gardner { alpha } => check_alpha(alpha),
            Self::VanGenuchten {
                alpha,
                n,
                air_entry,
            } => {
                check_alpha(alpha)?;
                let above_one = "above 1; if your table lists m, enter n = 1/(1 - m)";
                require(n > 1.0, "n", n, above_one)?;
                require(n <= 20.0, "n", n, "at most 20")?;
                let is_met = (0.0..=10.0 / alpha).contains(&air_entry);
                require(is_met, "air_entry", air_entry, "from 0 to 10/alpha, in m")
            }
            Self::Tabulated(ref points) => validate_table(points),
        }
    }
}

/// Effective saturation and relative conductivity, written to keep their accuracy when dry.
fn plain_van_genuchten(scaled_suction: f64, n: f64) -> (f64, f64) {
    if scaled_suction == 0.0 {
        return (1.0, 1.0);
    }
    let m = 1.0 - 1.0 / n;
    let power = scaled_suction.powf(n);
    let saturation = (-m * power.ln_1p()).exp();
    let pores = (-m * power.recip().ln_1p()).exp_m1();
    (saturation, saturation.sqrt() * pores * pores)
}

const AT_SATURATION: CurvePoint = CurvePoint {
    suction: 0.0,
    saturation: 1.0,
    conductivity: 1.0,
};

fn interpolate(points: &[CurvePoint], suction: f64) -> (f64, f64) {
    let next = points.partition_point(|point| point.suction < suction);
    let wetter = next.checked_sub(1).map_or(AT_SATURATION, |i| points[i]);
    let Some(drier) = points.get(next) else {
        return (wetter.saturation, wetter.conductivity);
    };
    let share = if wetter.suction > 0.0 {
        (suction / wetter.suction).ln() / (drier.suction / wetter.suction).ln()
    } else {
        suction / drier.suction
    };
    (
        wetter.saturation + share * (drier.saturation - wetter.saturation),
        wetter.conductivity * (drier.conductivity / wetter.conductivity).powf(share),
    )
}

fn validate_table(points: &[CurvePoint]) -> Result<(), SoilError> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn van_genuchten_matches_its_closed_form_for_n_of_2() {
        let point = Curve::van_genuchten(2.0, 2.0).at(0.5);
        let saturation = 0.5_f64.sqrt();
        assert!((point.saturation - saturation).abs() < 1e-15);
        let conductivity = saturation.sqrt() * (1.0 - saturation).powi(2);
        assert!((point.conductivity - conductivity).abs() < 1e-15);
    }

    #[test]
    fn air_entry_keeps_the_curve_continuous() {
        let clay = crate::Soil::CLAY.curve;
        assert_eq!(clay.relative_conductivity(0.02), 1.0);
        assert!((clay.relative_conductivity(0.020_001) - 1.0).abs() < 1e-4);
        assert!(clay.relative_conductivity(1.0) < 0.05);
    }

    #[test]
    fn a_table_follows_a_power_law_exactly() {
        let point = |suction: f64| CurvePoint {
            suction,
            saturation: 0.5,
            conductivity: suction.powi(-3),
        };
        let curve = Curve::Tabulated(vec![point(1.0), point(100.0)]);
        assert!((curve.relative_conductivity(10.0) - 1e-3).abs() < 1e-15);
        assert_eq!(curve.relative_conductivity(1e4), point(100.0).conductivity);
    }
}
