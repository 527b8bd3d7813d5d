//! Optimisers over a flat vector of parameters.

mod adam;
mod damped_factor;
mod jacobian;
mod lbfgs;
mod levenberg_marquardt;

use std::convert::Infallible;
use std::fmt;

pub use adam::Adam;
pub use jacobian::{DenseJacobian, Jacobian};
pub use lbfgs::Lbfgs;
pub use levenberg_marquardt::{LeastSquares, LevenbergMarquardt};

/// Where an optimiser ended, why, and what it cost.
#[derive(Clone, Debug, PartialEq)]
pub struct Minimum {
    /// The best parameters found.
    pub parameters: Vec<f64>,
    /// The objective there: for least squares, the sum of squares.
    pub value: f64,
    /// Why it stopped.
    pub stop: Stop,
    /// The steps taken.
    pub iterations: usize,
    /// The evaluations of the objective, or of the residuals.
    pub evaluations: usize,
}

impl Minimum {
    /// The state before any step, which ends at the iteration limit unless something else stops it.
    fn starting_at(parameters: Vec<f64>, value: f64) -> Self {
        let stop = if value.is_finite() {
            Stop::IterationLimit
        } else {
            Stop::InvalidStart
        };
        Self {
            parameters,
            value,
            stop,
            iterations: 0,
            evaluations: 1,
        }
    }

    /// This state as an observer sees it.
    pub fn iterate(&self) -> Iterate<'_> {
        Iterate {
            iteration: self.iterations,
            value: self.value,
            parameters: &self.parameters,
        }
    }
}

/// Why an optimiser stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It met its tolerance.
    Converged,
    /// It took every step allowed.
    IterationLimit,
    /// No step lowered the objective any further.
    Stalled,
    /// The objective is undefined or not finite at the start. The result is no minimum.
    InvalidStart,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Converged => "converged",
            Self::IterationLimit => "iteration limit",
            Self::Stalled => "no further progress",
            Self::InvalidStart => "invalid start",
        })
    }
}

/// What an optimiser shows its observer after each step.
#[derive(Clone, Copy, Debug)]
pub struct Iterate<'a> {
    /// The steps taken so far.
    pub iteration: usize,
    /// The objective.
    pub value: f64,
    /// The parameters.
    pub parameters: &'a [f64],
}

/// The observer of an optimiser that nobody watches or stops.
pub fn unobserved(_: Iterate<'_>) -> Result<(), Infallible> {
    Ok(())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    faer::RowRef::from_slice(a) * faer::ColRef::from_slice(b)
}

/// `sum += factor · values`.
fn add_scaled(sum: &mut [f64], factor: f64, values: &[f64]) {
    sum.iter_mut()
        .zip(values)
        .for_each(|(sum, value)| *sum += factor * value);
}

/// `start + length · direction`.
fn stepped(start: &[f64], length: f64, direction: &[f64]) -> Vec<f64> {
    let mut end = start.to_vec();
    add_scaled(&mut end, length, direction);
    end
}
