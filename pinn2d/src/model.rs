//! What training leaves: Candle networks, and the way to read a head and a surface from them.

use candle_core::Tensor;
use nn::{Architecture, Jet, Mlp, Network};

use crate::Point;

/// A trained model of a dam whose lengths are divided by H.
pub(crate) trait Approximation: Send + Sync {
    fn heads(&self, points: &[Point]) -> Vec<Jet>;

    fn surface(&self, xs: &[f64]) -> Vec<f64>;

    /// Everything that was trained, by name.
    fn tensors(&self) -> Vec<(String, Tensor)>;
}

/// Candle refuses only mismatched shapes and types, and here the architecture fixes both.
const SHAPES_AGREE: &str = "the architecture fixes every tensor's shape";

/// A Candle module that takes and gives jets.
pub(crate) struct Module(Mlp);

impl Module {
    pub fn new(architecture: &Architecture, parameters: &[f64]) -> Self {
        let network = Network::<f64>::new(architecture.clone(), parameters);
        Self(Mlp::from_network(&network).expect(SHAPES_AGREE))
    }

    pub fn jets(&self, inputs: &[Jet]) -> Vec<Jet> {
        if inputs.is_empty() {
            return Vec::new();
        }
        Jet::to_tensor(inputs, self.0.architecture().inputs())
            .and_then(|inputs| self.0.jets(&inputs))
            .and_then(|outputs| Jet::from_tensor(&outputs))
            .expect(SHAPES_AGREE)
    }

    pub fn tensors(&self, prefix: &str) -> impl Iterator<Item = (String, Tensor)> {
        self.0
            .tensors()
            .map(move |(name, tensor)| (format!("{prefix}.{name}"), tensor.clone()))
    }
}

pub(crate) fn vector(values: &[f64]) -> Tensor {
    Tensor::new(values, &candle_core::Device::Cpu).expect(SHAPES_AGREE)
}
