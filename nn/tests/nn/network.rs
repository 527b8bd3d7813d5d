use std::collections::HashMap;

use candle_core::{DType, Device, Module, Result, Tensor, Var};
use candle_nn::{Linear, VarBuilder};
use nn::{Activation, Architecture, Mlp, Network, Real, Tape};

const ACTIVATIONS: [Activation; 3] = [Activation::Relu, Activation::Logistic, Activation::Tanh];
const ROWS: usize = 37;

fn wave(count: usize, phase: f64) -> Vec<f64> {
    (0..count)
        .map(|index| (1.7 * index as f64 + phase).sin())
        .collect()
}

fn network(activation: Activation) -> Network<f64> {
    let architecture = Architecture::new(&[5, 19, 7, 2], activation);
    let parameters = wave(architecture.parameter_count(), 0.3);
    Network::new(architecture, &parameters)
}

fn gradient<T: Real>(network: &Network<T>, inputs: &[T], seeds: &[T]) -> Vec<f64> {
    let mut tape = Tape::default();
    let mut gradient = vec![T::zero(); network.parameters().len()];
    network.record(inputs, &mut tape);
    network.add_gradient(&mut tape, seeds, &mut gradient);
    gradient.into_iter().map(T::to_f64).collect()
}

#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (actual, expected) in actual.iter().zip(expected) {
        assert!(
            (actual - expected).abs() <= tolerance,
            "{actual} is not {expected}"
        );
    }
}

#[test]
fn tanh_is_accurate_at_every_magnitude() {
    let magnitudes = (-3000..1000).map(|power| 1.01f64.powi(power));
    for x in magnitudes.flat_map(|x| [x, -x]).chain([f64::INFINITY]) {
        assert!(
            (x.fast_tanh() / x.tanh() - 1.0).abs() < 4.0 * f64::EPSILON,
            "{x}"
        );
        let single = f64::from((x as f32).fast_tanh());
        assert!(
            (single / x.tanh() - 1.0).abs() < 4.0 * f64::from(f32::EPSILON),
            "{x}"
        );
    }
    assert!(f32::NAN.fast_tanh().is_nan());
}

#[test]
fn gradient_and_jacobian_match_finite_differences() {
    let (inputs, seeds) = (wave(5 * ROWS, 1.0), wave(2 * ROWS, 2.0));
    for network in ACTIVATIONS.map(network) {
        let count = network.parameters().len();
        let shifted = |index: usize, shift: f64| -> f64 {
            let mut parameters = network.parameters().to_vec();
            parameters[index] += shift;
            let network = Network::new(network.architecture().clone(), &parameters);
            network
                .forward(&inputs)
                .iter()
                .zip(&seeds)
                .map(|(y, seed)| y * seed)
                .sum()
        };
        let differences: Vec<f64> = (0..count)
            .map(|index| (shifted(index, 1e-6) - shifted(index, -1e-6)) / 2e-6)
            .collect();
        assert_close(&gradient(&network, &inputs, &seeds), &differences, 1e-6);

        let (mut tape, mut jacobian) = (Tape::default(), vec![0.0; ROWS * count]);
        network.record(&inputs, &mut tape);
        network.write_jacobian(&mut tape, &seeds, &mut jacobian);
        for (sample, row) in jacobian.chunks(count).enumerate() {
            let alone = gradient(
                &network,
                &inputs[5 * sample..][..5],
                &seeds[2 * sample..][..2],
            );
            assert_close(row, &alone, 1e-12);
        }
    }
}

#[test]
fn single_precision_agrees_with_double() {
    let (inputs, seeds) = (wave(5 * ROWS, 1.0), wave(2 * ROWS, 2.0));
    let rounded = |values: &[f64]| values.iter().map(|&value| value as f32).collect::<Vec<_>>();
    let double = network(Activation::Tanh);
    let single = Network::new(double.architecture().clone(), double.parameters());
    let actual = gradient(&single, &rounded(&inputs), &rounded(&seeds));
    assert_close(&actual, &gradient(&double, &inputs, &seeds), 1e-4);
}

#[test]
fn fused_layers_and_flat_kernels_match_plain_candle() -> Result<()> {
    let (inputs, seeds) = (wave(5 * ROWS, 1.0), wave(2 * ROWS, 2.0));
    let input_tensor = Tensor::from_slice(&inputs, (ROWS, 5), &Device::Cpu)?;
    let seed_tensor = Tensor::from_slice(&seeds, (ROWS, 2), &Device::Cpu)?;
    for network in ACTIVATIONS.map(network) {
        let mut variables = Vec::new();
        for (name, tensor) in Mlp::from_network(&network)?.tensors() {
            variables.push((name, Var::from_tensor(tensor)?.into_inner()));
        }
        let named: HashMap<_, _> = variables.iter().cloned().collect();
        let source = VarBuilder::from_tensors(named, DType::F64, &Device::Cpu);
        let fused = Mlp::load(network.architecture().clone(), &source)?;
        assert_eq!(fused.to_network()?, network);

        let mut plain = input_tensor.clone();
        for (layer, pair) in network
            .architecture()
            .layers()
            .iter()
            .zip(variables.chunks(2))
        {
            plain = Linear::new(pair[0].1.clone(), Some(pair[1].1.clone())).forward(&plain)?;
            plain = match layer.activation {
                Activation::Identity => plain,
                Activation::Relu => plain.relu()?,
                Activation::Logistic => candle_nn::ops::sigmoid(&plain)?,
                Activation::Tanh => plain.tanh()?,
            };
        }
        for output in [plain, fused.forward(&input_tensor)?] {
            assert_close(
                &output.flatten_all()?.to_vec1()?,
                &network.forward(&inputs),
                1e-12,
            );
            let gradients = (output * &seed_tensor)?.sum_all()?.backward()?;
            let mut flat = Vec::new();
            for (_, variable) in &variables {
                flat.extend(
                    gradients
                        .get(variable)
                        .unwrap()
                        .flatten_all()?
                        .to_vec1::<f64>()?,
                );
            }
            assert_close(&flat, &gradient(&network, &inputs, &seeds), 1e-11);
        }
    }
    Ok(())
}

#[test]
fn the_seed_alone_fixes_the_weights() {
    let architecture = Architecture::new(&[15, 30, 20, 1], Activation::Tanh);
    assert_eq!(architecture.parameter_count(), 1121);
    assert_eq!(architecture.glorot(1), architecture.glorot(1));
    assert_ne!(architecture.glorot(1), architecture.glorot(2));
}

#[test]
fn scikit_learns_start_fills_its_bounds_with_biases_too() {
    for (activation, factor) in [(Activation::Tanh, 6.0), (Activation::Logistic, 2.0)] {
        let architecture = Architecture::new(&[50, 150, 1], activation);
        let start = architecture.glorot_with_biases(1);
        let first = &architecture.layers()[0];
        for part in [&first.weights, &first.biases] {
            let sizes = start[part.clone()].iter().map(|value| value.abs());
            let share = sizes.fold(0.0, f64::max) / f64::sqrt(factor / 200.0);
            assert!((0.95..=1.0).contains(&share), "{share}");
        }
    }
}
