//! Balances unsaturated nodes one point at a time.
//!
//! Conductivity changes a millionfold across the water table, so there a Newton step can be far
//! too long or far too short. One node's balance rises with its head, though, and is safe to solve.

use multiversion::multiversion;
use rayon::prelude::*;

use super::equations::Equations;
use crate::discrete::{End, Link, driest_head};
use crate::lanes::{Lanes, NARROW, WIDE, runs};

/// When relaxation stops.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub sweeps: usize,
    /// A change in head that does not disturb a node's neighbours.
    pub negligible: f64,
}

/// One block's share of a sweep.
struct Sweep<'a> {
    equations: &'a Equations<'a>,
    /// The block's first node.
    start: usize,
    heads: &'a mut [f64],
    is_stale: &'a mut [bool],
    /// The heads of all blocks, before the sweep.
    before: &'a [f64],
    negligible: f64,
}

/// A link of the nodes being balanced, and its other end.
struct Arm<'a, const N: usize> {
    link: &'a Link,
    /// Which of its ends those nodes are at.
    end: usize,
    /// The node at the other end of the first lane, which may have none.
    neighbour: usize,
    conductance: Lanes<f64, N>,
    far_end: End<N>,
}

impl Equations<'_> {
    /// Balances the unsaturated nodes that are `is_stale`, and then those whose neighbours moved.
    /// Sweeps go up, to lift still water; down, to follow water that trickles; and so on. Across
    /// blocks, they see the heads as `before`.
    pub fn relax(
        &self,
        heads: &mut [f64],
        before: &mut [f64],
        is_stale: &mut [bool],
        effort: Effort,
    ) {
        let Effort { sweeps, negligible } = effort;
        let (network, blocks) = (self.network, &self.network.link_blocks);
        for is_upward in [true, false].into_iter().cycle().take(sweeps) {
            if !blocks.cut.is_empty() {
                before.copy_from_slice(heads);
            }
            let parts = (
                &blocks.list,
                &network.bottom_up,
                heads.par_chunks_mut(blocks.length),
                is_stale.par_chunks_mut(blocks.length),
            );
            let has_moved = parts
                .into_par_iter()
                .map(|(block, points, heads, is_stale)| {
                    let start = block.nodes.start;
                    let sweep = Sweep {
                        equations: self,
                        start,
                        heads,
                        is_stale,
                        before,
                        negligible,
                    };
                    if network.planes > WIDE {
                        relax_block::<WIDE>(sweep, points, is_upward)
                    } else if network.planes > NARROW {
                        relax_block::<NARROW>(sweep, points, is_upward)
                    } else {
                        relax_block::<1>(sweep, points, is_upward)
                    }
                });
            if !has_moved.reduce(|| false, |a, b| a | b) {
                return;
            }
        }
    }
}

/// Returns whether any head moved.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
fn relax_block<const N: usize>(mut sweep: Sweep, bottom_up: &[u32], is_upward: bool) -> bool {
    let (mut arms, mut has_moved) = (Vec::new(), false);
    for index in 0..bottom_up.len() {
        let point = bottom_up[if is_upward {
            index
        } else {
            bottom_up.len() - 1 - index
        }];
        for (plane, _) in runs::<N>(sweep.equations.network.planes) {
            has_moved |= sweep.visit::<N>(point as usize, plane, &mut arms);
        }
    }
    has_moved
}

impl<'a> Sweep<'a> {
    /// Balances a point on `N` planes from `plane`, each against the others' heads as they were.
    #[inline(always)]
    fn visit<const N: usize>(
        &mut self,
        point: usize,
        plane: usize,
        arms: &mut Vec<Arm<'a, N>>,
    ) -> bool {
        let (equations, network) = (self.equations, self.equations.network);
        let (node, own) = (
            point * network.planes + plane,
            point * network.planes + plane - self.start,
        );
        let is_stale = Lanes::<_, N>::load(self.is_stale, own);
        if is_stale.all(|is_stale| !is_stale) {
            return false;
        }
        Lanes([false; N]).store(self.is_stale, own);
        let (heads, wet) = (
            Lanes::<_, N>::load(self.heads, own),
            network.wetting_range[node][1],
        );
        let is_fixed = Lanes::<_, N>::load(&equations.conditions.is_fixed, node);
        let is_open = Lanes::from_fn(|lane| (heads.0[lane] < wet) & !is_fixed.0[lane]);
        if is_open
            .zip(is_stale, |a, b| a & b)
            .all(|is_wanted| !is_wanted)
        {
            return false;
        }
        arms.clear();
        for (index, link, end) in network.links_of(point) {
            let lane = node.wrapping_sub(link.nodes[end] as usize);
            let neighbour = lane.wrapping_add(link.nodes[1 - end] as usize);
            let conductance = network.conductances(index, lane);
            if network.is_idle::<N>(index, lane) {
                continue;
            }
            let far_heads =
                if (link.nodes[1 - end] as usize).wrapping_sub(self.start) < self.heads.len() {
                    Lanes::window(self.heads, neighbour.wrapping_sub(self.start), 0.0)
                } else {
                    Lanes::window(self.before, neighbour, 0.0)
                };
            let far_heads = conductance.map(f64::abs).at_least(
                Lanes::splat(f64::MIN_POSITIVE),
                far_heads,
                heads,
            );
            let far_end = link.end(far_heads, equations.curves());
            arms.push(Arm {
                link,
                end,
                neighbour,
                conductance,
                far_end,
            });
        }
        let balanced = self.balance([point, plane], heads, is_open, arms);
        let balanced = balanced.min(Lanes::load(&equations.conditions.ceilings, node));
        balanced.store(self.heads, own);
        let has_moved = balanced.zip(heads, |new, old| (new - old).abs() > self.negligible);
        if has_moved.all(|has_moved| !has_moved) {
            return false;
        }
        for arm in arms {
            let first = arm.neighbour.wrapping_sub(self.start);
            if let Some(flags) = self.is_stale.get_mut(first..first.wrapping_add(N)) {
                Lanes::load(flags, 0)
                    .zip(has_moved, |a, b| a | b)
                    .store(flags, 0);
            }
        }
        true
    }

    /// The heads that balance the nodes that are `is_open`, by Newton's method within a bracket.
    #[inline(always)]
    fn balance<const N: usize>(
        &self,
        [point, plane]: [usize; 2],
        mut heads: Lanes<f64, N>,
        is_open: Lanes<bool, N>,
        arms: &[Arm<N>],
    ) -> Lanes<f64, N> {
        let (equations, network) = (self.equations, self.equations.network);
        let (node, curves) = (point * network.planes + plane, equations.curves());
        // Without a source of its own, a node's head lies among its neighbours'.
        let (mut lowest, mut highest) = (heads, heads);
        for arm in arms {
            (lowest, highest) = (lowest.min(arm.far_end.head), highest.max(arm.far_end.head));
        }
        let (zero, negligible) = (Lanes::splat(0.0), Lanes::splat(self.negligible));
        let wet = highest.max(Lanes::splat(network.wetting_range[node][1]));
        let inflows = Lanes::load(&equations.conditions.inflows, node);
        highest = zero.at_least(inflows, highest, wet);
        let is_drawn = equations.conditions.has_draws_among(node..node + N);
        let inflows = match is_drawn {
            true => inflows - equations.drawn(node, heads)[0],
            false => inflows,
        };
        if !inflows.all(|inflow| inflow >= 0.0) {
            let driest = Lanes::load(&network.wetting_range, node).map(driest_head);
            // A soil that never dries sets no limit, and needs none.
            let driest = driest.at_least(Lanes::splat(f64::MIN), driest, lowest);
            lowest = inflows.at_least(zero, lowest, driest);
        }
        // A lane is finished once its bracket has closed on its head.
        lowest = Lanes::from_fn(|lane| {
            if is_open.0[lane] {
                lowest.0[lane]
            } else {
                heads.0[lane]
            }
        });
        highest = Lanes::from_fn(|lane| {
            if is_open.0[lane] {
                highest.0[lane]
            } else {
                heads.0[lane]
            }
        });
        let unlimited = Lanes::splat(f64::INFINITY);
        let mut allowed = unlimited;
        for _ in 0..30 {
            let (mut imbalance, mut slope) = equations.own_terms(point, plane, heads);
            if is_drawn {
                let [outflows, slopes] = equations.drawn(node, heads);
                (imbalance, slope) = (imbalance + outflows, slope + slopes);
            }
            let mut own_end = arms[0].far_end;
            for (index, arm) in arms.iter().enumerate() {
                if index == 0 || !arm.link.is_like(arms[index - 1].link) {
                    own_end = arm.link.end(heads, curves);
                }
                let ends = [own_end, arm.far_end];
                let transfer = arm.link.transfer(arm.conductance, arm.end, ends, curves);
                (imbalance, slope) = (imbalance + transfer.flow, slope + transfer.slopes[0]);
            }
            lowest = zero.at_least(imbalance, heads, lowest);
            highest = zero.at_least(imbalance, highest, heads);
            let step = zero.at_least(slope, unlimited, imbalance / slope);
            let (size, wanted) = (step.map(f64::abs), heads - step);
            let bounded = wanted.max(lowest).min(highest);
            // Newton's step is taken if it stays in the bracket and shrinks fast; else the bracket is halved.
            let room = zero
                .at_least(
                    (wanted - bounded).map(f64::abs),
                    allowed.min(Lanes::splat(f64::MAX)),
                    zero,
                )
                .max(negligible);
            heads = room.at_least(size, bounded, (lowest + highest) * 0.5);
            allowed = room.at_least(size, size * 0.4, unlimited);
            let doubt = size.min(highest - lowest);
            if doubt.all(|doubt| doubt <= self.negligible) {
                break;
            }
            lowest = negligible.at_least(doubt, heads, lowest);
            highest = negligible.at_least(doubt, heads, highest);
        }
        heads
    }
}
