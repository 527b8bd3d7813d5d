//! Balances unsaturated nodes one at a time.
//!
//! Conductivity changes a millionfold across the water table, so there a Newton step can be far
//! too long or far too short. One node's balance rises with its head, though, and is safe to solve.

use super::equations::Equations;
use crate::discrete::{End, Hold};

impl Equations<'_> {
    /// Balances the unsaturated nodes for which `is_stale`, from the bottom up, and marks the
    /// neighbours of those that move by more than `negligible`.
    pub fn relax(&self, heads: &mut [f64], is_stale: &mut [bool], negligible: f64, upward: bool) {
        let network = self.network;
        let mut far_ends = Vec::new();
        let n = network.bottom_up.len();
        for k in 0..n {
            let node = network.bottom_up[if upward { k } else { n - 1 - k }] as usize;
            if !std::mem::take(&mut is_stale[node]) || heads[node] >= network.wetting_range[node][1]
            {
                continue;
            }
            let ceiling = match self.conditions.holds[node] {
                Hold::Fixed(_) => continue,
                Hold::Seepage => network.elevations[node],
                Hold::Free => f64::INFINITY,
            };
            let balanced = self
                .balance(node, heads, negligible, &mut far_ends)
                .min(ceiling);
            if (balanced - heads[node]).abs() > negligible {
                for &[neighbour, _] in network.incidence.of(node) {
                    is_stale[neighbour as usize] = true;
                }
            }
            heads[node] = balanced;
        }
    }

    /// The head that balances `node`, by Newton's method within a bracket.
    fn balance(&self, node: usize, heads: &[f64], negligible: f64, far_ends: &mut Vec<End>) -> f64 {
        let network = self.network;
        let links = network.incidence.of(node);
        let (tables, least) = (&network.tables[..], self.least_conductivity);
        let (mut lowest, mut highest) = (heads[node], heads[node]);
        far_ends.clear();
        for &[neighbour, link] in links {
            let head = heads[neighbour as usize];
            far_ends.push(network.links[link as usize].end(head, tables, least));
            (lowest, highest) = (lowest.min(head), highest.max(head));
        }
        // Without a source of its own, a node's head lies among its neighbours'.
        if self.conditions.inflows[node] > 0.0 {
            highest = highest.max(network.wetting_range[node][1]);
        }
        let mut head = heads[node];
        let mut last_step = f64::INFINITY;
        for _ in 0..30 {
            let (mut imbalance, mut slope) = self.own_terms(node, head);
            for (&[_, link], &far_end) in links.iter().zip(far_ends.iter()) {
                let link = &network.links[link as usize];
                let transfer = link.transfer(link.end(head, tables, least), far_end);
                (imbalance, slope) = (imbalance + transfer.flow, slope + transfer.slopes[0]);
            }
            *(if imbalance > 0.0 {
                &mut highest
            } else {
                &mut lowest
            }) = head;
            let step = -imbalance / slope;
            if step.abs() <= negligible && slope > 0.0 {
                return (head + step).clamp(lowest, highest);
            }
            if highest - lowest <= negligible {
                break;
            }
            let is_useful =
                (lowest..=highest).contains(&(head + step)) && step.abs() < 0.4 * last_step;
            let next = if is_useful {
                head + step
            } else {
                0.5 * (lowest + highest)
            };
            last_step = if is_useful { step.abs() } else { f64::INFINITY };
            head = next;
        }
        head
    }
}
