//! The water balance of each node, for steady and transient flow alike.

use rayon::prelude::*;

use crate::discrete::{Conditions, Hold, Link, Network, Storage, Transfer};
use crate::linear::Matrix;

/// What must balance: flow to neighbours, plus the rate of storage, less flux from boundaries.
#[derive(Clone, Copy)]
pub(super) struct Equations<'a> {
    pub network: &'a Network,
    pub conditions: &'a Conditions,
    pub step: Option<TimeStep<'a>>,
    /// A floor under relative conductivity. At 1 the problem is linear; at 0 it is the real one.
    pub least_conductivity: f64,
    /// The solution lies between these heads.
    pub bounds: [f64; 2],
}

/// The rate of storage is `rate × (water stored - history)`.
#[derive(Clone, Copy)]
pub(super) struct TimeStep<'a> {
    pub storage: &'a Storage,
    pub rate: f64,
    pub history: &'a [f64],
}

impl<'a> Equations<'a> {
    /// The equations of steady flow, with nothing known of their solution.
    pub fn new(network: &'a Network, conditions: &'a Conditions) -> Self {
        Self {
            network,
            conditions,
            step: None,
            least_conductivity: 0.0,
            bounds: [f64::NEG_INFINITY, f64::INFINITY],
        }
    }

    /// Each node's imbalance, in m³/s, and its derivatives. At a node whose head is held, the
    /// imbalance is what the boundary lets in.
    pub fn linearise(&self, heads: &[f64], imbalances: &mut [f64], jacobian: &mut Matrix) {
        let (links, blocks) = (&self.network.links, &self.network.link_blocks);
        let edge_blocks = &jacobian.pattern.blocks;
        let parts = (
            &blocks.list,
            &edge_blocks.list,
            imbalances.par_chunks_mut(blocks.length),
            jacobian.diagonal.par_chunks_mut(blocks.length),
            edge_blocks.by_block(&mut jacobian.lower),
            edge_blocks.by_block(&mut jacobian.upper),
        );
        parts.into_par_iter().for_each(
            |(block, edge_block, imbalances, diagonal, lower, upper)| {
                let (diagonal, upper) =
                    (&mut diagonal[..imbalances.len()], &mut upper[..lower.len()]);
                for (local, node) in block.nodes.clone().enumerate() {
                    (imbalances[local], diagonal[local]) = self.own_terms(node, heads[node]);
                }
                lower.fill(0.0);
                upper.fill(0.0);
                for link in &links[block.edges.clone()] {
                    let ([a, b], transfer) = (block.local(link.nodes), self.transfer(link, heads));
                    let edge = link.edge as usize - edge_block.edges.start;
                    lower[edge] -= transfer.slopes[0];
                    upper[edge] -= transfer.slopes[1];
                    imbalances[a] += transfer.flow;
                    diagonal[a] += transfer.slopes[0];
                    if b < imbalances.len() {
                        imbalances[b] -= transfer.flow;
                        diagonal[b] += transfer.slopes[1];
                    }
                }
            },
        );
        for link in blocks.cut.iter().map(|&link| &links[link]) {
            let (b, transfer) = (link.nodes[1] as usize, self.transfer(link, heads));
            imbalances[b] -= transfer.flow;
            jacobian.diagonal[b] += transfer.slopes[1];
        }
    }

    #[inline(always)]
    fn transfer(&self, link: &Link, heads: &[f64]) -> Transfer {
        let ends = link.nodes.map(|node| heads[node as usize]);
        link.between(ends, &self.network.tables, self.least_conductivity)
    }

    /// The part of a node's imbalance that does not pass along links, and its derivative.
    #[inline(always)]
    pub fn own_terms(&self, node: usize, head: f64) -> (f64, f64) {
        let inflow = self.conditions.inflows[node];
        let Some(step) = &self.step else {
            return (-inflow, 0.0);
        };
        let stored = step.storage.at(node, head, self.network.elevations[node]);
        let filling = step.rate * (stored.volume - step.history[node]);
        (filling - inflow, step.rate * stored.capacity)
    }

    /// `head`, or the nearest that the node's boundary allows.
    #[inline]
    pub fn constrain(&self, node: usize, head: f64) -> f64 {
        match self.conditions.holds[node] {
            Hold::Free => head,
            Hold::Fixed(fixed) => fixed,
            Hold::Seepage => head.min(self.network.elevations[node]),
        }
    }
}
