//! What the boundaries ask of each node at one time.

use std::ops::Range;

use super::draw::{Draw, Law};
use super::link::Curves;
use super::network::Network;
use super::patch::{Demand, Hold};

/// The head at which nodes that conduct nothing are fixed. Their links are then saturated, and cheap.
const ABSENT: f64 = 1e12;

/// The lowest head to which a flux may draw a node with this wetting range. The floor under dry
/// soil's conductivity would carry any flux, at an absurd suction.
#[inline(always)]
pub(crate) fn driest_head([dry, _]: [f64; 2]) -> f64 {
    dry - 1000.0
}

#[derive(Debug)]
pub(crate) struct Conditions {
    /// The highest head that each node may have: infinite unless a boundary can hold it.
    pub ceilings: Vec<f64>,
    /// Whether it must have that head.
    pub is_fixed: Vec<bool>,
    /// From fluxes and rain, m³/s.
    pub inflows: Vec<f64>,
    /// The part of those that may run off; empty if none may.
    rains: Vec<f64>,
    /// In order of their nodes.
    pub draws: Vec<Draw>,
    /// The nodes of the boundaries, each once.
    bounded: Vec<usize>,
    /// Those from which a flux takes water, each with its [`driest_head`].
    sinks: Vec<(usize, f64)>,
}

/// What the boundaries allow one node's head.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    ceiling: f64,
    is_fixed: bool,
}

impl Limit {
    /// `head`, or the nearest that is allowed.
    #[inline(always)]
    pub fn constrain(self, head: f64) -> f64 {
        if self.is_fixed | (head > self.ceiling) {
            self.ceiling
        } else {
            head
        }
    }

    /// Whether a boundary holds the node at its head, and so supplies its imbalance.
    #[inline(always)]
    pub fn is_holding(self, head: f64, imbalance: f64) -> bool {
        self.is_fixed | ((head >= self.ceiling) & (imbalance <= 0.0))
    }
}

impl Conditions {
    /// Where boundaries meet, a fixed head overrules a seepage face and any later fixed head.
    pub fn new(
        demands: impl Iterator<Item = Demand>,
        mut draws: Vec<Draw>,
        network: &Network,
    ) -> Self {
        let mut is_fixed: Vec<_> = network
            .saturated_diagonal
            .iter()
            .map(|&sum| sum == 0.0)
            .collect();
        let ceiling = |&is_absent: &bool| if is_absent { ABSENT } else { f64::INFINITY };
        let mut ceilings: Vec<_> = is_fixed.iter().map(ceiling).collect();
        let (mut inflows, mut bounded) = (vec![0.0; ceilings.len()], Vec::new());
        let (mut is_listed, mut rains) = (vec![false; ceilings.len()], Vec::new());
        for Demand {
            node,
            hold,
            inflow,
            is_rain,
            ..
        } in demands
        {
            inflows[node] += inflow;
            if is_rain {
                rains.resize(inflows.len(), 0.0);
                rains[node] += inflow;
            }
            match hold {
                Hold::Fixed(head) if !is_fixed[node] => {
                    (ceilings[node], is_fixed[node]) = (head, true)
                }
                Hold::Seepage if !is_fixed[node] => {
                    ceilings[node] = network.numbering.elevations[node]
                }
                _ => {}
            }
            if !std::mem::replace(&mut is_listed[node], true) {
                bounded.push(node);
            }
        }
        // Open water takes the rain that falls on it, and supplies what evaporates.
        let is_flooded = |node: usize| ceilings[node] >= network.numbering.elevations[node] - 1e-9;
        for &node in bounded.iter().filter(|&&node| !is_flooded(node)) {
            if let Some(rain) = rains.get_mut(node) {
                *rain = 0.0;
            }
        }
        draws.retain(|draw| {
            let is_open_water = is_fixed[draw.node] && is_flooded(draw.node);
            !(is_open_water && matches!(draw.law, Law::Evaporation { .. }))
        });
        draws.sort_by_key(|draw| draw.node);
        let is_sink = |&&node: &&usize| inflows[node] < 0.0 && !is_fixed[node];
        let sinks = bounded.iter().filter(is_sink);
        Self {
            sinks: sinks
                .map(|&node| (node, driest_head(network.wetting_range[node])))
                .collect(),
            ceilings,
            is_fixed,
            inflows,
            rains,
            draws,
            bounded,
        }
    }

    pub fn hold(&self, node: usize) -> Hold {
        match self.ceilings[node] {
            head if self.is_fixed[node] => Hold::Fixed(head),
            f64::INFINITY => Hold::Free,
            _ => Hold::Seepage,
        }
    }

    /// Those of each node from `first`.
    #[inline(always)]
    pub fn limits(&self, first: usize) -> impl Iterator<Item = Limit> {
        let pairs = self.ceilings[first..].iter().zip(&self.is_fixed[first..]);
        pairs.map(|(&ceiling, &is_fixed)| Limit { ceiling, is_fixed })
    }

    pub fn constrain(&self, heads: &mut [f64]) {
        for (head, limit) in heads.iter_mut().zip(self.limits(0)) {
            *head = limit.constrain(*head);
        }
        self.limit_suction(heads);
    }

    pub fn limit_suction(&self, heads: &mut [f64]) {
        for &(node, driest) in &self.sinks {
            if heads[node] < driest {
                heads[node] = driest;
            }
        }
    }

    /// The nodes that are as dry as they may be, and still lack water for their flux; each with
    /// what it lacks, m³/s.
    pub fn parched(&self, heads: &[f64], imbalances: &[f64]) -> Vec<(usize, f64)> {
        (self.sinks.iter())
            .filter(|&&(node, driest)| heads[node] <= driest && imbalances[node] > 0.0)
            .map(|&(node, _)| (node, imbalances[node]))
            .collect()
    }

    pub fn is_holding(&self, node: usize, head: f64, imbalance: f64) -> bool {
        let (ceiling, is_fixed) = (self.ceilings[node], self.is_fixed[node]);
        Limit { ceiling, is_fixed }.is_holding(head, imbalance)
    }

    /// Whether any flow that is not held depends on the heads.
    pub fn has_rain_or_draws(&self) -> bool {
        !(self.rains.is_empty() && self.draws.is_empty())
    }

    #[inline(always)]
    pub fn has_draws_among(&self, mut nodes: Range<usize>) -> bool {
        !self.draws.is_empty() && nodes.any(|node| self.draws_from(node).next().is_some())
    }

    /// Those from one node.
    pub fn draws_from(&self, node: usize) -> impl Iterator<Item = &Draw> {
        let first = self.draws.partition_point(|draw| draw.node < node);
        (self.draws[first..].iter()).take_while(move |draw| draw.node == node)
    }

    /// The rain at a node that may run off, m³/s.
    pub fn rain(&self, node: usize) -> f64 {
        self.rains.get(node).copied().unwrap_or(0.0)
    }

    /// Lets more than the rain run off, by `factor` times a volume for each node that may be free.
    pub fn allow_runoff(&mut self, volumes: &[f64], factor: f64) {
        for ((rain, volume), &is_fixed) in self.rains.iter_mut().zip(volumes).zip(&self.is_fixed) {
            if *rain > 0.0 && !is_fixed {
                *rain += factor * volume;
            }
        }
    }

    /// What of the rain does not run off at each node, times `time`; nothing if there is no rain.
    pub fn soaked(&self, heads: &[f64], imbalances: &[f64], time: f64) -> Vec<f64> {
        let at = |node: usize| match self.is_holding(node, heads[node], imbalances[node]) {
            true => self.rains[node] - self.runoff(node, imbalances[node]),
            false => self.rains[node],
        };
        (0..self.rains.len()).map(|node| time * at(node)).collect()
    }

    /// The part of it that does, if the node is held.
    pub fn runoff(&self, node: usize, imbalance: f64) -> f64 {
        match self.is_fixed[node] {
            true => self.rain(node),
            false => self.rain(node).min(-imbalance).max(0.0),
        }
    }

    /// All that enters through the boundaries, all that leaves, and all that runs off, m³/s.
    pub fn total_flows(&self, heads: &[f64], imbalances: &[f64], curves: Curves) -> [f64; 3] {
        let mut totals = [0.0; 3];
        for &node in &self.bounded {
            let (supplied, runoff) = match self.is_holding(node, heads[node], imbalances[node]) {
                true => (imbalances[node], self.runoff(node, imbalances[node])),
                false => (0.0, 0.0),
            };
            for inflow in [self.inflows[node] - runoff, supplied + runoff] {
                totals[usize::from(inflow < 0.0)] += inflow.abs();
            }
            totals[2] += runoff;
        }
        for draw in &self.draws {
            totals[1] += draw.at(heads[draw.node], curves)[0];
        }
        totals
    }

    /// The lowest and highest head at which the boundaries can hold the soil. The highest is
    /// minus infinity if no head is fixed.
    pub fn head_range(&self) -> [f64; 2] {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for &node in &self.bounded {
            low = low.min(self.ceilings[node]);
            if self.is_fixed[node] {
                high = high.max(self.ceilings[node]);
            }
        }
        [low, high]
    }
}
