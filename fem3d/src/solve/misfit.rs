//! How far heads are from balancing, and how close is close enough.

use multiversion::multiversion;

use super::equations::Equations;
use crate::lanes::{Lanes, WIDE};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Misfit {
    /// The largest imbalance over conductance, m.
    pub worst: f64,
    pub worst_node: usize,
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
    /// Factors on the limits of each node and of their sum, once a step has been taken.
    pub slack: [f64; 2],
}

impl Goal {
    pub fn has_slack(self) -> bool {
        self.slack != [1.0; 2]
    }

    pub fn within(self, most_steps: usize) -> Self {
        Self { most_steps, ..self }
    }
}

/// A run of nodes, linearised.
#[derive(Clone, Copy)]
pub(super) struct Nodes<'a> {
    pub first: usize,
    pub heads: &'a [f64],
    pub imbalances: &'a [f64],
    pub diagonal: &'a [f64],
}

/// Sets which of the nodes are held, and the conductances by which their imbalances are judged.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
pub(super) fn measure(
    equations: &Equations,
    nodes: Nodes,
    head_scale: f64,
    is_held: &mut [bool],
    scales: &mut [f64],
) -> Misfit {
    let states = nodes
        .heads
        .iter()
        .zip(nodes.imbalances)
        .zip(equations.conditions.limits(nodes.first));
    for (is_held, ((&head, &imbalance), limit)) in is_held.iter_mut().zip(states) {
        *is_held = limit.is_holding(head, imbalance);
    }
    let (network, zero, one) = (
        equations.network,
        Lanes::<_, WIDE>::splat(0.0),
        Lanes::splat(1.0),
    );
    let [
        mut worst,
        mut worst_at,
        mut squares,
        mut leak,
        mut flow,
        mut unsaturated,
    ] = [zero; 6];
    for at in (0..scales.len()).step_by(WIDE) {
        let node = nodes.first + at;
        let held = Lanes::window(is_held, at, true).map(f64::from);
        let (head, wet) = (
            Lanes::window(nodes.heads, at, 0.0),
            Lanes::window(&network.wetting_range, node, [0.0; 2]).map(|[_, wet]| wet),
        );
        let diagonal = Lanes::window(nodes.diagonal, at, 0.0).map(f64::abs);
        let (mut scale, mut saturated) = (
            diagonal,
            Lanes::window(&network.saturated_diagonal, node, 0.0),
        );
        let mut rounding =
            diagonal * head.map(f64::abs).max(Lanes::splat(head_scale)) * (8.0 * f64::EPSILON);
        if let Some(step) = &equations.step {
            let filling = Lanes::window(&step.storage.volumes, node, 0.0) * step.rate;
            // Water gained is a small difference of that stored, which loses digits.
            rounding = rounding + (filling + diagonal * head_scale) * 1e-14;
            saturated = saturated + filling * head_scale.recip();
            // Very dry soil holds no more for a higher head, so judge it by water content.
            scale = head.at_least(wet, scale, scale + filling * (1e-2 / head_scale));
        }
        let size = Lanes::window(nodes.imbalances, at, 0.0).map(f64::abs);
        let imbalance = held.at_least(one, zero, size);
        (scale, saturated) = (
            held.at_least(one, one, scale),
            held.at_least(one, one, saturated),
        );
        let (ratio, merit) = (imbalance / scale, imbalance / saturated);
        flow = flow + (size - imbalance);
        leak = leak + (imbalance - rounding).max(zero);
        squares = squares + merit * merit;
        unsaturated = unsaturated + head.at_least(wet, zero, one - held);
        worst_at = worst.at_least(ratio, worst_at, Lanes::splat(node as f64));
        worst = ratio.max(worst);
        scale.store_within(scales, at);
    }
    let in_lane = |lane: usize| Misfit {
        worst: worst.0[lane],
        worst_node: worst_at.0[lane] as usize + lane,
        squares: squares.0[lane],
        leak: leak.0[lane],
        flow: flow.0[lane],
        is_nonlinear: unsaturated.0[lane] > 0.0,
    };
    (0..WIDE).map(in_lane).fold(Misfit::default(), Misfit::and)
}

impl Misfit {
    /// No misfit, where `flow` goes into storage.
    pub fn with_flow(flow: f64) -> Self {
        Self {
            flow,
            ..Self::default()
        }
    }

    /// The same, where the boundaries let so much in and out, and so much runs off. Runoff has
    /// counted both as it came and as it went, and can be far more than the soil ever sees.
    pub fn through(self, [inflow, outflow, runoff]: [f64; 3]) -> Self {
        let flow = f64::max(self.flow - 2.0 * runoff, inflow + outflow);
        Self { flow, ..self }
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

    /// Whether it lies mostly in wet soil. Dry soil adds much to the worst, and little to the merit.
    pub fn is_in_wet_soil(&self) -> bool {
        self.worst <= 2.0 * self.merit()
    }

    /// The factor by which the goal is missed; infinite if a head is not a number.
    pub fn over(&self, goal: Goal) -> f64 {
        let [by_head, by_flow] = self.shares_of(goal);
        by_head.max(by_flow)
    }

    /// The same, with the goal's slack.
    pub fn over_slack(&self, goal: Goal) -> f64 {
        let [by_head, by_flow] = self.shares_of(goal);
        f64::max(by_head / goal.slack[0], by_flow / goal.slack[1])
    }

    /// Whether a step which gains nothing has met rounding error: the nodes balance very well, or
    /// well enough and with a sum not far over its limit. The flow's mass balance is still checked.
    pub fn could_be_rounding(&self, goal: Goal) -> bool {
        let [by_head, by_flow] = self.shares_of(goal);
        let closest = f64::max(1e-10, 1e-2 * goal.tolerance * goal.head_scale);
        (by_head.is_finite() && self.worst <= closest) || (by_head <= 1.0 && by_flow <= 20.0)
    }

    /// Of the limit on each node, and of that on their sum: many small imbalances of one sign can
    /// pass node by node.
    fn shares_of(&self, goal: Goal) -> [f64; 2] {
        if !self.squares.is_finite() {
            return [f64::INFINITY; 2];
        }
        // A linear problem can have an exact answer, and more digits of it cost little.
        let tolerance = goal.tolerance * if self.is_nonlinear { 1.0 } else { 1e-2 };
        [
            self.worst / (tolerance * goal.head_scale),
            self.leak / (15.0 * tolerance * self.flow + f64::MIN_POSITIVE),
        ]
        .map(|share| share.min(f64::MAX))
    }
}
