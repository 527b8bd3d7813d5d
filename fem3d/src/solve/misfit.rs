//! How far heads are from balancing, and how close is close enough.

use super::Work;
use super::equations::Equations;
use crate::SolveError;
use crate::lanes::Lanes;
use crate::problem::Posed;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Misfit {
    /// The largest imbalance over conductance, m.
    worst: f64,
    worst_node: usize,
    /// The sum of squares of imbalance over saturated conductance, m².
    squares: f64,
    /// The sum of the imbalances' sizes beyond rounding error, m³/s.
    leak: f64,
    /// The sum of the sizes of the flows through boundaries and into storage, m³/s.
    flow: f64,
    is_nonlinear: bool,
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
    pub fn within(self, most_steps: usize) -> Self {
        Self { most_steps, ..self }
    }
}

/// One node, linearised.
#[derive(Clone, Copy)]
pub(super) struct NodeState {
    pub node: usize,
    pub head: f64,
    pub imbalance: f64,
    pub diagonal: f64,
    pub is_held: bool,
}

impl Misfit {
    /// Counts a node in, and gives the conductance by which its imbalance is judged.
    #[inline]
    pub fn add(&mut self, equations: &Equations, state: NodeState, head_scale: f64) -> f64 {
        let NodeState { node, head, .. } = state;
        let (imbalance, diagonal) = (state.imbalance.abs(), state.diagonal.abs());
        let is_unsaturated = head < equations.network.wetting_range[node][1];
        let (mut scale, mut saturated) = (diagonal, equations.network.saturated_diagonal[node]);
        let mut rounding = 8.0 * f64::EPSILON * diagonal * head.abs().max(head_scale);
        if let Some(step) = &equations.step {
            let filling = step.rate * step.storage.volumes[node];
            self.flow += equations.own_terms(node, Lanes([head])).0.0[0].abs();
            // Stored water comes from differences of a table, which lose digits.
            rounding += 1e-11 * (filling + diagonal * head_scale);
            saturated += filling / head_scale;
            if is_unsaturated {
                // Very dry soil holds no more for a higher head, so judge it by water content.
                scale += 1e-2 * filling / head_scale;
            }
        }
        if state.is_held {
            self.flow += imbalance;
            return 1.0;
        }
        self.is_nonlinear |= is_unsaturated;
        self.leak += (imbalance - rounding).max(0.0);
        self.squares += (imbalance / saturated).powi(2);
        if imbalance > self.worst * scale {
            (self.worst, self.worst_node) = (imbalance / scale, node);
        }
        scale
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            squares: self.squares + other.squares,
            leak: self.leak + other.leak,
            flow: self.flow + other.flow,
            is_nonlinear: self.is_nonlinear || other.is_nonlinear,
            ..if other.worst > self.worst {
                other
            } else {
                self
            }
        }
    }

    /// A measure of progress, in metres, whose weights do not change from step to step.
    pub fn merit(&self) -> f64 {
        self.squares.sqrt()
    }

    /// The factor by which the goal is missed; infinite if a head is not a number.
    pub fn over(&self, goal: Goal) -> f64 {
        // A linear problem can have an exact answer, and more digits of it cost little.
        let tolerance = goal.tolerance * if self.is_nonlinear { 1.0 } else { 1e-2 };
        let by_head = self.worst / (tolerance * goal.head_scale);
        // Many small imbalances of one sign can pass node by node, so their sum is limited too.
        let by_flow = self.leak / (300.0 * tolerance * self.flow + f64::MIN_POSITIVE);
        if self.squares.is_finite() {
            by_head.max(by_flow).min(f64::MAX)
        } else {
            f64::INFINITY
        }
    }

    /// Whether every node balances so well that a step which gains nothing has met rounding error.
    /// The flow's mass balance is still checked.
    pub fn could_be_rounding(&self, goal: Goal) -> bool {
        self.squares.is_finite()
            && self.worst <= f64::max(1e-10, 1e-2 * goal.tolerance * goal.head_scale)
    }

    pub fn into_error(self, posed: &Posed, time: Option<f64>, work: Work) -> SolveError {
        SolveError::NotConverged {
            time,
            steps: work.newton_steps,
            residual: self.worst,
            at: posed.position(self.worst_node),
        }
    }
}
