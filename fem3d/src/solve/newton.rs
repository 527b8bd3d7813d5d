//! Semismooth Newton's method: seepage nodes switch between held and free within the iteration.

use progress::{Cancelled, Progress};
use rayon::prelude::*;

use super::Work;
use super::equations::{Equations, isolate};
use super::misfit::{Goal, Misfit, Nodes, measure};
use super::relax::Effort;
use super::step::Step;
use crate::discrete::Network;
use crate::linear::{LinearSolver, MOST_ITERATIONS, Matrix};
use crate::problem::Posed;
use crate::{Problem, SolveError};

/// A share of the range of heads that is too small to shorten a step for, or to relax a node by.
const SMALL: f64 = 1e-5;
/// The least that a linear solve cuts its residual by, while the goal is far off.
const ROUGHEST: f64 = 0.06;
/// Steps that may use up the linear solver's iterations and gain little. Each costs a whole solve.
const MOST_FRUITLESS: usize = 3;

/// Why Newton's method ended short of its goal.
pub(super) enum Stop {
    Stalled(Misfit),
    Cancelled,
}

impl Stop {
    pub fn into_error(self, posed: &Posed, time: Option<f64>, work: Work) -> SolveError {
        match self {
            Self::Stalled(misfit) => SolveError::NotConverged {
                time,
                steps: work.newton_steps,
                residual: misfit.worst,
                at: posed.position(misfit.worst_node),
            },
            Self::Cancelled => SolveError::Cancelled,
        }
    }
}

/// The solver's memory, for any number of solves on one network.
pub(super) struct Newton<'a> {
    jacobian: Matrix<'a>,
    linear: LinearSolver<'a>,
    /// At the heads last evaluated.
    pub imbalances: Vec<f64>,
    is_held: Vec<bool>,
    held: Vec<usize>,
    is_stale: Vec<bool>,
    scales: Vec<f64>,
    right: Vec<f64>,
    step: Vec<f64>,
    previous: Vec<f64>,
    watcher: &'a Progress,
    pub work: Work,
}

impl<'a> Newton<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let network = &problem.posed.network;
        let size = network.node_count();
        Self {
            jacobian: Matrix::zeros(network.hierarchy.pattern()),
            linear: LinearSolver::new(&network.hierarchy),
            imbalances: vec![0.0; size],
            is_held: vec![false; size],
            held: Vec::new(),
            is_stale: vec![false; size],
            scales: vec![0.0; size],
            right: vec![0.0; size],
            step: vec![0.0; size],
            previous: vec![0.0; size],
            watcher: &problem.progress,
            work: Work::default(),
        }
    }

    /// Balances the unsaturated nodes of a guess. Interpolation leaves them furthest out.
    pub fn settle(&mut self, equations: &Equations, heads: &mut [f64], goal: Goal) {
        equations.conditions.constrain(heads);
        self.is_stale.fill(true);
        let effort = Effort {
            sweeps: 3,
            negligible: 10.0 * SMALL * goal.head_scale,
        };
        equations.relax(heads, &mut self.right, &mut self.is_stale, effort);
    }

    /// Takes one step, close enough to meet `goal` if the equations are linear.
    pub fn leap(&mut self, equations: &Equations, heads: &mut [f64], goal: Goal) {
        equations.conditions.constrain(heads);
        let excess = self.evaluate(equations, heads, goal).over(goal);
        if excess > 1.0 && excess.is_finite() {
            self.find_step(equations.network, 0.1 / excess);
            self.previous.copy_from_slice(heads);
            self.take_step(equations, heads, 1.0, relaxation(0, 0.0, 0.0));
        }
    }

    /// Improves `heads` until they meet `goal`, or says how far they got.
    pub fn solve(
        &mut self,
        equations: &Equations,
        heads: &mut [f64],
        goal: Goal,
    ) -> Result<(), Stop> {
        equations.conditions.constrain(heads);
        let mut misfit = self.evaluate(equations, heads, goal);
        let (mut best, mut progress) = (f64::INFINITY, 1.0);
        let (mut wet_stalls, mut fruitless) = (0, 0);
        let mut small = SMALL * goal.head_scale;
        if misfit.over(goal) <= 1.0 {
            return Ok(());
        }
        for steps in 0..goal.most_steps {
            let excess = misfit.over_slack(goal);
            if (excess <= 1.0 && steps > 0) || excess.is_infinite() {
                break;
            }
            // A goal with slack may be met already, and says nothing of how far this step must go.
            let reduction = if steps == 0 && goal.has_slack() {
                ROUGHEST
            } else {
                forcing(progress, excess, wet_stalls)
            };
            let iterations = self.find_step(equations.network, reduction);
            let report = self
                .watcher
                .report("Newton steps", self.work.newton_steps, None);
            report.map_err(|Cancelled| Stop::Cancelled)?;
            self.previous.copy_from_slice(heads);
            // A seepage face that lets go raises the misfit for a step, so some rise is allowed.
            let before = misfit.merit();
            let allowed = (2.0 * best).max(before).max(small);
            let effort = relaxation(steps, before, small);
            for length in [1.0, 0.4, 0.16, 0.06] {
                self.take_step(equations, heads, length, effort);
                misfit = self.evaluate(equations, heads, goal);
                if misfit.merit() <= allowed {
                    break;
                }
            }
            let is_wet_stall = misfit.merit() > 0.7 * best && misfit.is_in_wet_soil();
            wet_stalls = if is_wet_stall { wet_stalls + 1 } else { 0 };
            // After a good guess, one rough step may gain nothing though far from rounding error.
            let is_trusted = !goal.has_slack() || (steps > 0 && progress > 0.7);
            (best, progress) = (best.min(misfit.merit()), misfit.merit() / before);
            if is_trusted && progress > 0.7 && misfit.could_be_rounding(goal) {
                return Ok(());
            }
            fruitless += usize::from(progress > 0.7 && iterations == MOST_ITERATIONS);
            if fruitless == MOST_FRUITLESS {
                break;
            }
            // A stall this near the goal is a node that hops across a sharp bend in its soil's curve.
            if progress > 0.7 && misfit.merit() < 10.0 * small {
                small *= 0.2;
            }
        }
        if misfit.over_slack(goal) <= 1.0 {
            Ok(())
        } else {
            Err(Stop::Stalled(misfit))
        }
    }

    /// Linearises at `heads`, decides which nodes are held, and measures the misfit of the rest.
    fn evaluate(&mut self, equations: &Equations, heads: &[f64], goal: Goal) -> Misfit {
        let filling = equations.linearise(heads, &mut self.imbalances, &mut self.jacobian);
        // A parched node is held as dry as it may be, so that the rest can converge round it.
        let parched = equations.conditions.parched(heads, &self.imbalances);
        for &(node, _) in &parched {
            self.imbalances[node] = 0.0;
        }
        let blocks = &equations.network.link_blocks;
        let parts = (
            &blocks.list,
            self.is_held.par_chunks_mut(blocks.length),
            self.scales.par_chunks_mut(blocks.length),
        );
        let misfits = parts.into_par_iter().map(|(block, holds, scales)| {
            let range = || block.nodes.clone();
            let nodes = Nodes {
                first: block.nodes.start,
                heads: &heads[range()],
                imbalances: &self.imbalances[range()],
                diagonal: &self.jacobian.diagonal[range()],
            };
            measure(equations, nodes, goal.head_scale, holds, scales)
        });
        let misfits: Vec<_> = misfits.collect();
        for (node, shortfall) in parched {
            (self.is_held[node], self.imbalances[node]) = (true, shortfall);
        }
        let misfit = misfits
            .into_iter()
            .fold(Misfit::with_flow(filling), Misfit::and);
        match equations.conditions {
            own if own.has_rain_or_draws() => {
                misfit.through(own.total_flows(heads, &self.imbalances, equations.curves()))
            }
            _ => misfit,
        }
    }

    /// Returns the number of linear iterations.
    fn find_step(&mut self, network: &Network, reduction: f64) -> usize {
        for (right, imbalance) in self.right.iter_mut().zip(&self.imbalances) {
            *right = -imbalance;
        }
        self.held.clear();
        self.held
            .extend((0..self.is_held.len()).filter(|&node| self.is_held[node]));
        for &node in &self.held {
            self.right[node] = 0.0;
        }
        isolate(network, &self.held, &mut self.jacobian);
        self.linear.prepare(&self.jacobian, &self.held);
        self.work.newton_steps += 1;
        let iterations = self.linear.solve(
            &self.jacobian,
            &self.right,
            &self.scales,
            reduction,
            &mut self.step,
        );
        self.work.linear_iterations += iterations;
        iterations
    }

    fn take_step(&mut self, equations: &Equations, heads: &mut [f64], length: f64, effort: Effort) {
        let step = Step {
            from: &self.previous,
            direction: &self.step,
            length,
            negligible: effort.negligible,
        };
        step.take(equations, heads, &mut self.is_stale);
        equations.conditions.limit_suction(heads);
        if !equations.is_linear() {
            equations.relax(heads, &mut self.right, &mut self.is_stale, effort);
        }
    }
}

/// How far to cut the linear residual, given the last step's `progress` and the `excess` over the
/// goal: no further than the nonlinearity makes useful (Eisenstat and Walker 1996), unless the goal
/// is within reach.
///
/// A rough solve can balance clay by moving the sand beside it, which costs the sand little head.
/// Relaxation then moves it back, for ever, so `wet_stalls` in a row call for a close solve.
fn forcing(progress: f64, excess: f64, wet_stalls: usize) -> f64 {
    let roughest = if wet_stalls < 2 { ROUGHEST } else { 1e-3 };
    let useful = (0.6 * progress * progress).clamp(1e-4, roughest);
    if excess * useful < 3.0 {
        (0.3 / excess).min(0.1)
    } else {
        useful
    }
}

/// Relaxation need be no finer than the misfit that a step will leave. Many `steps` mean that a
/// wetting front is crawling through the mesh, and a sweep moves it on for far less than a step.
fn relaxation(steps: usize, merit: f64, small: f64) -> Effort {
    Effort {
        sweeps: (3 + 2 * steps.saturating_sub(1).pow(2)).min(41),
        negligible: (1e-2 * merit).clamp(small, 100.0 * small),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::discrete::Storage;
    use crate::solve::equations::TimeStep;
    use crate::{Boundary, Section, Soil};

    /// A step back in time gives the equations of waves, on which multigrid fails.
    #[test]
    fn it_stops_soon_if_its_linear_solves_fail() {
        const SIDE: u32 = 30;
        let place = |point: u32| [point / SIDE, point % SIDE].map(f64::from);
        let corners = (0..SIDE * (SIDE - 1)).filter(|corner| corner % SIDE < SIDE - 1);
        let halves = |a: u32| [1, SIDE].map(|side| [a, a + side, a + SIDE + 1]);
        let triangles: Vec<_> = corners.flat_map(halves).collect();
        let section = Section {
            points: (0..SIDE * SIDE).map(place).collect(),
            regions: vec![("soil".into(), (0..triangles.len() as u32).collect())],
            triangles,
            edges: vec![("in".into(), vec![[0, 1]])],
        };
        let soil = Soil {
            specific_storage: 1e-3,
            ..Soil::saturated(1e-3)
        };
        let problem = Problem::builder(&section.plane_mesh().unwrap()).soil("soil", soil);
        let problem = problem
            .boundary("in", Boundary::Head(50.0))
            .build()
            .unwrap();
        let (network, conditions) = (&problem.posed.network, problem.posed.conditions(0.0));
        let storage = Storage::new(&problem.posed.ground, network);
        let mut heads = vec![40.0; network.node_count()];
        let step = TimeStep {
            storage: &storage,
            rate: -0.7,
            history: &storage.water(&heads),
        };
        let equations = Equations {
            step: Some(step),
            ..Equations::new(network, &conditions)
        };
        let goal = Goal {
            tolerance: Problem::TOLERANCE,
            head_scale: 10.0,
            most_steps: 60,
            slack: [1.0; 2],
        };
        let mut newton = Newton::new(&problem);
        let outcome = newton.solve(&equations, &mut heads, goal);
        assert!(matches!(outcome, Err(Stop::Stalled(_))));
        assert!(newton.work.newton_steps <= 6, "{:?}", newton.work);
        assert!(newton.work.linear_iterations >= 3 * MOST_ITERATIONS);
    }
}
