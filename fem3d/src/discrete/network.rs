//! Nodes and links, numbered for the linear solver.

use rayon::prelude::*;

use super::assembly::{Ground, Span, element_conductances, widen};
use super::link::Link;
use super::table::Table;
use crate::blocks::Blocks;
use crate::groups::Groups;
use crate::linear::Coarsening;
use crate::{Curve, ProblemError};

/// Everything about a problem that does not depend on its heads or boundaries.
#[derive(Debug)]
pub(crate) struct Network {
    /// The network's number for each independent node of the mesh.
    pub number_of: Vec<u32>,
    /// Above the datum.
    pub elevations: Vec<f64>,
    pub links: Vec<Link>,
    pub link_blocks: Blocks,
    /// `[neighbour, link]` for each node.
    pub incidence: Groups<[u32; 2]>,
    /// Relative conductivity of each soil that can desaturate.
    pub tables: Vec<Option<Table>>,
    /// The sum of each node's positive conductances.
    pub saturated_diagonal: Vec<f64>,
    /// The heads between which each node's links go from nearly dry to saturated.
    pub wetting_range: Vec<[f64; 2]>,
    /// Each block's nodes that can desaturate, from the lowest up.
    pub bottom_up: Vec<Vec<u32>>,
    pub coarsening: Coarsening,
}

impl Network {
    pub fn new(ground: &Ground) -> Result<Self, ProblemError> {
        let count = ground.mesh.independent_nodes();
        let spans = element_conductances(ground);
        let mesh_incidence = Groups::incidence(count, spans.iter().map(|span| span.nodes));
        let order = wavefront_order(ground, &mesh_incidence)?;
        let mut number_of = vec![0; count];
        for (number, &node) in (0..).zip(&order) {
            number_of[node as usize] = number;
        }

        let tables: Vec<_> = ground
            .soils
            .iter()
            .map(|soil| {
                let table = || Table::new(|suction| soil.curve.relative_conductivity(suction));
                (soil.curve != Curve::Saturated).then(table)
            })
            .collect();
        let ranked = order.iter().map(|&node| mesh_incidence.of(node as usize));
        let links = link_up(ground, &tables, &spans, ranked, &number_of);
        let elevations: Vec<_> = order.iter().map(|&node| ground.elevation(node)).collect();
        let link_blocks = Blocks::new(count, &links, |link| link.nodes);

        let (coarsening, (incidence, (saturated_diagonal, wetting_range))) = rayon::join(
            || coarsen(count, &links),
            || {
                (
                    Groups::incidence(count, links.iter().map(|link| link.nodes)),
                    totals(count, &links),
                )
            },
        );
        let bottom_up = link_blocks.list.par_iter().map(|block| {
            let can_dry = block
                .nodes
                .clone()
                .filter(|&node| wetting_range[node][1].is_finite());
            // Elevations above the datum are positive, so their bits are in order.
            let key =
                |node: usize| u64::from((elevations[node] as f32).to_bits()) << 32 | node as u64;
            let mut keys: Vec<u64> = can_dry.map(key).collect();
            keys.sort_unstable();
            keys.into_iter().map(|key| key as u32).collect()
        });
        Ok(Self {
            bottom_up: bottom_up.collect(),
            number_of,
            elevations,
            incidence,
            links,
            link_blocks,
            tables,
            saturated_diagonal,
            wetting_range,
            coarsening,
        })
    }

    pub fn node_count(&self) -> usize {
        self.elevations.len()
    }

    /// The network's number for a node of the mesh.
    pub fn number(&self, ground: &Ground, node: u32) -> usize {
        self.number_of[ground.independent(node) as usize] as usize
    }
}

/// Links in order of their first node. `by_number` gives each node's `[neighbour, span]` pairs in
/// the mesh's numbering.
fn link_up<'a>(
    ground: &Ground,
    tables: &[Option<Table>],
    spans: &[Span],
    by_number: impl Iterator<Item = &'a [[u32; 2]]>,
    number_of: &[u32],
) -> Vec<Link> {
    let tightest = ground
        .soils
        .iter()
        .map(|soil| soil.ks)
        .fold(f64::MAX, f64::min);
    let (mut links, mut edges) = (Vec::<Link>::with_capacity(spans.len()), 0);
    for (a, incident) in (0..).zip(by_number) {
        let first = links.len();
        for &[neighbour, span] in incident {
            let b = number_of[neighbour as usize];
            if b < a {
                continue;
            }
            let (span, twin) = (
                &spans[span as usize],
                links[first..].iter().find(|link| link.nodes[1] == b),
            );
            let edge = twin.map_or(edges, |twin| twin.edge);
            edges = edges.max(edge + 1);
            let soil = span.soil as usize;
            let mut link = Link::new(
                span,
                tables[soil].as_ref(),
                tightest / ground.soils[soil].ks,
            );
            (link.nodes, link.edge) = ([a, b], edge);
            links.push(link);
        }
    }
    links
}

fn coarsen(count: usize, links: &[Link]) -> Coarsening {
    let (mut edges, mut weights) = (
        Vec::with_capacity(links.len()),
        Vec::with_capacity(links.len()),
    );
    for link in links {
        if link.edge as usize == edges.len() {
            edges.push(link.nodes);
            weights.push(0.0);
        }
        weights[link.edge as usize] += link.conductance;
    }
    Coarsening::new(count, edges, weights)
}

/// Each node's saturated diagonal and wetting range.
fn totals(count: usize, links: &[Link]) -> (Vec<f64>, Vec<[f64; 2]>) {
    let mut diagonal = vec![0.0; count];
    let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; count];
    for link in links {
        for node in link.nodes.map(|node| node as usize) {
            diagonal[node] += link.conductance.max(0.0);
            ranges[node] = widen(ranges[node], [link.band_bottom, link.band_top]);
        }
    }
    (diagonal, ranges)
}

/// Nodes in breadth-first order from one end of the mesh. Neighbours are then close in memory, and
/// successive rows of a triangular solve do not wait for each other.
fn wavefront_order(
    ground: &Ground,
    incidence: &Groups<[u32; 2]>,
) -> Result<Vec<u32>, ProblemError> {
    let count = ground.mesh.independent_nodes();
    let search = |start: u32| {
        let mut is_reached = vec![false; count];
        is_reached[start as usize] = true;
        let mut order = Vec::with_capacity(count);
        order.push(start);
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            next += 1;
            for &[neighbour, _] in incidence.of(node as usize) {
                if !std::mem::replace(&mut is_reached[neighbour as usize], true) {
                    order.push(neighbour);
                }
            }
        }
        (order, is_reached)
    };
    let (order, is_reached) = search(0);
    if let Some(node) = is_reached.iter().position(|reached| !reached) {
        let nodes = ground.mesh.nodes();
        let distance = |&other: &u32| -> f64 {
            let squares = (0..3).map(|k| (nodes[other as usize][k] - nodes[node][k]).powi(2));
            squares.sum()
        };
        let nearest = order
            .iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let near = nodes[nearest.map_or(0, |&node| node as usize)];
        return Err(ProblemError::Disconnected { near });
    }
    Ok(search(order[count - 1]).0)
}
