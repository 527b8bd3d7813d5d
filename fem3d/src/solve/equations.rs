//! The water balance of each node, for steady and transient flow alike.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::blocks::Block;
use crate::discrete::{Conditions, Curves, Network, Storage, Transfer};
use crate::lanes::{Lanes, NARROW, WIDE, runs};
use crate::linear::Matrix;

/// What must balance: flow to neighbours, plus the rate of storage, less flux from boundaries,
/// plus what drains or evaporates.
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
    /// imbalance is what the boundary lets in. Returns the sum of the sizes of the flows into storage.
    pub fn linearise(&self, heads: &[f64], imbalances: &mut [f64], jacobian: &mut Matrix) -> f64 {
        let (links, blocks) = (&self.network.links, &self.network.link_blocks);
        let (edge_blocks, planes) = (&jacobian.pattern.blocks, self.network.planes);
        let parts = (
            &blocks.list,
            &edge_blocks.list,
            imbalances.par_chunks_mut(blocks.length),
            jacobian.diagonal.par_chunks_mut(blocks.length),
            edge_blocks.by_block(&mut jacobian.lower, planes),
            edge_blocks.by_block(&mut jacobian.upper, planes),
        );
        let fillings =
            parts
                .into_par_iter()
                .map(|(block, edge_block, imbalances, diagonal, lower, upper)| {
                    let rows = Rows {
                        first_edge: edge_block.edges.start,
                        imbalances,
                        diagonal,
                        lower,
                        upper,
                    };
                    if planes > WIDE {
                        linearise_block::<WIDE>(self, heads, block, rows)
                    } else if planes > NARROW {
                        linearise_block::<NARROW>(self, heads, block, rows)
                    } else {
                        linearise_block::<1>(self, heads, block, rows)
                    }
                });
        let filling = fillings.collect::<Vec<f64>>().iter().sum();
        for &index in &blocks.cut {
            let link = &links[index];
            for lane in 0..link.lanes as usize {
                let (b, transfer) = (
                    link.nodes[1] as usize + lane,
                    self.transfer::<1>(index, (lane, 0), heads),
                );
                imbalances[b] -= transfer.flow.0[0];
                jacobian.diagonal[b] += transfer.slopes[1].0[0];
            }
        }
        for draw in &self.conditions.draws {
            let [outflow, slope] = draw.at(heads[draw.node], self.curves());
            imbalances[draw.node] += outflow;
            jacobian.diagonal[draw.node] += match self.step {
                Some(_) => slope.max(draw.least_slope()),
                None => slope,
            };
        }
        filling
    }

    /// What drains or evaporates from `N` nodes from `first`, and its derivative.
    pub fn drawn<const N: usize>(&self, first: usize, heads: Lanes<f64, N>) -> [Lanes<f64, N>; 2] {
        let [mut outflows, mut slopes] = [Lanes::splat(0.0); 2];
        for lane in 0..N {
            for draw in self.conditions.draws_from(first + lane) {
                let [outflow, slope] = draw.at(heads.0[lane], self.curves());
                outflows.0[lane] += outflow;
                slopes.0[lane] += slope;
            }
        }
        [outflows, slopes]
    }

    /// Along one link, for one of its [`runs`].
    #[inline(always)]
    fn transfer<const N: usize>(
        &self,
        index: usize,
        (first, covered): (usize, usize),
        heads: &[f64],
    ) -> Transfer<N> {
        let (link, conductances) = self.network.link(index);
        let [from, to] = link.nodes;
        let ends = [
            Lanes::load(heads, from as usize + first),
            Lanes::load(heads, to as usize + first),
        ];
        let conductance = Lanes::load(conductances, first).past(covered);
        link.between(conductance, ends, self.curves())
    }

    #[inline(always)]
    pub fn curves(&self) -> Curves<'a> {
        Curves {
            tables: &self.network.tables,
            least: self.least_conductivity,
        }
    }

    /// Whether conductivity does not depend on the heads.
    pub fn is_linear(&self) -> bool {
        self.least_conductivity == 1.0
    }

    /// The part of a point's imbalance that does not pass along links, and its derivative, on `N`
    /// planes from `plane`.
    #[inline(always)]
    pub fn own_terms<const N: usize>(
        &self,
        point: usize,
        plane: usize,
        heads: Lanes<f64, N>,
    ) -> (Lanes<f64, N>, Lanes<f64, N>) {
        let first = point * self.network.planes + plane;
        let (zero, inflows) = (
            Lanes::splat(0.0),
            Lanes::load(&self.conditions.inflows, first),
        );
        let Some(step) = &self.step else {
            return (zero - inflows, zero);
        };
        let stored = step.storage.at(point, plane, heads);
        let gained = stored.volume - Lanes::load(step.history, first);
        (gained * step.rate - inflows, stored.capacity * step.rate)
    }
}

/// The imbalances of steady flow at `heads`, and their derivatives.
pub(crate) fn steady_jacobian<'a>(
    network: &'a Network,
    conditions: &Conditions,
    heads: &[f64],
) -> (Vec<f64>, Matrix<'a>) {
    let mut imbalances = vec![0.0; heads.len()];
    let mut jacobian = Matrix::zeros(network.hierarchy.pattern());
    Equations::new(network, conditions).linearise(heads, &mut imbalances, &mut jacobian);
    (imbalances, jacobian)
}

/// Leaves only the diagonal in the rows and columns of the `held` nodes.
pub(crate) fn isolate(network: &Network, held: &[usize], jacobian: &mut Matrix) {
    for &node in held {
        for (_, link, end) in network.links_of(node / network.planes) {
            if let Some(lane) = node.checked_sub(link.nodes[end] as usize) {
                let edge = link.edge as usize * network.planes + lane;
                (jacobian.upper[edge], jacobian.lower[edge]) = (0.0, 0.0);
            }
        }
    }
}

/// One block's part of the imbalances and the Jacobian.
struct Rows<'a> {
    first_edge: usize,
    imbalances: &'a mut [f64],
    diagonal: &'a mut [f64],
    lower: &'a mut [f64],
    upper: &'a mut [f64],
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
fn linearise_block<const N: usize>(
    equations: &Equations,
    heads: &[f64],
    block: &Block,
    rows: Rows,
) -> f64 {
    let Rows {
        first_edge,
        imbalances,
        diagonal,
        lower,
        upper,
    } = rows;
    let (planes, zero) = (equations.network.planes, Lanes::splat(0.0));
    let mut filling = zero;
    if equations.step.is_some() {
        for (point, first) in
            (block.nodes.start / planes..).zip((0..imbalances.len()).step_by(planes))
        {
            for (plane, covered) in runs::<N>(planes) {
                let heads = Lanes::load(heads, point * planes + plane);
                let (imbalance, slope) = equations.own_terms::<N>(point, plane, heads);
                imbalance.store(imbalances, first + plane);
                slope.store(diagonal, first + plane);
                filling = filling + imbalance.map(f64::abs).past(covered);
            }
        }
    } else {
        for (imbalance, inflow) in imbalances
            .iter_mut()
            .zip(&equations.conditions.inflows[block.nodes.clone()])
        {
            *imbalance = -inflow;
        }
        diagonal.fill(0.0);
    }
    lower.fill(0.0);
    upper.fill(0.0);
    for index in block.edges.clone() {
        let link = &equations.network.links[index];
        let ([a, b], edge) = (
            block.local(link.nodes),
            (link.edge as usize - first_edge) * planes,
        );
        for run @ (lane, _) in runs::<N>(link.lanes as usize) {
            if equations.network.is_idle::<N>(index, lane) {
                continue;
            }
            let Transfer { flow, slopes } = equations.transfer::<N>(index, run, heads);
            (zero - slopes[0]).add_to(lower, edge + lane);
            (zero - slopes[1]).add_to(upper, edge + lane);
            flow.add_to(imbalances, a + lane);
            slopes[0].add_to(diagonal, a + lane);
            if b < imbalances.len() {
                (zero - flow).add_to(imbalances, b + lane);
                slopes[1].add_to(diagonal, b + lane);
            }
        }
    }
    filling.0.iter().sum()
}
