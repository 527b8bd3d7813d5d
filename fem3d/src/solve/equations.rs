//! The water balance of each node, for steady and transient flow alike.

use crate::discrete::{Conditions, Network, Storage};
use crate::linear::Matrix;

/// What must balance: flow to neighbours, plus the rate of storage, less flux from boundaries.
#[derive(Clone, Copy)]
pub(super) struct Equations<'a> {
    pub network: &'a Network,
    pub conditions: &'a Conditions,
    pub step: Option<TimeStep<'a>>,
    /// A floor under relative conductivity. At 1 the problem is linear; at 0 it is the real one.
    pub least_conductivity: f64,
    /// The solution lies between these heads, or near them on a mesh with obtuse elements.
    pub bounds: [f64; 2],
}

/// The rate of storage is `rate × (water stored - history)`.
#[derive(Clone, Copy)]
pub(super) struct TimeStep<'a> {
    pub storage: &'a Storage,
    pub rate: f64,
    pub history: &'a [f64],
}

impl Equations<'_> {
    /// Each node's imbalance, in m³/s, and its derivatives. At a node whose head is held, the
    /// imbalance is what the boundary lets in.
    pub fn linearise(&self, heads: &[f64], imbalances: &mut [f64], jacobian: &mut Matrix) {
        let (network, size) = (self.network, heads.len());
        jacobian.clear();
        let (imbalances, diagonal) = (&mut imbalances[..size], &mut jacobian.diagonal[..size]);
        for node in 0..size {
            (imbalances[node], diagonal[node]) = self.own_terms(node, heads[node]);
        }
        for link in &network.links {
            let [a, b] = link.nodes.map(|node| node as usize);
            let transfer = link.between(
                [heads[a], heads[b]],
                &network.tables,
                self.least_conductivity,
            );
            imbalances[a] += transfer.flow;
            imbalances[b] -= transfer.flow;
            diagonal[a] += transfer.slopes[0];
            diagonal[b] += transfer.slopes[1];
            jacobian.lower[link.edge as usize] -= transfer.slopes[0];
            jacobian.upper[link.edge as usize] -= transfer.slopes[1];
        }
    }

    /// The part of a node's imbalance that does not pass along links, and its derivative.
    #[inline]
    pub fn own_terms(&self, node: usize, head: f64) -> (f64, f64) {
        let inflow = self.conditions.inflows[node];
        let Some(step) = &self.step else {
            return (-inflow, 0.0);
        };
        let stored = step.storage.at(node, head, self.network.elevations[node]);
        let filling = step.rate * (stored.volume - step.history[node]);
        (filling - inflow, step.rate * stored.capacity)
    }
}
