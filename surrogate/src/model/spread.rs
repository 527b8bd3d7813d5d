//! A small second network that learns where the first is less sure, to shape the interval.

use nn::{Activation, Architecture, Lbfgs, Network};

use crate::Samples;
use crate::fit::{Fit, loss_and_gradient};

const HIDDEN_UNITS: usize = 12;
const ITERATIONS: usize = 150;
/// The share of the mean error that every row is given, so that no interval shrinks to nothing.
const ERROR_FLOOR: f32 = 0.1;
/// The penalty on each squared weight, in rows. With few rows it keeps the spread nearly constant.
const PRIOR: f64 = 10.0;

pub(super) fn architecture(features: usize) -> Architecture {
    Architecture::new(&[features, HIDDEN_UNITS, 1], Activation::Tanh)
}

/// The network whose output is the log of the most likely Laplace scale of the encoded errors,
/// over their mean. Errors on the training rows give the shape, but say nothing of the size.
pub(super) fn fit(fit: &Fit, train: &Samples, seed: u64) -> Network<f32> {
    let rows = train
        .rows()
        .zip(train.targets())
        .zip(fit.predict(train.inputs()));
    let error = |((row, truth), predicted): ((&[f64], &f64), f64)| {
        ((predicted - truth).abs() / fit.encoding.unit(row, predicted)) as f32
    };
    let errors: Vec<f32> = rows.map(error).collect();
    let count = errors.len() as f64;
    let mean = (errors.iter().sum::<f32>() / count as f32).max(f32::EPSILON);
    let inputs = fit.encoding.inputs(train.inputs());
    let architecture = architecture(fit.encoding.width());

    let objective = |parameters: &[f64]| {
        let network = Network::new(architecture.clone(), parameters);
        let (mut value, mut gradient) =
            loss_and_gradient(&network, &inputs, |first, logs, slopes| {
                let mut sum = 0.0;
                for ((slope, log), error) in slopes.iter_mut().zip(logs).zip(&errors[first..]) {
                    let ratio = (error / mean + ERROR_FLOOR) * (-log).exp();
                    *slope = 1.0 - ratio;
                    sum += log + ratio;
                }
                sum
            });
        for (slope, parameter) in gradient.iter_mut().zip(parameters) {
            value += 0.5 * PRIOR * parameter * parameter;
            *slope = (*slope + PRIOR * parameter) / count;
        }
        (value / count, gradient)
    };
    let optimiser = Lbfgs {
        max_iterations: ITERATIONS,
        ..Lbfgs::default()
    };
    let Ok(end) = optimiser.minimise(objective, architecture.glorot(seed), nn::unobserved);
    Network::new(architecture, &end.parameters)
}
