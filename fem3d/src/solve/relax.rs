//! Balances unsaturated nodes one at a time.
//!
//! Conductivity changes a millionfold across the water table, so there a Newton step can be far
//! too long or far too short. One node's balance rises with its head, though, and is safe to solve.

use rayon::prelude::*;

use super::equations::Equations;
use crate::discrete::{End, Hold, Link};

/// A link of the node being balanced, and its other end.
type Arm<'a> = (&'a Link, End);

impl Equations<'_> {
    /// Balances the unsaturated nodes that are `is_stale`, and then those whose neighbours moved by
    /// more than `negligible`. Sweeps go up, to lift still water; down, to follow water that
    /// trickles; and up again. Across blocks, they see the heads as `before`.
    pub fn relax(
        &self,
        heads: &mut [f64],
        before: &mut [f64],
        is_stale: &mut [bool],
        negligible: f64,
    ) {
        let (network, blocks) = (self.network, &self.network.link_blocks);
        for is_upward in [true, false, true] {
            if !blocks.cut.is_empty() {
                before.copy_from_slice(heads);
            }
            let parts = (
                &blocks.list,
                &network.bottom_up,
                heads.par_chunks_mut(blocks.length),
                is_stale.par_chunks_mut(blocks.length),
            );
            parts
                .into_par_iter()
                .for_each(|(block, bottom_up, heads, is_stale)| {
                    let local = |node: u32| block.local([node; 2])[0];
                    let mut arms = Vec::new();
                    for index in 0..bottom_up.len() {
                        let node = bottom_up[if is_upward {
                            index
                        } else {
                            bottom_up.len() - 1 - index
                        }];
                        let (own, node) = (local(node), node as usize);
                        if !std::mem::take(&mut is_stale[own])
                            || !self.is_unsaturated(node, heads[own])
                        {
                            continue;
                        }
                        arms.clear();
                        arms.extend(network.incidence.of(node).iter().map(|&[neighbour, link]| {
                            let head = heads
                                .get(local(neighbour))
                                .unwrap_or(&before[neighbour as usize]);
                            let link = &network.links[link as usize];
                            (
                                link,
                                link.end(*head, &network.tables, self.least_conductivity),
                            )
                        }));
                        let balanced =
                            self.constrain(node, self.balance(node, heads[own], &arms, negligible));
                        if (balanced - std::mem::replace(&mut heads[own], balanced)).abs()
                            > negligible
                        {
                            for &[neighbour, _] in network.incidence.of(node) {
                                if let Some(flag) = is_stale.get_mut(local(neighbour)) {
                                    *flag = true;
                                }
                            }
                        }
                    }
                });
        }
    }

    fn is_unsaturated(&self, node: usize, head: f64) -> bool {
        head < self.network.wetting_range[node][1]
            && !matches!(self.conditions.holds[node], Hold::Fixed(_))
    }

    /// The head that balances `node`, by Newton's method within a bracket.
    fn balance(&self, node: usize, mut head: f64, arms: &[Arm], negligible: f64) -> f64 {
        // Without a source of its own, a node's head lies among its neighbours'.
        let (mut lowest, mut highest) = (head, head);
        for (_, far_end) in arms {
            (lowest, highest) = (lowest.min(far_end.head), highest.max(far_end.head));
        }
        if self.conditions.inflows[node] > 0.0 {
            highest = highest.max(self.network.wetting_range[node][1]);
        }
        let mut last_step = f64::INFINITY;
        for _ in 0..30 {
            let (mut imbalance, mut slope) = self.own_terms(node, head);
            for &(link, far_end) in arms {
                let own_end = link.end(head, &self.network.tables, self.least_conductivity);
                let transfer = link.transfer(own_end, far_end);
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
            (head, last_step) = if is_useful {
                (head + step, step.abs())
            } else {
                (0.5 * (lowest + highest), f64::INFINITY)
            };
        }
        head
    }
}
