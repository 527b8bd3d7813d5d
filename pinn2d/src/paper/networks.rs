//! The paper's one or two networks in a single parameter vector, with their adaptive slopes.

use std::ops::Range;

use nn::{Activation, Architecture, Network, Real};

use super::PaperRecipe;
use crate::Strategy;

/// The n of the layer-wise adaptive activation tanh(n·a·z), whose a starts at 1/n.
const SLOPE_SCALE: f64 = 10.0;

/// The field network, the implicit strategy's surface network, and then any slopes.
///
/// A slope scales its layer's weights and biases, so the kernels and the saved model need not know it.
pub(super) struct Networks {
    architectures: Vec<Architecture>,
    /// The parameters that each slope scales.
    sloped: Vec<Range<usize>>,
}

impl Networks {
    pub fn new(recipe: &PaperRecipe, strategy: Strategy) -> Self {
        let architecture = |inputs| {
            let widths = [vec![inputs], vec![recipe.units; recipe.layers], vec![1]].concat();
            Architecture::new(&widths, Activation::Tanh)
        };
        let architectures = match strategy {
            Strategy::Explicit => vec![architecture(2)],
            Strategy::Implicit => vec![architecture(2), architecture(1)],
        };
        let mut sloped = Vec::new();
        let mut start = 0;
        for architecture in architectures.iter().filter(|_| recipe.adaptive) {
            let hidden = &architecture.layers()[..recipe.layers];
            sloped.extend(
                hidden
                    .iter()
                    .map(|layer| start + layer.weights.start..start + layer.biases.end),
            );
            start += architecture.parameter_count();
        }
        Self {
            architectures,
            sloped,
        }
    }

    pub fn glorot(&self, seed: u64) -> Vec<f64> {
        let networks = self.architectures.iter().zip([seed, !seed]);
        let weights = networks.flat_map(|(architecture, seed)| architecture.glorot(seed));
        weights
            .chain(self.sloped.iter().map(|_| SLOPE_SCALE.recip()))
            .collect()
    }

    /// Each network's parameters with the slopes folded in.
    pub fn effective(&self, parameters: &[f64]) -> Vec<(&Architecture, Vec<f64>)> {
        let (weights, slopes) = parameters.split_at(parameters.len() - self.sloped.len());
        let mut weights = weights.to_vec();
        for (range, slope) in self.sloped.iter().zip(slopes) {
            weights[range.clone()]
                .iter_mut()
                .for_each(|weight| *weight *= SLOPE_SCALE * slope);
        }
        (self.architectures.iter())
            .map(|architecture| {
                (
                    architecture,
                    weights.drain(..architecture.parameter_count()).collect(),
                )
            })
            .collect()
    }

    /// The loss and its gradient by `parameters`, from its gradient by the networks' own.
    pub fn differentiate<T: Real>(
        &self,
        parameters: &[f64],
        loss: impl FnOnce(&[Network<T>]) -> (f64, Vec<f64>),
    ) -> (f64, Vec<f64>) {
        let networks: Vec<_> = (self.effective(parameters).into_iter())
            .map(|(architecture, parameters)| Network::new(architecture.clone(), &parameters))
            .collect();
        let (value, mut gradient) = loss(&networks);
        for (range, slope) in self.sloped.iter().zip(&parameters[gradient.len()..]) {
            let mut by_slope = 0.0;
            for (entry, weight) in gradient[range.clone()]
                .iter_mut()
                .zip(&parameters[range.clone()])
            {
                by_slope += SLOPE_SCALE * weight * *entry;
                *entry *= SLOPE_SCALE * slope;
            }
            gradient.push(by_slope);
        }
        (value, gradient)
    }
}
