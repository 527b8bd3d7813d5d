//! The distribution of one number, as a map from a standard normal variable.

use statrs::distribution::{Continuous, ContinuousCDF, Normal};

/// How a number is distributed. It rises with its standard normal variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Law {
    /// Its logarithm is normal.
    Lognormal {
        /// The file's value.
        median: f64,
        /// What one standard deviation multiplies it by.
        factor: f64,
    },
    /// It is normal.
    Normal {
        /// The file's value.
        mean: f64,
        /// The standard deviation.
        sd: f64,
    },
    /// It is equally likely anywhere in a range.
    Uniform {
        /// The least.
        min: f64,
        /// The greatest.
        max: f64,
        /// Whether that holds for its logarithm instead.
        log: bool,
    },
}

impl Law {
    /// The value where the standard normal variable is `z`.
    pub fn at(self, z: f64) -> f64 {
        match self {
            Self::Lognormal { median, factor } => median * factor.powf(z),
            Self::Normal { mean, sd } => mean + sd * z,
            Self::Uniform { min, max, log } => {
                let share = Normal::standard().cdf(z);
                let value = match log {
                    true => min * (max / min).powf(share),
                    false => min + (max - min) * share,
                };
                value.clamp(min, max)
            }
        }
    }

    /// The derivative of [`at`](Self::at).
    pub fn slope(self, z: f64) -> f64 {
        let density = Normal::standard().pdf(z);
        match self {
            Self::Lognormal { factor, .. } => self.at(z) * factor.ln(),
            Self::Normal { sd, .. } => sd,
            Self::Uniform { min, max, log } if log => self.at(z) * (max / min).ln() * density,
            Self::Uniform { min, max, .. } => (max - min) * density,
        }
    }

    /// Whether it is stated for the number's logarithm.
    pub fn is_logarithmic(self) -> bool {
        matches!(
            self,
            Self::Lognormal { .. } | Self::Uniform { log: true, .. }
        )
    }
}
