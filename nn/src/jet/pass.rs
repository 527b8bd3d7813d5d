//! Jets through a whole network, a block of points at a time so that everything stays in cache.

use faer::{MatMut, MatRef};
use multiversion::multiversion;

use super::{Jet, Order, tanh};
use crate::dense::rows;
use crate::{Activation, Layer, Network, Real};

/// The points in a block. A short last block is padded with zeros.
pub(super) const BLOCK: usize = 64;

/// One part of one unit's jet, at every point of a block.
pub(super) type Lane<T> = [T; BLOCK];

/// Batches of jets are row-major, one point to a row.
///
/// # Panics
/// These methods need tanh in the hidden layers, and whole rows.
impl<T: Real> Network<T> {
    /// The outputs' jets, from those of the inputs.
    ///
    /// ```
    /// use nn::{Activation, Architecture, Jet, Network, Order};
    ///
    /// let network = Network::<f64>::glorot(Architecture::new(&[2, 8, 1], Activation::Tanh), 7);
    /// let head = network.jets(&[Jet::x(0.3), Jet::y(0.5)], Order::Laplacian)[0];
    /// assert!((head.value - network.forward(&[0.3, 0.5])[0]).abs() < 1e-15);
    /// ```
    pub fn jets(&self, inputs: &[Jet], order: Order) -> Vec<Jet> {
        let mut pass = Pass::new(self, order);
        let mut outputs = Vec::new();
        for block in inputs.chunks(BLOCK * self.architecture().inputs()) {
            outputs.extend(pass.forward(block));
        }
        outputs
    }

    /// Adds a loss's gradient by the parameters to `gradient`, and gives that by the inputs.
    ///
    /// `seed` is shown each output in turn, with its index, and answers with the loss's derivatives
    /// by the parts of that jet.
    pub fn add_jet_gradient(
        &self,
        inputs: &[Jet],
        order: Order,
        mut seed: impl FnMut(usize, Jet) -> Jet,
        gradient: &mut [T],
    ) -> Vec<Jet> {
        let mut pass = Pass::new(self, order);
        let width = self.architecture().inputs();
        let mut by_inputs = Vec::with_capacity(inputs.len());
        let mut indices = 0..;
        for block in inputs.chunks(BLOCK * width) {
            let outputs = pass.forward(block).into_iter().zip(&mut indices);
            let seeds: Vec<_> = outputs.map(|(output, index)| seed(index, output)).collect();
            let lanes = pass.backward(&seeds, |layer, input, delta| {
                add_layer_gradient(layer, input, delta, gradient);
            });
            by_inputs.extend(gather(lanes, width, block.len()));
        }
        by_inputs
    }

    /// Writes the gradient of `seeds` · outputs at each point to the start of its row of `jacobian`.
    pub fn write_jet_jacobian(
        &self,
        inputs: &[Jet],
        order: Order,
        seeds: &[Jet],
        jacobian: &mut [T],
    ) {
        let (width, outputs) = (self.architecture().inputs(), self.architecture().outputs());
        let Some(stride) = jacobian.len().checked_div(inputs.len() / width) else {
            return;
        };
        let mut pass = Pass::new(self, order);
        let blocks = inputs
            .chunks(BLOCK * width)
            .zip(seeds.chunks(BLOCK * outputs));
        for ((block, seeds), rows) in blocks.zip(jacobian.chunks_mut(BLOCK * stride)) {
            pass.forward(block);
            pass.backward(seeds, |layer, input, delta| {
                write_layer_jacobian(layer, input, delta, rows, stride);
            });
        }
    }
}

/// One block's way through a network. Each layer's lanes are a matrix with a column to a unit, so
/// that one product moves every part of every point.
struct Pass<'a, T> {
    network: &'a Network<T>,
    parts: usize,
    /// The input, then each layer's output.
    values: Vec<Vec<Lane<T>>>,
    delta: Vec<Lane<T>>,
    spare: Vec<Lane<T>>,
}

impl<'a, T: Real> Pass<'a, T> {
    fn new(network: &'a Network<T>, order: Order) -> Self {
        let layers = network.architecture().layers();
        let supported =
            |layer: &Layer| matches!(layer.activation, Activation::Tanh | Activation::Identity);
        assert!(layers.iter().all(supported), "jets need a tanh network");
        let values = vec![Vec::new(); layers.len() + 1];
        Self {
            network,
            parts: order as usize,
            values,
            delta: Vec::new(),
            spare: Vec::new(),
        }
    }

    fn forward(&mut self, inputs: &[Jet]) -> Vec<Jet> {
        let (architecture, parameters) = (self.network.architecture(), self.network.parameters());
        scatter(
            inputs,
            architecture.inputs(),
            self.parts,
            &mut self.values[0],
        );
        for (index, layer) in architecture.layers().iter().enumerate() {
            let (before, after) = self.values.split_at_mut(index + 1);
            let output = &mut after[0];
            clear(output, layer.outputs * self.parts);
            for (unit, &bias) in output
                .chunks_mut(self.parts)
                .zip(&parameters[layer.biases.clone()])
            {
                unit[0].fill(bias);
            }
            T::add_product(
                columns_mut(output, layer.outputs),
                columns(&before[index], layer.inputs),
                rows(&parameters[layer.weights.clone()], layer.inputs).transpose(),
            );
            if layer.activation == Activation::Tanh {
                tanh::forward(output, self.parts);
            }
        }
        let count = inputs.len() / architecture.inputs() * architecture.outputs();
        gather(
            &self.values[self.values.len() - 1],
            architecture.outputs(),
            count,
        )
        .collect()
    }

    /// Shows `visit` each layer, last first, with its input and the gradient before its activation.
    /// Gives the gradient by the network's input.
    fn backward(
        &mut self,
        seeds: &[Jet],
        mut visit: impl FnMut(&Layer, &[Lane<T>], &[Lane<T>]),
    ) -> &[Lane<T>] {
        let (architecture, parameters) = (self.network.architecture(), self.network.parameters());
        scatter(seeds, architecture.outputs(), self.parts, &mut self.delta);
        for (index, layer) in architecture.layers().iter().enumerate().rev() {
            if layer.activation == Activation::Tanh {
                tanh::backward(&mut self.delta, &self.values[index + 1], self.parts);
            }
            visit(layer, &self.values[index], &self.delta);
            clear(&mut self.spare, layer.inputs * self.parts);
            T::add_product(
                columns_mut(&mut self.spare, layer.inputs),
                columns(&self.delta, layer.outputs),
                rows(&parameters[layer.weights.clone()], layer.inputs),
            );
            std::mem::swap(&mut self.delta, &mut self.spare);
        }
        &self.delta
    }
}

fn add_layer_gradient<T: Real>(
    layer: &Layer,
    input: &[Lane<T>],
    delta: &[Lane<T>],
    gradient: &mut [T],
) {
    T::add_product(
        MatMut::from_column_major_slice_mut(
            &mut gradient[layer.weights.clone()],
            layer.inputs,
            layer.outputs,
        ),
        columns(input, layer.inputs).transpose(),
        columns(delta, layer.outputs),
    );
    let units = delta.chunks_exact(delta.len() / layer.outputs);
    for (by_bias, unit) in gradient[layer.biases.clone()].iter_mut().zip(units) {
        // Eight running sums, since one would wait on every addition.
        let mut sums = [T::zero(); 8];
        for values in unit[0].as_chunks::<8>().0 {
            sums = std::array::from_fn(|i| sums[i] + values[i]);
        }
        *by_bias = sums.into_iter().fold(*by_bias, |total, sum| total + sum);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
fn write_layer_jacobian<T: Real>(
    layer: &Layer,
    input: &[Lane<T>],
    delta: &[Lane<T>],
    jacobian: &mut [T],
    stride: usize,
) {
    let parts = input.len() / layer.inputs;
    let mut write = |parameter: usize, lane: &Lane<T>| {
        for (row, &entry) in jacobian.chunks_exact_mut(stride).zip(lane) {
            row[parameter] = entry;
        }
    };
    for (output, delta) in delta.chunks_exact(parts).enumerate() {
        for (index, input) in input.chunks_exact(parts).enumerate() {
            let mut sum = [T::zero(); BLOCK];
            for (delta, input) in delta.iter().zip(input) {
                for p in 0..BLOCK {
                    sum[p] += delta[p] * input[p];
                }
            }
            write(layer.weights.start + output * layer.inputs + index, &sum);
        }
        write(layer.biases.start + output, &delta[0]);
    }
}

fn clear<T: Real>(lanes: &mut Vec<Lane<T>>, count: usize) {
    lanes.resize(count, [T::zero(); BLOCK]);
    lanes.as_flattened_mut().fill(T::zero());
}

/// Lays rows of `width` jets out as lanes.
fn scatter<T: Real>(jets: &[Jet], width: usize, parts: usize, lanes: &mut Vec<Lane<T>>) {
    assert!(
        jets.len().is_multiple_of(width),
        "jets come in rows of {width}"
    );
    clear(lanes, width * parts);
    for (point, row) in jets.chunks_exact(width).enumerate() {
        for (unit, jet) in lanes.chunks_exact_mut(parts).zip(row) {
            for (lane, part) in unit.iter_mut().zip(jet.parts()) {
                lane[point] = T::from_f64(part);
            }
        }
    }
}

/// The first `count` jets in `lanes`, in rows of `width`.
fn gather<T: Real>(lanes: &[Lane<T>], width: usize, count: usize) -> impl Iterator<Item = Jet> {
    let units = lanes.chunks_exact(lanes.len() / width);
    (0..count / width).flat_map(move |point| {
        units.clone().map(move |unit| {
            Jet::from_parts(|part| unit.get(part).map_or(0.0, |lane| lane[point].to_f64()))
        })
    })
}

fn columns<T>(lanes: &[Lane<T>], units: usize) -> MatRef<'_, T> {
    MatRef::from_column_major_slice(lanes.as_flattened(), lanes.len() / units * BLOCK, units)
}

fn columns_mut<T>(lanes: &mut [Lane<T>], units: usize) -> MatMut<'_, T> {
    let height = lanes.len() / units * BLOCK;
    MatMut::from_column_major_slice_mut(lanes.as_flattened_mut(), height, units)
}
