//! Retention and relative conductivity curves.

use super::rows::{CurvePoint, Interpolation, interpolate, validate_table};
use super::{SoilError, require};

/// How a soil's conductivity and saturation fall with suction, which is in metres of water.
#[derive(Clone, Debug, PartialEq)]
pub enum Curve {
    /// Neither falls.
    Saturated,
    /// Both fall to nothing under any suction: the classical water table, with no flow above it.
    Sharp,
    /// Van Genuchten-Mualem, rescaled to reach 1 at the air-entry suction
    /// (Vogel et al. 2001).
    VanGenuchten {
        /// 1/m.
        alpha: f64,
        /// Above 1.
        n: f64,
        /// The suction up to which the soil stays saturated, m.
        air_entry: f64,
        /// The power of saturation in Mualem's conductivity.
        l: f64,
    },
    /// Saturation is (air_entry / suction)^lambda, and conductivity is that to the power
    /// l + 2 + 2/lambda.
    BrooksCorey {
        /// The suction up to which the soil stays saturated, m.
        air_entry: f64,
        /// The pore-size index.
        lambda: f64,
        /// As in van Genuchten's curve.
        l: f64,
    },
    /// Both fall as exp(-alpha × suction).
    Gardner {
        /// 1/m.
        alpha: f64,
    },
    /// Points in order of rising suction. Both values are 1 at no suction and constant past the
    /// last point.
    Tabulated(Vec<CurvePoint>, Interpolation),
}

impl Curve {
    /// Mualem's own `l`.
    pub const MUALEM_L: f64 = 0.5;
    /// The `l` that gives Brooks and Corey's own conductivity.
    pub const BROOKS_COREY_L: f64 = 1.0;

    /// The plain van Genuchten-Mualem curve, with no air entry.
    pub const fn van_genuchten(alpha: f64, n: f64) -> Self {
        Self::VanGenuchten {
            alpha,
            n,
            air_entry: 0.0,
            l: Self::MUALEM_L,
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
            Self::VanGenuchten { air_entry, .. } | Self::BrooksCorey { air_entry, .. }
                if suction <= air_entry =>
            {
                (1.0, 1.0)
            }
            Self::VanGenuchten {
                alpha,
                n,
                air_entry,
                l,
            } => {
                let (saturation, conductivity) = plain_van_genuchten(alpha * suction, n, l);
                let at_entry = plain_van_genuchten(alpha * air_entry, n, l);
                (saturation / at_entry.0, conductivity / at_entry.1)
            }
            Self::BrooksCorey {
                air_entry,
                lambda,
                l,
            } => {
                let ratio = air_entry / suction;
                (ratio.powf(lambda), ratio.powf(lambda * (l + 2.0) + 2.0))
            }
            Self::Gardner { alpha } => ((-alpha * suction).exp(), (-alpha * suction).exp()),
            Self::Tabulated(ref points, way) => interpolate(points, way, suction),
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
        let check_l = |l: f64, least: f64, falling| {
            require(l > least, "l", l, falling)?;
            require(l <= 20.0, "l", l, "at most 20")
        };
        match *self {
            Self::Saturated | Self::Sharp => Ok(()),
            Self::BrooksCorey {
                air_entry,
                lambda,
                l,
            } => {
                let is_met = (1e-4..=1e3).contains(&air_entry);
                require(is_met, "air_entry", air_entry, "from 1e-4 to 1000 m")?;
                require(
                    (0.01..=20.0).contains(&lambda),
                    "lambda",
                    lambda,
                    "from 0.01 to 20",
                )?;
                let falling = "above -2 - 2/lambda, or conductivity would rise as the soil dries";
                check_l(l, -2.0 - 2.0 / lambda, falling)
            }
            Self::Gardner { alpha } => check_alpha(alpha),
            Self::VanGenuchten {
                alpha,
                n,
                air_entry,
                l,
            } => {
                check_alpha(alpha)?;
                let above_one = "above 1; if your table lists m, enter n = 1/(1 - m)";
                require(n > 1.0, "n", n, above_one)?;
                require(n <= 20.0, "n", n, "at most 20")?;
                let falling = "above -2n/(n - 1), or conductivity would rise as the soil dries";
                check_l(l, -2.0 * n / (n - 1.0), falling)?;
                let is_met = (0.0..=10.0 / alpha).contains(&air_entry);
                require(is_met, "air_entry", air_entry, "from 0 to 10/alpha, in m")
            }
            Self::Tabulated(ref points, _) => validate_table(points),
        }
    }
}

/// Effective saturation and relative conductivity, written to keep their accuracy when dry.
fn plain_van_genuchten(scaled_suction: f64, n: f64, l: f64) -> (f64, f64) {
    if scaled_suction == 0.0 {
        return (1.0, 1.0);
    }
    let m = 1.0 - 1.0 / n;
    let power = scaled_suction.powf(n);
    let saturation = (-m * power.ln_1p()).exp();
    let pores = (-m * power.recip().ln_1p()).exp_m1();
    let conductivity = match l {
        Curve::MUALEM_L => saturation.sqrt() * pores * pores,
        // A negative power of dry soil's saturation could overflow.
        _ => (2.0 * pores.abs().ln() - l * m * power.ln_1p()).exp(),
    };
    (saturation, conductivity)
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
    fn l_is_a_power_of_saturation() {
        let (alpha, n, air_entry) = (2.0, 1.5, 0.0);
        let usual = Curve::van_genuchten(alpha, n).at(3.0);
        let other = Curve::VanGenuchten {
            alpha,
            n,
            air_entry,
            l: -1.5,
        }
        .at(3.0);
        let expected = usual.conductivity / usual.saturation.powi(2);
        assert!((other.conductivity / expected - 1.0).abs() < 1e-13);
    }

    #[test]
    fn brooks_and_corey_conduct_as_saturation_to_the_power_3_plus_2_over_lambda() {
        let curve = Curve::BrooksCorey {
            air_entry: 0.2,
            lambda: 2.0,
            l: Curve::BROOKS_COREY_L,
        };
        assert_eq!(curve.relative_conductivity(0.19), 1.0);
        assert_eq!(curve.effective_saturation(0.4), 0.25);
        assert_eq!(curve.relative_conductivity(0.4), 0.25_f64.powi(4));
    }

    #[test]
    fn each_interpolation_is_straight_on_its_own_axes() {
        let point = |suction, saturation, conductivity| CurvePoint {
            suction,
            saturation,
            conductivity,
        };
        let rows = vec![point(1.0, 1.0, 1.0), point(9.0, 0.5, 0.01)];
        let halfway = [(3.0, 0.1), (5.0, 0.1), (5.0, 0.505)];
        for (way, (suction, conductivity)) in Interpolation::ALL.into_iter().zip(halfway) {
            let found = Curve::Tabulated(rows.clone(), way).at(suction);
            assert!((found.saturation - 0.75).abs() < 1e-15, "{way:?}");
            assert!((found.conductivity - conductivity).abs() < 1e-15, "{way:?}");
        }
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
        let curve = Curve::Tabulated(vec![point(1.0), point(100.0)], Interpolation::LogLog);
        assert!((curve.relative_conductivity(10.0) - 1e-3).abs() < 1e-15);
        assert_eq!(curve.relative_conductivity(1e4), point(100.0).conductivity);
    }
}
