//! The kernels of one fused layer. Every batch is a row-major slice, one sample to a row.

use faer::{MatMut, MatRef};
use multiversion::multiversion;

use crate::{Activation, Real};

const ROWS_PER_GROUP: usize = 16;

/// A layer's parameters, borrowed from a flat vector or from Candle's tensors.
#[derive(Clone, Copy)]
pub(crate) struct Dense<'a, T> {
    pub weights: &'a [T],
    pub biases: &'a [T],
    pub activation: Activation,
}

impl<T: Real> Dense<'_, T> {
    pub fn outputs(&self) -> usize {
        self.biases.len()
    }

    pub fn inputs(&self) -> usize {
        self.weights.len() / self.outputs()
    }

    pub fn forward(&self, input: &[T], output: &mut Vec<T>) {
        let length = input.len() / self.inputs() * self.outputs();
        self.biases[..length.min(self.outputs())].clone_into(output);
        while output.len() < length {
            output.extend_from_within(..output.len().min(length - output.len()));
        }
        T::add_product(
            rows_mut(output, self.outputs()),
            rows(input, self.inputs()),
            rows(self.weights, self.inputs()).transpose(),
        );
        self.activation.apply(output);
    }

    /// From `delta`, the gradient before the activation, to the gradient of the input.
    pub fn input_gradient(&self, delta: &[T], gradient: &mut Vec<T>) {
        gradient.clear();
        gradient.resize(delta.len() / self.outputs() * self.inputs(), T::zero());
        T::add_product(
            rows_mut(gradient, self.inputs()),
            rows(delta, self.outputs()),
            rows(self.weights, self.inputs()),
        );
    }

    /// Adds the batch's gradient of the weights, then of the biases, to `gradient`.
    pub fn add_parameter_gradient(&self, input: &[T], delta: &[T], gradient: &mut [T]) {
        let (weights, biases) = gradient.split_at_mut(self.weights.len());
        T::add_product(
            rows_mut(weights, self.inputs()),
            rows(delta, self.outputs()).transpose(),
            rows(input, self.inputs()),
        );
        // A single row is too short for vector instructions, so sum whole groups of rows first.
        let mut group = vec![T::zero(); ROWS_PER_GROUP * self.outputs()];
        add_chunks(&mut group, delta);
        add_chunks(biases, &group);
    }
}

/// Adds each run of `values` as long as `sum` to it.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
fn add_chunks<T: Real>(sum: &mut [T], values: &[T]) {
    for chunk in values.chunks(sum.len()) {
        sum.iter_mut()
            .zip(chunk)
            .for_each(|(sum, &value)| *sum += value);
    }
}

pub(crate) fn rows<T>(values: &[T], width: usize) -> MatRef<'_, T> {
    MatRef::from_row_major_slice(values, values.len() / width, width)
}

fn rows_mut<T>(values: &mut [T], width: usize) -> MatMut<'_, T> {
    let height = values.len() / width;
    MatMut::from_column_major_slice_mut(values, width, height).transpose_mut()
}
