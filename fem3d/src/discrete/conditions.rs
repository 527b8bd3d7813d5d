//! What the boundaries ask of each node at one time.

use super::assembly::Ground;
use super::network::Network;
use crate::{Boundary, Series};

/// A boundary, reduced to nodes.
#[derive(Debug)]
pub(crate) struct BoundaryPatch {
    pub name: String,
    /// Independent nodes of the mesh, with the area that each stands for.
    pub nodes: Vec<(u32, f64)>,
    pub rule: Rule,
}

#[derive(Debug)]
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

#[derive(Debug)]
pub(crate) struct Conditions {
    pub holds: Vec<Hold>,
    /// From flux boundaries, m³/s.
    pub inflows: Vec<f64>,
}

impl Conditions {
    /// Where boundaries meet, a fixed head overrules a seepage face and any later fixed head.
    pub fn new(demands: impl Iterator<Item = Demand>, nodes: usize) -> Self {
        let (mut holds, mut inflows) = (vec![Hold::Free; nodes], vec![0.0; nodes]);
        for demand in demands {
            inflows[demand.node] += demand.inflow;
            let hold = &mut holds[demand.node];
            if demand.hold != Hold::Free && !matches!(hold, Hold::Fixed(_)) {
                *hold = demand.hold;
            }
        }
        Self { holds, inflows }
    }

    /// Whether a boundary holds `node` at its head, and so supplies its imbalance.
    #[inline]
    pub fn is_holding(&self, node: usize, pressure_head: f64, imbalance: f64) -> bool {
        match self.holds[node] {
            Hold::Free => false,
            Hold::Fixed(_) => true,
            Hold::Seepage => pressure_head >= 0.0 && imbalance <= 0.0,
        }
    }

    /// All that enters through the boundaries, and all that leaves, m³/s.
    pub fn total_flows(&self, network: &Network, heads: &[f64], imbalances: &[f64]) -> [f64; 2] {
        let mut totals = [0.0; 2];
        for (node, (&head, &imbalance)) in heads.iter().zip(imbalances).enumerate() {
            let is_held = self.is_holding(node, head - network.elevations[node], imbalance);
            for inflow in [self.inflows[node], if is_held { imbalance } else { 0.0 }] {
                totals[usize::from(inflow < 0.0)] += inflow.abs();
            }
        }
        totals
    }

    /// The lowest and highest head at which the boundaries can hold the soil. The highest is
    /// minus infinity if no head is fixed.
    pub fn head_range(&self, elevations: &[f64]) -> [f64; 2] {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for (hold, &elevation) in self.holds.iter().zip(elevations) {
            match *hold {
                Hold::Free => {}
                Hold::Fixed(head) => (low, high) = (low.min(head), high.max(head)),
                Hold::Seepage => low = low.min(elevation),
            }
        }
        [low, high]
    }
}
