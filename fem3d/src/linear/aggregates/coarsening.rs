//! Groups strongly coupled nodes into ever fewer aggregates, by repeated pairing (Notay 2010).
//! The saturated conductances decide, once for a problem, unless a solve finds that they mislead.

use crate::groups::Groups;
use crate::linear::matrix::Pattern;

/// The coarsest grid is solved exactly.
const COARSEST: usize = 48;
/// An edge is strong for a node if it has this share of the weight of its strongest.
const STRONG: f64 = 0.25;

/// The sparsity of a matrix and of its coarser versions, the finest first.
#[derive(Debug)]
pub(crate) struct Coarsening {
    finest: Pattern,
    /// Each coarser grid, and the way to it from the one before.
    pub(super) coarser: Vec<(Pattern, Transfer)>,
}

#[derive(Clone, Debug)]
pub(super) struct Transfer {
    pub aggregate_of: Vec<u32>,
    /// The coarse edge that each fine one is part of, or `WITHIN` an aggregate.
    pub edge_of: Vec<u32>,
}

pub(super) const WITHIN: u32 = u32::MAX;

impl Coarsening {
    pub fn new(finest: Pattern, weights: Vec<f64>) -> Self {
        let coarser = coarser_grids(&finest, weights);
        Self { finest, coarser }
    }

    pub fn finest(&self) -> &Pattern {
        &self.finest
    }
}

pub(super) fn coarser_grids(finest: &Pattern, mut weights: Vec<f64>) -> Vec<(Pattern, Transfer)> {
    let mut grids: Vec<(Pattern, Transfer)> = Vec::new();
    loop {
        let fine = grids.last().map_or(finest, |(grid, _)| grid);
        if fine.size <= COARSEST {
            return grids;
        }
        let (pairs, first) = pair(fine, &mut weights);
        let (fours, second) = pair(&pairs, &mut weights);
        grids.push((fours, first.then(&second)));
    }
}

impl Transfer {
    fn then(mut self, next: &Self) -> Self {
        for aggregate in &mut self.aggregate_of {
            *aggregate = next.aggregate_of[*aggregate as usize];
        }
        for edge in &mut self.edge_of {
            *edge = next.edge_of.get(*edge as usize).copied().unwrap_or(WITHIN);
        }
        self
    }
}

/// Pairs each node with its strongest free neighbour; if none is strong, the node joins its
/// strongest neighbour's aggregate.
fn pair(fine: &Pattern, weights: &mut Vec<f64>) -> (Pattern, Transfer) {
    const FREE: u32 = u32::MAX;
    let mut strongest = vec![(f64::NEG_INFINITY, 0); fine.size];
    for (&[a, b], &weight) in fine.edges.iter().zip(weights.iter()) {
        for (node, neighbour) in [(a, b), (b, a)] {
            let best = &mut strongest[node as usize];
            *best = if weight > best.0 {
                (weight, neighbour)
            } else {
                *best
            };
        }
    }
    let mut aggregate_of = vec![FREE; fine.size];
    let (mut size, mut edge) = (0, 0);
    for node in 0..fine.size {
        // Earlier nodes are all taken, so only the node's own edges matter.
        let mut partner = None;
        let mut needed = STRONG * strongest[node].0;
        while let Some(&[_, b]) = fine.edges.get(edge).filter(|ends| ends[0] as usize == node) {
            let is_mutual = weights[edge] >= 0.1 * STRONG * strongest[b as usize].0;
            if weights[edge] > needed && is_mutual && aggregate_of[b as usize] == FREE {
                // Ties go to the first, whatever the rounding.
                (partner, needed) = (Some(b), weights[edge] * (1.0 + 1e-6));
            }
            edge += 1;
        }
        if aggregate_of[node] != FREE {
            continue;
        }
        let partner = partner.unwrap_or(strongest[node].1) as usize;
        if aggregate_of[partner] == FREE {
            aggregate_of[partner] = size;
            size += 1;
        }
        aggregate_of[node] = aggregate_of[partner];
    }

    merge(fine, weights, aggregate_of, size)
}

/// The graph between `size` aggregates. `weights` become those of its edges.
fn merge(
    fine: &Pattern,
    weights: &mut Vec<f64>,
    aggregate_of: Vec<u32>,
    size: u32,
) -> (Pattern, Transfer) {
    let crossing = (0..).zip(&fine.edges).filter_map(|(edge, ends)| {
        let [a, b] = ends.map(|node| aggregate_of[node as usize]);
        (a != b).then_some((a.min(b), [a.max(b), edge]))
    });
    let by_first = Groups::new(size as usize, crossing);
    let mut edges = Vec::with_capacity(fine.edges.len() * 2 / 3);
    let mut coarse_weights = Vec::with_capacity(edges.capacity());
    let mut edge_of = vec![WITHIN; fine.edges.len()];
    let mut last_edge_to = vec![WITHIN; size as usize];
    for a in 0..size {
        for &[b, fine_edge] in by_first.of(a as usize) {
            let edge = &mut last_edge_to[b as usize];
            if edges.get(*edge as usize) != Some(&[a, b]) {
                *edge = edges.len() as u32;
                edges.push([a, b]);
                coarse_weights.push(0.0);
            }
            coarse_weights[*edge as usize] += weights[fine_edge as usize];
            edge_of[fine_edge as usize] = *edge;
        }
    }
    *weights = coarse_weights;
    let size = size as usize;
    (
        fine.coarser(size, edges),
        Transfer {
            aggregate_of,
            edge_of,
        },
    )
}
