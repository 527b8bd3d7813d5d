//! Steady flow.

use super::equations::Equations;
use super::misfit::Goal;
use super::newton::{Newton, Stop};
use crate::discrete::{Conditions, Law, Network};
use crate::flow::Solved;
use crate::{Flow, Problem, SolveError};

/// Drying ends once its failed stages have taken this many steps, or the solve this many linear
/// iterations. A usual solve takes ten steps and forty iterations.
const MOST_WASTED_STEPS: usize = 240;
const MOST_LINEAR_ITERATIONS: usize = 2000;

/// Solves from `guess`, in the network's order, or else from a fully wet start.
pub(crate) fn steady(problem: &Problem, guess: Option<Vec<f64>>) -> Result<Flow, SolveError> {
    let posed = &problem.posed;
    let (network, conditions) = (&posed.network, posed.conditions(0.0));
    let range = HeadRange::new(posed.ground.height, network, &conditions)?;
    let equations = Equations {
        bounds: range.bounds,
        ..Equations::new(network, &conditions)
    };
    let goal = Goal {
        tolerance: problem.tolerance,
        head_scale: range.scale,
        most_steps: 60,
        slack: [1.0; 2],
    };

    let mut newton = Newton::new(problem);
    let heads = find_heads(&mut newton, equations, &range, guess, goal)
        .map_err(|stop| stop.into_error(posed, None, newton.work))?;
    posed.check_outflows(&conditions, None, &heads, &newton.imbalances)?;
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

fn find_heads(
    newton: &mut Newton,
    equations: Equations,
    range: &HeadRange,
    guess: Option<Vec<f64>>,
    goal: Goal,
) -> Result<Vec<f64>, Stop> {
    let wet = || vec![range.highest; equations.network.node_count()];
    // A wet start is the exact answer for still water, with no rounding error to pass for flow.
    let mut heads;
    if let Some(guess) = guess.filter(|_| !range.is_still) {
        heads = guess;
        newton.settle(&equations, &mut heads, goal);
    } else {
        heads = wet();
        let saturated = Equations {
            least_conductivity: 1.0,
            ..equations
        };
        if is_confined(&equations) {
            newton.leap(&saturated, &mut heads, goal);
        } else {
            // One rough step is enough for a guess, so it need not converge.
            let outcome = newton.solve(&saturated, &mut heads, goal.within(1));
            if let Err(Stop::Cancelled) = outcome {
                return Err(Stop::Cancelled);
            }
        }
    }
    match newton.solve(&equations, &mut heads, goal) {
        Err(Stop::Stalled(_)) => {
            heads = wet();
            dry_out_gradually(newton, equations, &mut heads, goal)?;
        }
        outcome => outcome?,
    }
    Ok(heads)
}

/// Whether one step can do: no soil can drain, and no face can seep. Planes are solved in single
/// precision, so they take several anyway.
fn is_confined(equations: &Equations) -> bool {
    let (network, conditions) = (equations.network, equations.conditions);
    let mut limits = conditions.ceilings.iter().zip(&conditions.is_fixed);
    network.planes == 1
        && conditions.draws.is_empty()
        && (network.wetting_range.iter()).all(|&[_, wet]| wet <= equations.bounds[0])
        && limits.all(|(ceiling, &is_fixed)| is_fixed || ceiling.is_infinite())
}

/// What the boundaries say of the steady heads before any solve.
struct HeadRange {
    /// The highest head that a boundary holds.
    highest: f64,
    bounds: [f64; 2],
    scale: f64,
    is_still: bool,
}

impl HeadRange {
    fn new(height: f64, network: &Network, conditions: &Conditions) -> Result<Self, SolveError> {
        let [mut low, high] = conditions.head_range();
        let (inflows, draws) = (conditions.inflows.iter(), conditions.draws.iter());
        let mut inflow: f64 = inflows.clone().sum();
        let capacity: f64 = draws.clone().map(|draw| draw.most).sum();
        if low.is_infinite() && capacity > 0.0 && inflow > capacity {
            return Err(SolveError::Flooded { inflow, capacity });
        }
        for draw in draws {
            match draw.law {
                // Soil that never dries drains alike at any head.
                Law::Drainage { zone, .. } if network.tables[zone].is_none() => inflow -= draw.most,
                Law::Drainage { .. } => low = low.min(network.numbering.elevations[draw.node]),
                Law::Evaporation { .. } => {}
            }
        }
        if !(high.is_finite() || (low.is_finite() && inflow > 0.0)) {
            return Err(SolveError::NoFixedHead);
        }
        let high = high.max(low);
        let mut has_flux =
            [-1.0, 1.0].map(|sign| inflows.clone().any(|inflow| sign * inflow > 0.0));
        has_flux[0] |= capacity > 0.0;
        let is_driven = has_flux.contains(&true);
        let scale = (high - low).max(if is_driven { height } else { 1e-4 * height });
        // A flux may take heads anywhere; obtuse elements only a little outside the range.
        let margins = has_flux.map(|flux| if flux { f64::INFINITY } else { 0.02 * scale });
        Ok(Self {
            highest: high,
            bounds: [low - margins[0], high + margins[1]],
            scale,
            is_still: high == low && !is_driven,
        })
    }
}

/// The slow, sure way: lowers a floor under the conductivity from 1, where the problem is linear,
/// to nothing, in steps that shorten whenever one fails.
fn dry_out_gradually(
    newton: &mut Newton,
    mut equations: Equations,
    heads: &mut [f64],
    goal: Goal,
) -> Result<(), Stop> {
    let rough = Goal {
        tolerance: 1e-5,
        most_steps: 20,
        ..goal
    };
    equations.least_conductivity = 1.0;
    newton.solve(&equations, heads, rough.within(100))?;
    let (mut reached, mut decades) = (1.0_f64, 1.0_f64);
    let (mut trial, mut wasted_steps) = (heads.to_vec(), 0);
    loop {
        let floor = reached * 0.1_f64.powf(decades);
        let is_last = floor < 1e-18;
        equations.least_conductivity = if is_last { 0.0 } else { floor };
        let earlier_steps = newton.work.newton_steps;
        match newton.solve(&equations, &mut trial, if is_last { goal } else { rough }) {
            Ok(()) => {
                heads.copy_from_slice(&trial);
                if is_last {
                    return Ok(());
                }
                (reached, decades) = (floor, 1.5 * decades);
            }
            Err(stop @ Stop::Stalled(_)) => {
                wasted_steps += newton.work.newton_steps - earlier_steps;
                if decades < 0.02
                    || wasted_steps >= MOST_WASTED_STEPS
                    || newton.work.linear_iterations >= MOST_LINEAR_ITERATIONS
                {
                    return Err(stop);
                }
                trial.copy_from_slice(heads);
                decades /= 3.0;
            }
            Err(stop) => return Err(stop),
        }
    }
}
