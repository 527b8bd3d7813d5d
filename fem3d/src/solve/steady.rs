//! Steady flow.

use super::equations::Equations;
use super::misfit::{Goal, Misfit};
use super::newton::Newton;
use crate::flow::Solved;
use crate::{Flow, Problem, SolveError};

/// Solves from `guess`, in the network's order, or else from a fully wet start.
pub(crate) fn steady(problem: &Problem, guess: Option<Vec<f64>>) -> Result<Flow, SolveError> {
    let posed = &problem.posed;
    let (network, conditions) = (&posed.network, posed.conditions(0.0));
    let [low, high] = conditions.head_range(&network.elevations);
    let inflow: f64 = conditions.inflows.iter().sum();
    if !(high.is_finite() || (low.is_finite() && inflow > 0.0)) {
        return Err(SolveError::NoFixedHead);
    }
    let high = high.max(low);
    let has_flux = |sign: f64| conditions.inflows.iter().any(|inflow| sign * inflow > 0.0);
    let top = network.elevations.iter().copied().fold(0.0, f64::max);
    let is_still = high == low && !has_flux(1.0) && !has_flux(-1.0);
    let head_scale = if has_flux(1.0) || has_flux(-1.0) {
        (high - low).max(top)
    } else {
        (high - low).max(1e-4 * top)
    };
    // Obtuse elements let heads stray a little outside the range of the boundaries'.
    let margin = 0.02 * head_scale;
    let equations = Equations {
        bounds: [
            if has_flux(-1.0) {
                f64::NEG_INFINITY
            } else {
                low - margin
            },
            if has_flux(1.0) {
                f64::INFINITY
            } else {
                high + margin
            },
        ],
        ..Equations::new(network, &conditions)
    };
    let goal = Goal {
        tolerance: problem.tolerance,
        head_scale,
        most_steps: 60,
    };

    let wet = vec![high; network.node_count()];
    let mut newton = Newton::new(network);
    let mut heads = match guess.filter(|_| !is_still) {
        Some(guess) => guess,
        None => {
            let mut heads = wet.clone();
            let linear = Equations {
                least_conductivity: 1.0,
                ..equations
            };
            let _ = newton.solve(
                &linear,
                &mut heads,
                Goal {
                    most_steps: 1,
                    ..goal
                },
            );
            heads
        }
    };
    if newton.solve(&equations, &mut heads, goal).is_err() {
        heads = wet;
        dry_out_gradually(&mut newton, equations, &mut heads, goal)
            .map_err(|misfit| misfit.into_error(posed, None, newton.work))?;
    }
    let solved = Solved {
        heads: &heads,
        imbalances: &newton.imbalances,
        conditions: &conditions,
        time: 0.0,
        budget: None,
        work: newton.work,
    };
    Flow::new(problem, &solved)
}

/// The slow, sure way: lowers a floor under the conductivity from 1, where the problem is linear,
/// to nothing, in steps that shorten whenever one fails.
fn dry_out_gradually(
    newton: &mut Newton,
    mut equations: Equations,
    heads: &mut [f64],
    goal: Goal,
) -> Result<(), Misfit> {
    let rough = Goal {
        tolerance: 1e-5,
        most_steps: 20,
        ..goal
    };
    equations.least_conductivity = 1.0;
    newton.solve(
        &equations,
        heads,
        Goal {
            most_steps: 100,
            ..rough
        },
    )?;
    let (mut reached, mut decades) = (1.0_f64, 1.0_f64);
    let mut trial = heads.to_vec();
    loop {
        let floor = reached * 0.1_f64.powf(decades);
        let is_last = floor < 1e-18;
        equations.least_conductivity = if is_last { 0.0 } else { floor };
        match newton.solve(&equations, &mut trial, if is_last { goal } else { rough }) {
            Ok(()) => {
                heads.copy_from_slice(&trial);
                if is_last {
                    return Ok(());
                }
                (reached, decades) = (floor, 1.5 * decades);
            }
            Err(misfit) if decades < 0.02 || newton.work.newton_steps > 1000 => return Err(misfit),
            Err(_) => {
                trial.copy_from_slice(heads);
                decades /= 3.0;
            }
        }
    }
}
