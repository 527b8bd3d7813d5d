use std::fmt;
use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Activation;

/// The shape of a dense network, and where each layer lies in its flat parameter vector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Architecture {
    layers: Vec<Layer>,
}

/// One layer: `activation(weights · input + biases)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    /// The number of inputs.
    pub inputs: usize,
    /// The number of outputs.
    pub outputs: usize,
    /// The weights' place among the parameters: a row of `inputs` values for each output.
    pub weights: Range<usize>,
    /// The biases' place, straight after the weights.
    pub biases: Range<usize>,
    /// [`Activation::Identity`] in the last layer.
    pub activation: Activation,
}

impl Architecture {
    /// `widths` runs from the inputs to the outputs; `activation` is that of the hidden layers.
    ///
    /// # Panics
    /// With fewer than two widths, or a width of zero.
    pub fn new(widths: &[usize], activation: Activation) -> Self {
        assert!(
            widths.len() >= 2 && !widths.contains(&0),
            "{widths:?} is not a network"
        );
        let mut layers = Vec::new();
        let mut start = 0;
        for (index, &[inputs, outputs]) in widths.array_windows().enumerate() {
            let weights = start..start + inputs * outputs;
            let biases = weights.end..weights.end + outputs;
            start = biases.end;
            let is_last = index + 2 == widths.len();
            let activation = if is_last {
                Activation::Identity
            } else {
                activation
            };
            layers.push(Layer {
                inputs,
                outputs,
                weights,
                biases,
                activation,
            });
        }
        Self { layers }
    }

    /// The layers, first to last.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.layers[0].inputs
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.last().outputs
    }

    /// The number of weights and biases.
    pub fn parameter_count(&self) -> usize {
        self.last().biases.end
    }

    /// Glorot's uniform weights and zero biases. Candle's own generator cannot be seeded.
    pub fn glorot(&self, seed: u64) -> Vec<f64> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut parameters = vec![0.0; self.parameter_count()];
        for layer in &self.layers {
            let bound = (6.0 / (layer.inputs + layer.outputs) as f64).sqrt();
            parameters[layer.weights.clone()].fill_with(|| random.random_range(-bound..bound));
        }
        parameters
    }

    /// The start of scikit-learn's `MLPRegressor`: biases are drawn like weights, and a logistic
    /// network's bound is √3 times smaller than Glorot's.
    pub fn glorot_with_biases(&self, seed: u64) -> Vec<f64> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let is_logistic = self.layers[0].activation == Activation::Logistic;
        let factor = if is_logistic { 2.0 } else { 6.0 };
        let mut parameters = vec![0.0; self.parameter_count()];
        for layer in &self.layers {
            let bound = (factor / (layer.inputs + layer.outputs) as f64).sqrt();
            parameters[layer.weights.start..layer.biases.end]
                .fill_with(|| random.random_range(-bound..bound));
        }
        parameters
    }

    fn last(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }
}

/// The widths, as in `15-30-20-1`.
impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.inputs())?;
        self.layers
            .iter()
            .try_for_each(|layer| write!(f, "-{}", layer.outputs))
    }
}
