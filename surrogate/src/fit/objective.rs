//! What a fit minimises: half the mean squared error, with its penalties.

use faer::Mat;
use nn::{Architecture, Network};

use super::batch;
use super::rise::Rise;
use crate::encoding::Encoding;
use crate::{Recipe, Samples, Scaling};

/// The L2 penalty on the weights, as scikit-learn's default `alpha`, which the paper used.
const PAPER_DECAY: f64 = 1e-4;
/// The inputs leave out the rockfill's width, and may lack the cutoff's depth, so all the rows of a
/// dam share an error that the network must not learn.
const DAM_DECAY: f64 = 0.1;
/// Shrinks the first layer's starting weights. A network that starts nearly linear generalises
/// from far fewer dams.
const NEARLY_LINEAR: f64 = 0.1;

pub(super) struct Objective {
    pub architecture: Architecture,
    pub rows: Rows,
    rise: Option<Rise>,
    scaling: Scaling,
}

/// Encoded rows.
pub(super) struct Rows {
    inputs: Vec<f32>,
    outputs: Vec<f32>,
    /// What makes each row's error count as it does in the target's own unit, or as a share of it.
    weights: Vec<f32>,
}

impl Rows {
    pub fn count(&self) -> usize {
        self.outputs.len()
    }

    pub fn pick(&self, rows: &[usize]) -> Self {
        let width = self.inputs.len() / self.count();
        let pick = |values: &[f32], width: usize| {
            let mut picked = Vec::with_capacity(rows.len() * width);
            rows.iter()
                .for_each(|row| picked.extend_from_slice(&values[row * width..][..width]));
            picked
        };
        Self {
            inputs: pick(&self.inputs, width),
            outputs: pick(&self.outputs, 1),
            weights: pick(&self.weights, 1),
        }
    }
}

impl Objective {
    pub fn new(samples: &Samples, encoding: &Encoding, recipe: &Recipe) -> Self {
        let units = samples.rows().map(|row| encoding.weight(row));
        let mean_unit = units.clone().sum::<f64>() / samples.row_count() as f64;
        let targets = samples.rows().zip(samples.targets());
        let rows = Rows {
            inputs: encoding.inputs(samples.inputs()),
            outputs: targets
                .map(|(row, &target)| encoding.output(row, target))
                .collect(),
            weights: units.map(|unit| (unit / mean_unit) as f32).collect(),
        };
        let rise = encoding
            .is_dimensionless()
            .then(|| Rise::new(&rows.inputs, &rows.outputs, recipe.seed));
        Self {
            architecture: recipe.architecture(encoding.width()),
            rows,
            rise: rise.flatten(),
            scaling: recipe.scaling,
        }
    }

    /// The parameters to start from. The paper's recipe has scikit-learn's.
    pub fn start(&self, seed: u64) -> Vec<f64> {
        if self.scaling == Scaling::MinMax {
            return self.architecture.glorot_with_biases(seed);
        }
        let mut parameters = self.architecture.glorot(seed);
        let first = self.architecture.layers()[0].weights.clone();
        parameters[first]
            .iter_mut()
            .for_each(|weight| *weight *= NEARLY_LINEAR);
        parameters
    }

    /// The value and gradient on `rows`, which are the objective's own or a batch of them.
    pub fn evaluate(&self, parameters: &[f64], rows: &Rows) -> (f64, Vec<f64>) {
        let network = Network::new(self.architecture.clone(), parameters);
        let (mut value, mut gradient) =
            batch::loss_and_gradient(&network, &rows.inputs, |first, outputs, slopes| {
                let wanted = rows.outputs[first..].iter().zip(&rows.weights[first..]);
                let mut squares = 0.0;
                for ((slope, output), (wanted, weight)) in
                    slopes.iter_mut().zip(outputs).zip(wanted)
                {
                    let error = weight * (output - wanted);
                    *slope = weight * error;
                    squares += error * error;
                }
                0.5 * squares
            });
        let decay = match self.scaling {
            Scaling::Dimensionless => DAM_DECAY,
            Scaling::MinMax | Scaling::Standard => PAPER_DECAY,
        };
        for index in self
            .architecture
            .layers()
            .iter()
            .flat_map(|layer| layer.weights.clone())
        {
            value += 0.5 * decay * parameters[index].powi(2);
            gradient[index] += decay * parameters[index];
        }
        let count = rows.count() as f64;
        gradient.iter_mut().for_each(|slope| *slope /= count);
        value /= count;
        if let Some(rise) = &self.rise {
            let share = count / self.rows.count() as f64;
            value += rise.add_penalty(&network, share, &mut gradient);
        }
        (value, gradient)
    }

    /// The lower triangle of the Gauss-Newton estimate of the Hessian, from `rows`.
    pub fn curvature(&self, parameters: &[f64], rows: &Rows) -> Mat<f64> {
        let network = Network::new(self.architecture.clone(), parameters);
        let scale = (rows.count() as f32).sqrt().recip();
        let weights: Vec<f32> = rows.weights.iter().map(|weight| weight * scale).collect();
        batch::gram(&network, &rows.inputs, &weights)
    }
}
