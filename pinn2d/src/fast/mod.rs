//! The default recipe: a small network on a trial function that knows the corners, trained by
//! Levenberg-Marquardt.

mod collocation;
mod jacobian;
mod model;
mod problem;
mod surface;
mod trial;

use nn::{Activation, Architecture, Iterate, LevenbergMarquardt, Stop};
use progress::{Cancelled, Progress};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::collocation::Collocation;
use self::model::FastModel;
use self::problem::{Problem, Surface};
use self::trial::TrialFunction;
use crate::{Limits, Pinn, PinnError, RectangularDam, Strategy, TRAINING_STEPS, TrainingLog};

/// One round is nearly always enough. The rest are for a poor start, or a dam of extreme proportions.
const MOST_ROUNDS: usize = 6;
/// A round that ends above this loss is not worth going on from.
const PROMISING_LOSS: f64 = 1e-2;

const ROUND: LevenbergMarquardt = LevenbergMarquardt {
    max_iterations: 100,
    damping: 1e-3,
    decrease: 3.0,
    increase: 2.0,
    geodesic: true,
    target: 5e-7,
};
const WARM_UP: LevenbergMarquardt = LevenbergMarquardt {
    max_iterations: 20,
    damping: 1.0,
    ..ROUND
};

/// Trains the default recipe, which takes about a second.
///
/// A run that fails its own [`SelfCheck`](crate::SelfCheck) goes on, or starts again from new weights.
/// If that does not help either, the error holds the best that was found.
pub fn train(
    dam: &RectangularDam,
    strategy: Strategy,
    seed: u64,
    progress: &Progress,
) -> Result<Pinn, PinnError> {
    let setup = Setup::new(&dam.scaled(), strategy);
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut log = Log {
        losses: Vec::new(),
        progress,
    };
    let mut unfinished = None;
    let mut failures = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let start = match unfinished.take() {
            Some(parameters) => parameters,
            None => setup.warm_up(&mut random, &mut log)?,
        };
        let mut problem = setup.problem(&setup.surface);
        let minimum = ROUND.minimise(&mut problem, start, |step| log.add(step))?;
        let model = Box::new(FastModel::new(&problem, &minimum.parameters));
        let training = TrainingLog {
            losses: log.losses.clone(),
            stop: minimum.stop,
        };
        match Pinn::new(dam, model, minimum.value, Limits::DEFAULT_RECIPE, training).converged() {
            Ok(solution) => return Ok(solution),
            Err(failure) => failures.push(failure),
        }
        if minimum.stop == Stop::IterationLimit && minimum.value < PROMISING_LOSS {
            unfinished = Some(minimum.parameters);
        }
    }
    let best = (failures.into_iter()).min_by(|a, b| a.check().loss.total_cmp(&b.check().loss));
    Err(PinnError::NotConverged(best.expect("there was a round")))
}

/// The loss after each step so far, and who is told of the steps.
struct Log<'a> {
    losses: Vec<f64>,
    progress: &'a Progress,
}

impl Log<'_> {
    fn add(&mut self, step: Iterate<'_>) -> Result<(), Cancelled> {
        self.losses.push(step.value);
        (self.progress).report(TRAINING_STEPS, self.losses.len(), None)
    }
}

/// What stays the same through a run.
struct Setup {
    first_guess: TrialFunction,
    field: Architecture,
    surface: Surface,
    collocation: Collocation,
}

impl Setup {
    fn new(dam: &RectangularDam, strategy: Strategy) -> Self {
        let first_guess = TrialFunction::new(dam, strategy);
        Self {
            first_guess,
            field: Architecture::new(&trial::WIDTHS, Activation::Tanh),
            surface: match strategy {
                Strategy::Implicit => {
                    Surface::Learned(Architecture::new(&surface::WIDTHS, Activation::Tanh))
                }
                Strategy::Explicit => Surface::Sampled,
            },
            collocation: Collocation::new(&first_guess),
        }
    }

    fn problem<'a>(&'a self, surface: &'a Surface) -> Problem<'a> {
        Problem {
            first_guess: self.first_guess,
            field: &self.field,
            collocation: &self.collocation,
            surface,
            state: None,
        }
    }

    /// New weights, with the field fitted under the guessed surface. An untrained field has no
    /// contour to find, and would drag a learned surface anywhere.
    fn warm_up(&self, random: &mut ChaCha8Rng, log: &mut Log<'_>) -> Result<Vec<f64>, Cancelled> {
        let mut start = first_weights(&self.field, random);
        start.push(0.0);
        let mut problem = self.problem(&Surface::Guessed);
        let mut parameters = WARM_UP
            .minimise(&mut problem, start, |step| log.add(step))?
            .parameters;
        if let Surface::Learned(network) = &self.surface {
            parameters.extend(first_weights(network, random));
        }
        Ok(parameters)
    }
}

/// Glorot's weights with a quiet last layer, and biases that break the odd symmetry of tanh.
fn first_weights(architecture: &Architecture, random: &mut ChaCha8Rng) -> Vec<f64> {
    let mut parameters = architecture.glorot(random.random());
    for layer in architecture.layers() {
        if layer.activation == Activation::Identity {
            parameters[layer.weights.clone()]
                .iter_mut()
                .for_each(|weight| *weight *= 0.1);
        } else {
            parameters[layer.biases.clone()].fill_with(|| random.random_range(-0.35..0.35));
        }
    }
    parameters
}

#[cfg(test)]
mod tests {
    use nn::{Jacobian, LeastSquares};

    use super::*;

    #[test]
    fn the_jacobian_follows_the_moving_surface() {
        for strategy in Strategy::ALL {
            let setup = Setup::new(&RectangularDam::CASES[2], strategy);
            let mut random = ChaCha8Rng::seed_from_u64(1);
            let mut log = Log {
                losses: Vec::new(),
                progress: &Progress::NONE,
            };
            let start = setup.warm_up(&mut random, &mut log).unwrap();
            let direction: Vec<f64> = start
                .iter()
                .map(|_| random.random_range(-1.0..1.0))
                .collect();
            let mut problem = setup.problem(&setup.surface);
            let [below, above, _] = [-1e-6, 1e-6, 0.0].map(|step| {
                let moved: Vec<_> = start
                    .iter()
                    .zip(&direction)
                    .map(|(value, by)| value + step * by)
                    .collect();
                problem.residuals(&moved).unwrap()
            });
            let slopes = problem.jacobian(&start).times(&direction);
            assert_eq!(slopes.len(), below.len());
            for (row, slope) in slopes.into_iter().enumerate() {
                let expected = (above[row] - below[row]) / 2e-6;
                assert!(
                    (slope - expected).abs() < 1e-4 * (1.0 + expected.abs()),
                    "{strategy}, row {row}: {slope} against {expected}"
                );
            }
        }
    }
}
