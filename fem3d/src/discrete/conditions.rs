//! What the boundaries ask of each node at one time.

use super::ground::Ground;
use super::network::Network;
use crate::{Boundary, Series};

/// A boundary, reduced to nodes.
#[derive(Clone, Debug)]
pub(crate) struct BoundaryPatch {
    pub name: String,
    /// Independent nodes of the mesh, with the area that each stands for.
    pub nodes: Vec<(u32, f64)>,
    pub rule: Rule,
}

#[derive(Clone, Debug)]
pub(crate) enum Rule {
    Uniform(Boundary<Series>),
    /// One head for each of the patch's nodes.
    Heads(Vec<f64>),
}

/// How a node's head is constrained.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hold {
    Free,
    /// Above the datum.
    Fixed(f64),
    /// Pressure is at most zero, and water leaves only where it is zero.
    Seepage,
}

/// One node of one patch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Demand {
    /// The network's number for it.
    pub node: usize,
    pub area: f64,
    pub hold: Hold,
    /// m³/s.
    pub inflow: f64,
}

impl Demand {
    /// The derivative of its inflow by the boundary's value.
    pub fn flux_area(&self) -> f64 {
        if self.hold == Hold::Free {
            self.area
        } else {
            0.0
        }
    }
}

impl BoundaryPatch {
    pub fn demands<'a>(
        &'a self,
        ground: &'a Ground,
        network: &'a Network,
        time: f64,
    ) -> impl Iterator<Item = Demand> + Clone + 'a {
        let uniform = match &self.rule {
            Rule::Uniform(boundary) => boundary.at(time),
            Rule::Heads(_) => Boundary::Flux(0.0),
        };
        self.nodes
            .iter()
            .enumerate()
            .map(move |(index, &(node, area))| {
                let fixed = |head: f64| Hold::Fixed(head - ground.datum);
                // Meshers put waterline nodes a rounding error to either side of the level.
                let is_under = |level: f64| ground.mesh.elevation(node) <= level + 1e-9;
                let (hold, flux) = match (&self.rule, uniform) {
                    (Rule::Heads(heads), _) => (fixed(heads[index]), 0.0),
                    (_, Boundary::Head(head)) => (fixed(head), 0.0),
                    (_, Boundary::WaterLevel(level)) if is_under(level) => (fixed(level), 0.0),
                    (_, Boundary::WaterLevel(_) | Boundary::SeepageFace) => (Hold::Seepage, 0.0),
                    (_, Boundary::Flux(flux)) => (Hold::Free, flux),
                };
                Demand {
                    node: network.number(ground, node),
                    area,
                    hold,
                    inflow: flux * area,
                }
            })
    }
}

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
    /// From flux boundaries, m³/s.
    pub inflows: Vec<f64>,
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
    pub fn new(demands: impl Iterator<Item = Demand>, network: &Network) -> Self {
        let mut is_fixed: Vec<_> = network
            .saturated_diagonal
            .iter()
            .map(|&sum| sum == 0.0)
            .collect();
        let ceiling = |&is_absent: &bool| if is_absent { ABSENT } else { f64::INFINITY };
        let mut ceilings: Vec<_> = is_fixed.iter().map(ceiling).collect();
        let (mut inflows, mut bounded) = (vec![0.0; ceilings.len()], Vec::new());
        let mut is_listed = vec![false; ceilings.len()];
        for Demand {
            node, hold, inflow, ..
        } in demands
        {
            inflows[node] += inflow;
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
        let is_sink = |&&node: &&usize| inflows[node] < 0.0 && !is_fixed[node];
        let sinks = bounded.iter().filter(is_sink);
        Self {
            sinks: sinks
                .map(|&node| (node, driest_head(network.wetting_range[node])))
                .collect(),
            ceilings,
            is_fixed,
            inflows,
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

    /// All that enters through the boundaries, and all that leaves, m³/s.
    pub fn total_flows(&self, heads: &[f64], imbalances: &[f64]) -> [f64; 2] {
        let mut totals = [0.0; 2];
        for &node in &self.bounded {
            let is_held = self.is_holding(node, heads[node], imbalances[node]);
            for inflow in [
                self.inflows[node],
                if is_held { imbalances[node] } else { 0.0 },
            ] {
                totals[usize::from(inflow < 0.0)] += inflow.abs();
            }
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
