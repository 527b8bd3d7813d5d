//! A network of one output run over many rows, in parallel.
//!
//! The work is cut up by row count alone and summed in order, so that no result depends on the
//! number of threads.

use faer::{Mat, MatRef};
use nn::{Network, Real, Tape};
use rayon::prelude::*;

/// The rows that pass through the network together, few enough to stay in cache.
pub(crate) const TILE_ROWS: usize = 256;
/// The rows of one parallel task, whose sums single precision can hold.
const BLOCK_ROWS: usize = 8 * TILE_ROWS;
/// The tasks that share a Gram matrix. Each needs a copy of its own.
const GRAM_TASKS: usize = 2;

pub(super) fn outputs(network: &Network<f32>, inputs: &[f32]) -> Vec<f32> {
    let tiles = inputs.par_chunks(TILE_ROWS * network.architecture().inputs());
    let outputs = tiles.map_init(Tape::default, |tape, tile| {
        network.record(tile, tape).to_vec()
    });
    outputs.collect::<Vec<_>>().concat()
}

/// Sums `loss` over the rows, and its gradient by the parameters.
///
/// `loss` gets the index of a tile's first row and the tile's outputs. It writes its slope by each
/// output, and returns its value.
pub(crate) fn loss_and_gradient(
    network: &Network<f32>,
    inputs: &[f32],
    loss: impl Fn(usize, &[f32], &mut [f32]) -> f32 + Sync,
) -> (f64, Vec<f64>) {
    let (width, count) = (network.architecture().inputs(), network.parameters().len());
    let block_sums = |tape: &mut Tape<f32>, (block, inputs): (usize, &[f32])| {
        let (mut value, mut gradient) = (0.0, vec![0.0; count]);
        let mut slopes = [0.0; TILE_ROWS];
        for (tile, inputs) in inputs.chunks(TILE_ROWS * width).enumerate() {
            let outputs = network.record(inputs, tape);
            let slopes = &mut slopes[..outputs.len()];
            value += f64::from(loss(block * BLOCK_ROWS + tile * TILE_ROWS, outputs, slopes));
            network.add_gradient(tape, slopes, &mut gradient);
        }
        (value, gradient)
    };
    let blocks = inputs.par_chunks(BLOCK_ROWS * width).enumerate();
    let (mut value, mut gradient) = (0.0, vec![0.0; count]);
    for (part, slopes) in blocks
        .map_init(Tape::default, block_sums)
        .collect::<Vec<_>>()
    {
        value += part;
        gradient
            .iter_mut()
            .zip(slopes)
            .for_each(|(sum, slope)| *sum += f64::from(slope));
    }
    (value, gradient)
}

/// The lower triangle of JᵀJ, where each row of J is the gradient of an output times its weight.
pub(super) fn gram(network: &Network<f32>, inputs: &[f32], weights: &[f32]) -> Mat<f64> {
    let (width, count) = (network.architecture().inputs(), network.parameters().len());
    let task_rows = weights.len().div_ceil(GRAM_TASKS);
    let task_gram = |(inputs, weights): (&[f32], &[f32])| {
        let mut gram = Mat::zeros(count, count);
        let (mut tape, mut jacobian) = (Tape::default(), vec![0.0; TILE_ROWS * count]);
        for (inputs, weights) in inputs
            .chunks(TILE_ROWS * width)
            .zip(weights.chunks(TILE_ROWS))
        {
            let jacobian = &mut jacobian[..weights.len() * count];
            network.record(inputs, &mut tape);
            network.write_jacobian(&mut tape, weights, jacobian);
            let jacobian = MatRef::from_row_major_slice(jacobian, weights.len(), count);
            f32::add_gram(gram.as_mut(), jacobian);
        }
        gram
    };
    let tasks = inputs
        .par_chunks(task_rows * width)
        .zip(weights.par_chunks(task_rows));
    let mut sum = Mat::zeros(count, count);
    for part in tasks.map(task_gram).collect::<Vec<_>>() {
        for column in 0..count {
            let entries = sum
                .col_as_slice_mut(column)
                .iter_mut()
                .zip(part.col_as_slice(column));
            entries
                .skip(column)
                .for_each(|(sum, &entry)| *sum += f64::from(entry));
        }
    }
    sum
}
