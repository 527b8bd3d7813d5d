//! How each optimiser is driven.

use faer::Mat;
use nn::{Adam, Iterate, Lbfgs, Minimum, Stop};
use progress::Cancelled;
use rand::SeedableRng;
use rand::seq::{SliceRandom, index};
use rand_chacha::ChaCha8Rng;

use super::objective::Objective;
use crate::{Optimiser, Recipe};

// scikit-learn's defaults, which the paper used.
const ADAM_RATE: f64 = 1e-3;
const ADAM_BATCH_ROWS: usize = 200;
const ADAM_PATIENCE: usize = 10;
/// Its `tol`: the largest slope at which L-BFGS stops, and the least gain of a pass of Adam.
const PAPER_TOLERANCE: f64 = 1e-4;
/// SciPy's `ftol` for L-BFGS-B, which scikit-learn leaves as it is.
const PAPER_STEP_GAIN: f64 = 1e7 * f64::EPSILON;

/// In other recipes, the share by which a pass of Adam must lower the loss to count as a gain.
const ADAM_GAIN: f64 = 0.01;

/// The steps that one preconditioner serves.
const REFRESH_STEPS: usize = 10;
/// The rows that it is made from.
const SAMPLE_ROWS: usize = 2048;
/// Its λ over the loss, so that steps turn from steepest descent to Gauss-Newton as the fit improves.
const DAMPING_RATIO: f64 = 30.0;
/// A smaller λ would not outweigh the rounding errors of single precision.
const LEAST_DAMPING: f64 = 1e-6;

pub(super) fn minimise(
    objective: &Objective,
    recipe: &Recipe,
    observe: impl FnMut(Iterate<'_>) -> Result<(), Cancelled>,
) -> Result<Minimum, Cancelled> {
    let start = objective.start(recipe.seed);
    let mut random = ChaCha8Rng::seed_from_u64(recipe.seed);
    let evaluate = |parameters: &[f64]| objective.evaluate(parameters, &objective.rows);
    let mut lbfgs = Lbfgs {
        max_iterations: recipe.max_iterations,
        ..Lbfgs::default()
    };
    if recipe.stops_like_scikit_learn() {
        (lbfgs.gradient_tolerance, lbfgs.gain_tolerance) = (PAPER_TOLERANCE, PAPER_STEP_GAIN);
    }
    match recipe.optimiser {
        Optimiser::Adam => adam(objective, start, recipe, &mut random, observe),
        Optimiser::Lbfgs => lbfgs.minimise(evaluate, start, observe),
        Optimiser::LmLbfgs => {
            let curvature = |step: Iterate<'_>| {
                let is_due = step.iteration.is_multiple_of(REFRESH_STEPS);
                is_due.then(|| damped_curvature(objective, step, &mut random))
            };
            lbfgs.minimise_preconditioned(evaluate, curvature, start, observe)
        }
    }
}

/// Levenberg-Marquardt's JᵀJ + λI, on a new sample of the rows.
fn damped_curvature(objective: &Objective, step: Iterate<'_>, random: &mut ChaCha8Rng) -> Mat<f64> {
    let count = objective.rows.count();
    let sample = index::sample(random, count, count.min(SAMPLE_ROWS)).into_vec();
    let mut matrix = objective.curvature(step.parameters, &objective.rows.pick(&sample));
    let damping = (DAMPING_RATIO * step.value).max(LEAST_DAMPING);
    (0..matrix.nrows()).for_each(|index| matrix[(index, index)] += damping);
    matrix
}

fn adam(
    objective: &Objective,
    parameters: Vec<f64>,
    recipe: &Recipe,
    random: &mut ChaCha8Rng,
    mut observe: impl FnMut(Iterate<'_>) -> Result<(), Cancelled>,
) -> Result<Minimum, Cancelled> {
    let mut adam = Adam::new(parameters.len(), ADAM_RATE);
    let mut order: Vec<usize> = (0..objective.rows.count()).collect();
    let stop = Stop::IterationLimit;
    let mut state = Minimum {
        parameters,
        value: f64::INFINITY,
        stop,
        iterations: 0,
        evaluations: 0,
    };
    let (mut best, mut best_pass) = (f64::INFINITY, 0);
    for pass in 1..=recipe.max_iterations {
        order.shuffle(random);
        (state.iterations, state.value) = (pass, 0.0);
        for batch in order.chunks(ADAM_BATCH_ROWS) {
            let (value, gradient) =
                objective.evaluate(&state.parameters, &objective.rows.pick(batch));
            adam.step(&mut state.parameters, &gradient);
            state.value += value * batch.len() as f64 / order.len() as f64;
            state.evaluations += 1;
        }
        observe(state.iterate())?;
        if recipe.stops_like_scikit_learn() {
            if state.value <= best - PAPER_TOLERANCE {
                best_pass = pass;
            }
            best = best.min(state.value);
        } else if state.value < (1.0 - ADAM_GAIN) * best {
            (best, best_pass) = (state.value, pass);
        }
        if pass - best_pass > ADAM_PATIENCE {
            state.stop = Stop::Stalled;
            break;
        }
    }
    Ok(state)
}
