use std::collections::VecDeque;

use faer::Mat;

use super::damped_factor::DampedFactor;
use super::{Iterate, Minimum, Stop, add_scaled, dot, stepped};

const SUFFICIENT_DECREASE: f64 = 1e-4;
const CURVATURE: f64 = 0.9;
const LINE_SEARCH_TRIALS: usize = 20;

/// Limited-memory BFGS (Nocedal 1980), with a line search for the weak Wolfe conditions.
#[derive(Clone, Debug)]
pub struct Lbfgs {
    /// The most steps to take.
    pub max_iterations: usize,
    /// The number of past steps that shape the next.
    pub memory: usize,
    /// It has converged when no component of the gradient is larger than this.
    pub gradient_tolerance: f64,
    /// Or when a step gains less than this share of the objective, or of 1 if that is larger.
    pub gain_tolerance: f64,
}

impl Default for Lbfgs {
    fn default() -> Self {
        Self {
            max_iterations: 1000,
            memory: 10,
            gradient_tolerance: 1e-8,
            gain_tolerance: 0.0,
        }
    }
}

/// A past step, and the change in the gradient along it.
struct Secant {
    step: Vec<f64>,
    change: Vec<f64>,
    curvature: f64,
}

impl Lbfgs {
    /// Minimises `objective`, which gives its value and gradient, showing `observe` each step.
    /// An error from it ends the work.
    pub fn minimise<E>(
        &self,
        objective: impl FnMut(&[f64]) -> (f64, Vec<f64>),
        start: Vec<f64>,
        observe: impl FnMut(Iterate<'_>) -> Result<(), E>,
    ) -> Result<Minimum, E> {
        self.minimise_preconditioned(objective, |_| None, start, observe)
    }

    /// The same, with the past steps correcting an estimate of the Hessian in place of the identity.
    ///
    /// Before each step `curvature` may give a new estimate, such as Levenberg-Marquardt's JᵀJ + λI
    /// on a sample of the residuals. Only its lower triangle is read, and its scale does not
    /// matter. An estimate that is not positive definite is passed over.
    pub fn minimise_preconditioned<E>(
        &self,
        mut objective: impl FnMut(&[f64]) -> (f64, Vec<f64>),
        mut curvature: impl FnMut(Iterate<'_>) -> Option<Mat<f64>>,
        start: Vec<f64>,
        mut observe: impl FnMut(Iterate<'_>) -> Result<(), E>,
    ) -> Result<Minimum, E> {
        let (value, mut gradient) = objective(&start);
        let mut state = Minimum::starting_at(start, value);
        let mut history = VecDeque::new();
        let mut factor = None;
        while state.stop == Stop::IterationLimit && state.iterations < self.max_iterations {
            if gradient
                .iter()
                .all(|slope| slope.abs() <= self.gradient_tolerance)
            {
                state.stop = Stop::Converged;
                break;
            }
            if let Some(estimate) = curvature(state.iterate()) {
                factor = DampedFactor::new(&estimate, 0.0).or(factor);
            }
            let direction = descent_direction(&history, factor.as_ref(), &gradient);
            let (before, slope) = (state.value, dot(&gradient, &direction));
            let Some((length, next)) = line_search(&mut objective, &mut state, &direction, slope)
            else {
                if history.is_empty() {
                    state.stop = Stop::Stalled;
                }
                history.clear();
                continue;
            };
            let step: Vec<f64> = direction.iter().map(|value| length * value).collect();
            let change = stepped(&next, -1.0, &gradient);
            history.push_back(Secant {
                curvature: dot(&step, &change),
                step,
                change,
            });
            if history.len() > self.memory {
                history.pop_front();
            }
            gradient = next;
            state.iterations += 1;
            observe(state.iterate())?;
            let size = before.abs().max(state.value.abs()).max(1.0);
            if before - state.value < self.gain_tolerance * size {
                state.stop = Stop::Converged;
            }
        }
        Ok(state)
    }
}

/// The two-loop recursion.
fn descent_direction(
    history: &VecDeque<Secant>,
    factor: Option<&DampedFactor>,
    gradient: &[f64],
) -> Vec<f64> {
    let descent = |gradient: Vec<f64>| match factor {
        Some(factor) => factor.descent(gradient),
        None => gradient.iter().map(|slope| -slope).collect(),
    };
    let mut rest = gradient.to_vec();
    let mut shares = Vec::with_capacity(history.len());
    for secant in history.iter().rev() {
        let share = -dot(&secant.step, &rest) / secant.curvature;
        add_scaled(&mut rest, share, &secant.change);
        shares.push(share);
    }
    let mut direction = descent(rest);
    let scale = match history.back() {
        Some(last) => -last.curvature / dot(&last.change, &descent(last.change.clone())),
        None => dot(&direction, &direction).sqrt().recip(),
    };
    direction.iter_mut().for_each(|value| *value *= scale);
    for (secant, share) in history.iter().zip(shares.into_iter().rev()) {
        let excess = dot(&secant.change, &direction) / secant.curvature;
        add_scaled(&mut direction, share - excess, &secant.step);
    }
    direction
}

/// Moves `state` along `direction`, and gives the step's length and the gradient at its end.
fn line_search(
    objective: &mut impl FnMut(&[f64]) -> (f64, Vec<f64>),
    state: &mut Minimum,
    direction: &[f64],
    slope: f64,
) -> Option<(f64, Vec<f64>)> {
    let (mut too_short, mut too_long, mut length) = (0.0, f64::INFINITY, 1.0);
    for _ in 0..LINE_SEARCH_TRIALS {
        let parameters = stepped(&state.parameters, length, direction);
        let (value, gradient) = objective(&parameters);
        state.evaluations += 1;
        let rise = value - state.value;
        if rise <= SUFFICIENT_DECREASE * length * slope {
            if dot(&gradient, direction) >= CURVATURE * slope {
                (state.parameters, state.value) = (parameters, value);
                return Some((length, gradient));
            }
            too_short = length;
            length = f64::min(4.0 * length, length.midpoint(too_long));
        } else {
            too_long = length;
            let parabola_minimum = 0.5 * slope * length * length / (slope * length - rise);
            let least = too_short + 0.1 * (too_long - too_short);
            length = parabola_minimum
                .max(least)
                .min(too_short.midpoint(too_long));
        }
    }
    None
}
