use candle_core::{DType, Device, Result, Tensor};
use candle_nn::{VarBuilder, VarMap};
use nn::{Activation, Architecture, Jet, Mlp, Network, Order};

const ORDERS: [Order; 3] = [Order::Value, Order::Gradient, Order::Laplacian];
/// More than one block, and not a whole number of them.
const POINTS: usize = 70;

fn architecture() -> Architecture {
    Architecture::new(&[2, 7, 5, 1], Activation::Tanh)
}

fn parameters() -> Vec<f64> {
    (0..architecture().parameter_count())
        .map(|i| (1.7 * i as f64).sin())
        .collect()
}

fn features(x: f64, y: f64) -> [Jet; 2] {
    let (x, y) = (Jet::x(x), Jet::y(y));
    [(x * x + y + 2.0).ln(), x * (y * y + 1.0).recip_sqrt()]
}

fn inputs() -> Vec<Jet> {
    (0..POINTS)
        .flat_map(|i| features((i as f64).sin(), (2.0 * i as f64).cos()))
        .collect()
}

fn seeds() -> Vec<Jet> {
    let seed = |i: f64| Jet {
        value: i.cos(),
        dx: 0.3,
        dy: -i.sin(),
        laplacian: 0.7,
    };
    (0..POINTS).map(|i| seed(i as f64)).collect()
}

fn assert_close(ours: f64, expected: f64, tolerance: f64) {
    assert!(
        (ours - expected).abs() <= tolerance * (1.0 + expected.abs()),
        "{ours} against {expected}"
    );
}

#[test]
fn jets_are_the_derivatives_of_the_plain_forward_pass() {
    let network = Network::<f64>::new(architecture(), &parameters());
    let (x, y, step) = (0.3, -0.4, 1e-4);
    let at =
        |dx, dy| network.forward(&features(x + dx * step, y + dy * step).map(|jet| jet.value))[0];
    let jet = network.jets(&features(x, y), Order::Laplacian)[0];
    assert_close(jet.value, at(0.0, 0.0), 1e-14);
    assert_close(jet.dx, (at(1.0, 0.0) - at(-1.0, 0.0)) / (2.0 * step), 1e-7);
    assert_close(jet.dy, (at(0.0, 1.0) - at(0.0, -1.0)) / (2.0 * step), 1e-7);
    let ring = at(1.0, 0.0) + at(-1.0, 0.0) + at(0.0, 1.0) + at(0.0, -1.0);
    assert_close(
        jet.laplacian,
        (ring - 4.0 * at(0.0, 0.0)) / (step * step),
        1e-6,
    );
}

#[test]
fn gradients_and_jacobians_of_every_order_match_finite_differences() {
    let (inputs, seeds, count) = (inputs(), seeds(), parameters().len());
    let network = Network::<f64>::new(architecture(), &parameters());
    for order in ORDERS {
        let mut gradient = vec![0.0; count];
        network.add_jet_gradient(&inputs, order, |index, _| seeds[index], &mut gradient);
        let mut single = vec![0.0; count];
        Network::<f32>::new(architecture(), &parameters()).add_jet_gradient(
            &inputs,
            order,
            |index, _| seeds[index],
            &mut single,
        );
        let mut jacobian = vec![0.0; POINTS * count];
        network.write_jet_jacobian(&inputs, order, &seeds, &mut jacobian);
        for parameter in 0..count {
            let [below, above] = [-1e-6, 1e-6].map(|step| {
                let mut moved = parameters();
                moved[parameter] += step;
                Network::<f64>::new(architecture(), &moved).jets(&inputs, order)
            });
            let mut total = 0.0;
            for (point, row) in jacobian.chunks(count).enumerate() {
                let slope = seeds[point].dot(above[point] - below[point]) / 2e-6;
                assert_close(row[parameter], slope, 1e-7);
                total += row[parameter];
            }
            assert_close(gradient[parameter], total, 1e-12);
            assert_close(single[parameter].into(), total, 1e-4);
        }
    }
}

/// The same network from Candle's own operations, so that its autograd is an independent check.
fn plain_jets(mlp: &Mlp, inputs: &Tensor) -> Result<Tensor> {
    let tensors: Vec<_> = mlp.tensors().map(|(_, tensor)| tensor).collect();
    let mut parts = Vec::new();
    for part in inputs.chunk(4, 2)? {
        parts.push(part.squeeze(2)?.contiguous()?);
    }
    for (index, layer) in tensors.chunks(2).enumerate() {
        for part in &mut parts {
            *part = part.matmul(&layer[0].t()?)?;
        }
        parts[0] = parts[0].broadcast_add(layer[1])?;
        if 2 * index + 2 < tensors.len() {
            let t = parts[0].tanh()?;
            let slope = (1.0 - t.sqr()?)?;
            let bend = ((parts[1].sqr()? + parts[2].sqr()?)? * (&t * 2.0)?)?;
            parts = vec![
                t,
                (&parts[1] * &slope)?,
                (&parts[2] * &slope)?,
                ((&parts[3] - bend)? * slope)?,
            ];
        }
    }
    Tensor::stack(&parts, 2)
}

#[test]
fn the_fused_candle_operation_matches_plain_candle_forward_and_back() -> Result<()> {
    let mut variables = VarMap::new();
    let mlp = Mlp::load(
        architecture(),
        &VarBuilder::from_varmap(&variables, DType::F64, &Device::Cpu),
    )?;
    variables
        .set(Mlp::from_network(&Network::<f64>::new(architecture(), &parameters()))?.tensors())?;
    let inputs = candle_core::Var::from_tensor(&Jet::to_tensor(&inputs(), 2)?)?;

    let mut results = Vec::new();
    for outputs in [mlp.jets(&inputs)?, plain_jets(&mlp, &inputs)?] {
        let gradients = outputs.sqr()?.sum_all()?.backward()?;
        let mut values = vec![outputs.flatten_all()?];
        for variable in mlp
            .tensors()
            .map(|(_, tensor)| tensor)
            .chain([inputs.as_tensor()])
        {
            values.push(gradients.get(variable).unwrap().flatten_all()?);
        }
        results.push(Tensor::cat(&values, 0)?.to_vec1::<f64>()?);
    }
    for (&fused, &plain) in results[0].iter().zip(&results[1]) {
        assert_close(fused, plain, 1e-11);
    }
    Ok(())
}
