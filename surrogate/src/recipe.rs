use std::fmt;

use nn::{Activation, Architecture};
use serde::{Deserialize, Serialize};

use crate::TrainError;

/// How to make a network from rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// The widths of the hidden layers.
    pub hidden: Vec<usize>,
    /// Their activation.
    pub activation: Activation,
    /// How rows become the network's inputs.
    pub scaling: Scaling,
    /// What fits the weights.
    pub optimiser: Optimiser,
    /// The most steps to take; for Adam, passes over the rows.
    pub max_iterations: usize,
    /// Fixes the first weights, the splits and every sample.
    pub seed: u64,
}

/// How rows become a network's inputs. Each is fitted on the training rows alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scaling {
    /// Each column from 0 to 1, as in the paper.
    MinMax,
    /// Each column with mean 0 and variance 1.
    Standard,
    /// Lengths over H and logarithms of conductivities, then standard. The fit also makes the
    /// length rise with Rg. Rows that are not [dams](crate::Samples::are_dams) get `Standard`.
    Dimensionless,
}

/// What fits the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Optimiser {
    /// Adam on batches of 200 rows, until more than ten passes in a row bring no gain.
    Adam,
    /// L-BFGS on all the rows.
    Lbfgs,
    /// L-BFGS preconditioned by Levenberg-Marquardt's matrix on a sample of the rows. It can fit
    /// noise too, so a tenth of the dams are held back to choose the step whose weights are kept.
    LmLbfgs,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            scaling: Scaling::Dimensionless,
            optimiser: Optimiser::LmLbfgs,
            max_iterations: 300,
            ..Self::paper()
        }
    }
}

impl Recipe {
    /// The paper's best: A15-30-20-1, tanh, min-max scaling and at most 2,000 iterations of L-BFGS,
    /// with the start, the penalty and the tolerances of scikit-learn's `MLPRegressor`.
    pub fn paper() -> Self {
        Self {
            hidden: vec![30, 20],
            activation: Activation::Tanh,
            scaling: Scaling::MinMax,
            optimiser: Optimiser::Lbfgs,
            max_iterations: 2000,
            seed: 42,
        }
    }

    /// The network for rows of `features` inputs.
    ///
    /// # Panics
    /// If a layer is empty.
    pub fn architecture(&self, features: usize) -> Architecture {
        Architecture::new(
            &[&[features], &self.hidden[..], &[1]].concat(),
            self.activation,
        )
    }

    /// Whether it stops as `MLPRegressor` does, which goes with the paper's scaling.
    pub(crate) fn stops_like_scikit_learn(&self) -> bool {
        self.scaling == Scaling::MinMax && self.optimiser != Optimiser::LmLbfgs
    }

    pub(crate) fn check(&self, features: usize) -> Result<(), TrainError> {
        if features == 0 || self.hidden.is_empty() || self.hidden.contains(&0) {
            return Err(TrainError::EmptyLayer);
        }
        let most = match self.optimiser {
            Optimiser::Adam | Optimiser::Lbfgs => 1_000_000,
            // Its matrix holds the square of this.
            Optimiser::LmLbfgs => 12_000,
        };
        let parameters = match self.hidden.iter().find(|&&width| width > most) {
            Some(&too_wide) => too_wide.saturating_mul(features),
            None => self.architecture(features).parameter_count(),
        };
        if parameters > most {
            return Err(TrainError::TooLarge {
                parameters,
                most,
                optimiser: self.optimiser,
            });
        }
        Ok(())
    }
}

impl fmt::Display for Scaling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::MinMax => "min-max",
            Self::Standard => "standardised",
            Self::Dimensionless => "dimensionless",
        })
    }
}

impl fmt::Display for Optimiser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Adam => "Adam",
            Self::Lbfgs => "L-BFGS",
            Self::LmLbfgs => "LM-preconditioned L-BFGS",
        })
    }
}
