//! Semismooth Newton's method: seepage nodes switch between held and free within the iteration.

use super::Work;
use super::equations::Equations;
use crate::SolveError;
use crate::discrete::{Hold, Network};
use crate::linear::{LinearSolver, Matrix};
use crate::problem::Posed;

/// The solver's memory, for any number of solves on one network.
pub(super) struct Newton<'a> {
    jacobian: Matrix<'a>,
    linear: LinearSolver<'a>,
    /// At the heads last evaluated.
    pub imbalances: Vec<f64>,
    is_held: Vec<bool>,
    is_stale: Vec<bool>,
    scales: Vec<f64>,
    right: Vec<f64>,
    step: Vec<f64>,
    previous: Vec<f64>,
    pub work: Work,
}

/// How far heads are from balancing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Misfit {
    /// The largest imbalance over conductance, m.
    worst: f64,
    worst_node: usize,
    /// The norm of the imbalances over saturated conductance, m: a smooth measure of progress.
    merit: f64,
    /// The sum of the imbalances' sizes, beyond rounding error, over the flow.
    leak: f64,
}

impl Misfit {
    pub fn into_error(self, posed: &Posed, time: Option<f64>, work: Work) -> SolveError {
        let mut numbers = posed.network.number_of.iter();
        let node = numbers.position(|&number| number as usize == self.worst_node);
        SolveError::NotConverged {
            time,
            steps: work.newton_steps,
            residual: self.worst,
            at: posed.ground.mesh.nodes()[node.unwrap_or(0)],
        }
    }
}

/// When to stop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    /// As a share of `head_scale`.
    pub tolerance: f64,
    /// The range of heads, m.
    pub head_scale: f64,
    pub most_steps: usize,
}

impl Goal {
    /// The factor by which `misfit` misses the goal. Many small imbalances of one sign can pass
    /// node by node, so their sum is limited too.
    fn missed_by(&self, misfit: &Misfit) -> f64 {
        let by_head = misfit.worst / (self.tolerance * self.head_scale);
        let by_flow = misfit.leak / (crate::knob(6, 1e3) * self.tolerance);
        if misfit.merit.is_finite() {
            by_head.max(by_flow)
        } else {
            f64::INFINITY
        }
    }
}

impl<'a> Newton<'a> {
    pub fn new(network: &'a Network) -> Self {
        let size = network.node_count();
        Self {
            jacobian: Matrix::zeros(size, network.coarsening.edges()),
            linear: LinearSolver::new(&network.coarsening),
            imbalances: vec![0.0; size],
            is_held: vec![false; size],
            is_stale: vec![false; size],
            scales: vec![0.0; size],
            right: vec![0.0; size],
            step: vec![0.0; size],
            previous: vec![0.0; size],
            work: Work::default(),
        }
    }

    /// Improves `heads` until they meet `goal`, or says how far they got.
    pub fn solve(
        &mut self,
        equations: &Equations,
        heads: &mut [f64],
        goal: Goal,
    ) -> Result<(), Misfit> {
        for (node, head) in heads.iter_mut().enumerate() {
            match equations.conditions.holds[node] {
                Hold::Free => {}
                Hold::Fixed(fixed) => *head = fixed,
                Hold::Seepage => *head = head.min(equations.network.elevations[node]),
            }
        }
        let trace = crate::knob(7, 0.0) > 0.0;
        let mut misfit = self.evaluate(equations, heads, goal);
        let mut best = f64::INFINITY;
        let mut last_merit = f64::INFINITY;
        for count in 0..goal.most_steps {
            let missed_by = goal.missed_by(&misfit);
            if missed_by <= 1.0 {
                return Ok(());
            }
            if !missed_by.is_finite() {
                break;
            }
            let progress = misfit.merit / last_merit;
            let mut reduction = if count == 0 {
                crate::knob(8, 0.03)
            } else {
                (crate::knob(9, 0.3) * progress * progress).clamp(1e-4, crate::knob(8, 0.03))
            };
            if missed_by * reduction < 30.0 {
                reduction = (0.3 / missed_by).min(0.1);
            }
            let its = self.find_step(reduction);
            self.previous.copy_from_slice(heads);
            last_merit = misfit.merit;
            let allowed = if count == 0 {
                f64::INFINITY
            } else {
                crate::knob(10, 2.0) * best
            };
            let mut length = 1.0;
            loop {
                self.take_step(equations, heads, length, goal);
                misfit = self.evaluate(equations, heads, goal);
                if misfit.merit
                    <= allowed
                        .max(last_merit)
                        .max(goal.tolerance * goal.head_scale)
                    || length < 0.1
                {
                    break;
                }
                length *= 0.4;
            }
            best = best.min(misfit.merit);
            if trace {
                eprintln!(
                    "  {count:2} floor {:.0e} red {reduction:.0e} its {its:2} len {length:.2} merit {:.1e} worst {:.1e} (y {:.2} psi {:.3} {:?}) leak {:.1e} held {}",
                    equations.least_conductivity,
                    misfit.merit,
                    misfit.worst,
                    equations.network.elevations[misfit.worst_node],
                    heads[misfit.worst_node] - equations.network.elevations[misfit.worst_node],
                    equations.conditions.holds[misfit.worst_node],
                    misfit.leak,
                    self.is_held.iter().filter(|h| **h).count()
                );
            }
        }
        if goal.missed_by(&misfit) <= 1.0 {
            Ok(())
        } else {
            Err(misfit)
        }
    }

    /// The imbalances at `heads`, without solving.
    pub fn imbalances_at(&mut self, equations: &Equations, heads: &[f64]) -> &[f64] {
        equations.linearise(heads, &mut self.imbalances, &mut self.jacobian);
        &self.imbalances
    }

    /// Linearises at `heads`, decides which nodes are held, and measures the misfit of the rest.
    fn evaluate(&mut self, equations: &Equations, heads: &[f64], goal: Goal) -> Misfit {
        equations.linearise(heads, &mut self.imbalances, &mut self.jacobian);
        let network = equations.network;
        let mut misfit = Misfit::default();
        let mut flow = f64::MIN_POSITIVE;
        for (node, &head) in heads.iter().enumerate() {
            let imbalance = self.imbalances[node];
            let is_held =
                equations
                    .conditions
                    .is_holding(node, head - network.elevations[node], imbalance);
            let diagonal = self.jacobian.diagonal[node].abs();
            let (mut scale, mut saturated) = (diagonal, network.saturated_diagonal[node]);
            if let Some(step) = &equations.step {
                flow += equations.own_terms(node, head).0.abs();
                if head < network.wetting_range[node][1] {
                    // Very dry soil holds no more for a higher head, so judge it by water content.
                    let pores = step.rate * step.storage.volumes[node] / goal.head_scale;
                    scale += 1e-2 * pores;
                }
                saturated += step.rate * step.storage.volumes[node] / goal.head_scale;
            }
            (self.is_held[node], self.scales[node]) = (is_held, scale);
            self.right[node] = if is_held { 0.0 } else { -imbalance };
            if is_held {
                flow += imbalance.abs();
                continue;
            }
            let rounding = 8.0 * f64::EPSILON * scale * head.abs().max(goal.head_scale);
            misfit.leak += (imbalance.abs() - rounding).max(0.0);
            misfit.merit += (imbalance / saturated).powi(2);
            if imbalance.abs() > misfit.worst * scale {
                (misfit.worst, misfit.worst_node) = (imbalance.abs() / scale, node);
            }
        }
        misfit.leak /= flow;
        misfit.merit = misfit.merit.sqrt();
        misfit
    }

    fn find_step(&mut self, reduction: f64) -> usize {
        let jacobian = &mut self.jacobian;
        for (edge, ends) in jacobian.edges.iter().enumerate() {
            if self.is_held[ends[0] as usize] | self.is_held[ends[1] as usize] {
                (jacobian.upper[edge], jacobian.lower[edge]) = (0.0, 0.0);
            }
        }
        self.work.newton_steps += 1;
        let system = (&*jacobian, &self.is_held[..]);
        let its = self
            .linear
            .solve(system, &self.right, &self.scales, reduction, &mut self.step);
        self.work.linear_iterations += its;
        its
    }

    fn take_step(&mut self, equations: &Equations, heads: &mut [f64], length: f64, goal: Goal) {
        let network = equations.network;
        let [lowest, highest] = equations.bounds;
        let negligible = crate::knob(11, 1e-4) * goal.head_scale;
        for (node, head) in heads.iter_mut().enumerate() {
            let before = self.previous[node];
            let mut after =
                (before + length * self.step[node]).clamp(lowest.min(before), highest.max(before));
            let [dry, wet] = network.wetting_range[node];
            let capped = if before < dry + (wet - dry) * crate::knob(16, 0.3)
                && equations.least_conductivity < 1.0
            {
                dry + (crate::knob(12, 0.1) * (wet - dry)).max(3.0 * (before - dry))
            } else {
                f64::INFINITY
            };
            let is_capped = after > capped;
            after = after.min(capped);
            match equations.conditions.holds[node] {
                Hold::Free => {}
                Hold::Fixed(fixed) => after = fixed,
                Hold::Seepage => after = after.min(network.elevations[node]),
            }
            *head = after;
            self.is_stale[node] = is_capped || (after - before).abs() > negligible;
        }
        if equations.least_conductivity < 1.0 {
            for k in 0..crate::knob(13, 3.0) as usize {
                equations.relax(heads, &mut self.is_stale, negligible, k % 2 == 0);
            }
        }
    }
}
