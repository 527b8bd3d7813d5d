use crate::dense::Dense;
use crate::{Architecture, Layer, Real};

/// A dense network with its parameters in one flat vector, laid out as its [`Architecture`] says.
///
/// Batches are row-major slices, one sample to a row. A few hundred rows at a time stay in cache.
#[derive(Clone, Debug, PartialEq)]
pub struct Network<T> {
    architecture: Architecture,
    parameters: Vec<T>,
}

/// What a forward pass leaves for the backward pass. Keep one between batches to save allocation.
#[derive(Clone, Debug, Default)]
pub struct Tape<T> {
    /// The input, then each layer's output.
    values: Vec<Vec<T>>,
    delta: Vec<T>,
    spare: Vec<T>,
}

impl<T: Real> Network<T> {
    /// A network with these parameters, rounded to `T`.
    ///
    /// # Panics
    /// If their number is not the architecture's.
    pub fn new(architecture: Architecture, parameters: &[f64]) -> Self {
        assert_eq!(parameters.len(), architecture.parameter_count());
        let parameters = parameters.iter().map(|&value| T::from_f64(value)).collect();
        Self {
            architecture,
            parameters,
        }
    }

    /// A network with [`Architecture::glorot`] parameters.
    pub fn glorot(architecture: Architecture, seed: u64) -> Self {
        let parameters = architecture.glorot(seed);
        Self::new(architecture, &parameters)
    }

    /// Its shape.
    pub fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    /// Its weights and biases.
    pub fn parameters(&self) -> &[T] {
        &self.parameters
    }

    /// The outputs for a batch.
    pub fn forward(&self, inputs: &[T]) -> Vec<T> {
        self.record(inputs, &mut Tape::default()).to_vec()
    }

    /// The outputs for a batch, with what its derivatives need left on `tape`.
    pub fn record<'t>(&self, inputs: &[T], tape: &'t mut Tape<T>) -> &'t [T] {
        let layers = self.architecture.layers();
        tape.values.resize_with(layers.len() + 1, Vec::new);
        inputs.clone_into(&mut tape.values[0]);
        for (index, layer) in layers.iter().enumerate() {
            let (before, after) = tape.values.split_at_mut(index + 1);
            self.dense(layer).forward(&before[index], &mut after[0]);
        }
        &tape.values[layers.len()]
    }

    /// Adds to `gradient` that of Σ `seeds` · outputs, over the batch on `tape`.
    pub fn add_gradient(&self, tape: &mut Tape<T>, seeds: &[T], gradient: &mut [T]) {
        self.backward(tape, seeds, |layer, input, delta| {
            let own = &mut gradient[layer.weights.start..layer.biases.end];
            self.dense(layer).add_parameter_gradient(input, delta, own);
        });
    }

    /// Writes the gradient of `seeds` · outputs for each sample on `tape` as a row of `jacobian`.
    pub fn write_jacobian(&self, tape: &mut Tape<T>, seeds: &[T], jacobian: &mut [T]) {
        self.backward(tape, seeds, |layer, input, delta| {
            let samples = input
                .chunks_exact(layer.inputs)
                .zip(delta.chunks_exact(layer.outputs));
            let rows = jacobian.chunks_exact_mut(self.parameters.len());
            for (row, (input, delta)) in rows.zip(samples) {
                let units = row[layer.weights.clone()].chunks_exact_mut(layer.inputs);
                for (unit, &delta) in units.zip(delta) {
                    unit.iter_mut()
                        .zip(input)
                        .for_each(|(entry, &x)| *entry = delta * x);
                }
                row[layer.biases.clone()].copy_from_slice(delta);
            }
        });
    }

    /// Shows `visit` each layer, last first, with its input and the gradient before its activation.
    fn backward(&self, tape: &mut Tape<T>, seeds: &[T], mut visit: impl FnMut(&Layer, &[T], &[T])) {
        let Tape {
            values,
            delta,
            spare,
        } = tape;
        seeds.clone_into(delta);
        for (index, layer) in self.architecture.layers().iter().enumerate().rev() {
            layer.activation.scale_by_slope(delta, &values[index + 1]);
            visit(layer, &values[index], delta);
            if index > 0 {
                self.dense(layer).input_gradient(delta, spare);
                std::mem::swap(delta, spare);
            }
        }
    }

    fn dense(&self, layer: &Layer) -> Dense<'_, T> {
        Dense {
            weights: &self.parameters[layer.weights.clone()],
            biases: &self.parameters[layer.biases.clone()],
            activation: layer.activation,
        }
    }
}
