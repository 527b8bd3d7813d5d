//! The problem: a rectangular dam between two water levels.

use serde::Serialize;

/// A homogeneous rectangular dam on an impervious base, with the reservoir against `x = 0`.
///
/// Any one unit of length will do. Discharges are per unit of conductivity and of dam length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RectangularDam {
    reservoir: f64,
    width: f64,
    tailwater: f64,
}

/// Why three numbers are not a dam.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum DamError {
    /// The reservoir level or the width is not a positive number.
    #[error("the {name} is {value} but must be a number above 0")]
    NotPositive {
        /// Which of the two.
        name: &'static str,
        /// Its value.
        value: f64,
    },
    /// The tailwater is below the base, or leaves no head to drive a flow.
    #[error(
        "the tailwater level h is {tailwater} but must be at least 0 and below the reservoir \
         level H = {reservoir}; the order is H, L, h"
    )]
    Tailwater {
        /// The tailwater level.
        tailwater: f64,
        /// The reservoir level.
        reservoir: f64,
    },
    /// The proportions are beyond anything that can be computed.
    #[error(
        "{name} is {value} but must lie between {least} and {most}; give H, L and h in one unit"
    )]
    Proportions {
        /// The ratio at fault.
        name: &'static str,
        /// Its value.
        value: f64,
        /// The lowest accepted.
        least: f64,
        /// The highest accepted.
        most: f64,
    },
}

impl RectangularDam {
    /// The paper's three cases, in its order.
    pub const CASES: [Self; 3] = [
        Self {
            reservoir: 2.0,
            width: 2.0,
            tailwater: 1.0,
        },
        Self {
            reservoir: 1.0,
            width: 1.0,
            tailwater: 0.0,
        },
        Self {
            reservoir: 1.0,
            width: 0.5,
            tailwater: 0.5,
        },
    ];

    /// Its index among the paper's [`CASES`](Self::CASES), if it is one.
    pub fn case(&self) -> Option<usize> {
        Self::CASES.iter().position(|case| case == self)
    }

    /// A dam of width L between the reservoir level H and the tailwater level h.
    pub fn new(reservoir: f64, width: f64, tailwater: f64) -> Result<Self, DamError> {
        for (name, value) in [("reservoir level H", reservoir), ("width L", width)] {
            if !(value.is_finite() && value > 0.0) {
                return Err(DamError::NotPositive { name, value });
            }
        }
        if !(0.0..reservoir).contains(&tailwater) {
            return Err(DamError::Tailwater {
                tailwater,
                reservoir,
            });
        }
        for (name, value, least, most) in [
            ("L/H", width / reservoir, 0.001, 1000.0),
            ("h/H", tailwater / reservoir, 0.0, 0.9999),
        ] {
            if !(least..=most).contains(&value) {
                return Err(DamError::Proportions {
                    name,
                    value,
                    least,
                    most,
                });
            }
        }
        Ok(Self {
            reservoir,
            width,
            tailwater,
        })
    }

    /// The reservoir level H.
    pub fn reservoir(&self) -> f64 {
        self.reservoir
    }

    /// The width L, along the flow.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// The tailwater level h.
    pub fn tailwater(&self) -> f64 {
        self.tailwater
    }

    /// The 41 evenly spaced positions, from 0 to L, at which surfaces are reported and scored.
    pub fn stations(&self) -> Vec<f64> {
        (0..=40)
            .map(|i| self.width * (f64::from(i) / 40.0))
            .collect()
    }

    /// The same dam with lengths divided by H.
    pub(crate) fn scaled(&self) -> Self {
        Self {
            reservoir: 1.0,
            width: self.width / self.reservoir,
            tailwater: self.tailwater / self.reservoir,
        }
    }
}
