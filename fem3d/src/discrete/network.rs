//! Nodes and links, numbered for the linear solver.

use std::sync::Arc;

use rayon::prelude::*;

use super::assembly::Spans;
use super::averaging::Averaging;
use super::ground::{Ground, widen};
use super::link::{Curves, Link};
use super::linking::Linker;
use super::numbering::Numbering;
use super::table::CurveTable;
use crate::blocks::{Blocks, block_length};
use crate::groups::Groups;
use crate::lanes::Lanes;
use crate::linear::{Hierarchy, Pattern, Soils};
use crate::{Curve, ProblemError};

/// Everything about a problem that does not depend on its heads or boundaries.
#[derive(Debug)]
pub(crate) struct Network {
    pub planes: usize,
    pub averaging: Averaging,
    /// Whether soils change along the extrusion, so that many links conduct on some planes only.
    has_idle_links: bool,
    pub numbering: Arc<Numbering>,
    pub links: Vec<Link>,
    /// Of each link from each plane, when saturated, m²/s.
    conductances: Vec<f64>,
    pub link_blocks: Blocks,
    /// `[link, which end]` for each point.
    incidence: Groups<[u32; 2]>,
    /// Relative conductivity of each zone that can desaturate.
    pub tables: Vec<Option<CurveTable>>,
    /// The curves that they are of.
    curves: Vec<Curve>,
    /// The sum of each node's positive conductances.
    pub saturated_diagonal: Vec<f64>,
    /// The heads between which each node's links go from nearly dry to saturated.
    pub wetting_range: Vec<[f64; 2]>,
    /// Each block's points that can desaturate, from the lowest up.
    pub bottom_up: Vec<Vec<u32>>,
    pub hierarchy: Hierarchy,
}

impl Network {
    /// An `earlier` network, of the same mesh, lends all that does not depend on the conductivities:
    /// its numbering, its tables and the order of its elimination.
    pub fn new(
        ground: &Ground,
        averaging: Averaging,
        earlier: Option<&Self>,
    ) -> Result<Self, ProblemError> {
        let (planes, spans) = (ground.planes(), Spans::new(ground));
        let earlier = earlier.filter(|earlier| earlier.planes == planes);
        let ends = spans.list.iter().map(|span| span.points);
        let by_point = Groups::incidence(ground.points(), ends);
        let numbering = match earlier {
            Some(earlier) => Arc::clone(&earlier.numbering),
            None => Arc::new(Numbering::new(ground, &by_point)?),
        };
        let (elevations, tables) = (&numbering.elevations, tables(ground, earlier));
        let count = elevations.len();
        let linker = Linker::new(ground, &numbering, &tables, averaging);
        let (links, conductances) = linker.link_up(&spans, &by_point);
        // What follows can then use their memory, which is much cheaper than fresh.
        drop((spans, by_point));
        let link_blocks = Blocks::new(count, block_length(count), planes, &links, |link| {
            link.nodes
        });

        let (hierarchy, (incidence, (saturated_diagonal, wetting_range))) = rayon::join(
            || hierarchy(ground, count, &links, &conductances, earlier),
            || {
                let points = links
                    .iter()
                    .map(|link| link.nodes.map(|node| node / planes as u32));
                let mut incidence = Groups::ends(count / planes, points);
                if planes > 1 {
                    // Links that are alike then come together, and can share their look-ups.
                    incidence.sort_each_by_key(|&[link, _]| links[link as usize].band[0].to_bits());
                }
                (
                    incidence,
                    totals(ground, count, &links, &conductances, &tables),
                )
            },
        );
        let bottom_up = link_blocks.list.par_iter().map(|block| {
            let firsts = block.nodes.clone().step_by(planes);
            let can_dry = firsts.filter(|&node| wetting_range[node][1].is_finite());
            // Elevations above the datum are positive, so their bits are in order.
            let key = |node: usize| {
                u64::from((elevations[node] as f32).to_bits()) << 32 | (node / planes) as u64
            };
            let mut keys: Vec<u64> = can_dry.map(key).collect();
            keys.sort_unstable();
            keys.into_iter().map(|key| key as u32).collect()
        });
        Ok(Self {
            bottom_up: bottom_up.collect(),
            planes,
            averaging,
            has_idle_links: ground.changes_along_z(),
            numbering,
            curves: ground
                .zones
                .iter()
                .map(|zone| zone.soil.curve.clone())
                .collect(),
            incidence,
            links,
            conductances,
            link_blocks,
            tables,
            saturated_diagonal,
            wetting_range,
            hierarchy,
        })
    }

    /// The soils' real curves, with no floor under them.
    pub fn real_curves(&self) -> Curves<'_> {
        Curves {
            tables: &self.tables,
            least: 0.0,
        }
    }

    pub fn node_count(&self) -> usize {
        self.numbering.elevations.len()
    }

    /// The network's number for a node of the mesh.
    pub fn number(&self, ground: &Ground, node: u32) -> usize {
        self.numbering.number_of[ground.independent(node) as usize] as usize
    }

    /// The links that meet a point, each with its index and the end that does.
    #[inline(always)]
    pub fn links_of(&self, point: usize) -> impl Iterator<Item = (usize, &Link, usize)> {
        let pairs = self.incidence.of(point).iter();
        pairs.map(|&[index, end]| {
            (
                index as usize,
                &self.links[index as usize],
                end as usize & 1,
            )
        })
    }

    /// A link's conductances on `N` lanes from `first`, which may have wrapped to -1.
    #[inline(always)]
    pub fn conductances<const N: usize>(&self, index: usize, first: usize) -> Lanes<f64, N> {
        let values = Lanes::window(
            &self.conductances,
            first.wrapping_add(index * self.planes),
            0.0,
        );
        values.past(usize::from(first == usize::MAX))
    }

    /// Whether a link conducts nothing on those lanes, where that is worth asking.
    #[inline(always)]
    pub fn is_idle<const N: usize>(&self, index: usize, first: usize) -> bool {
        self.has_idle_links && (self.conductances::<N>(index, first)).all(|value| value == 0.0)
    }

    #[inline(always)]
    pub fn link(&self, index: usize) -> (&Link, &[f64]) {
        let link = &self.links[index];
        (
            link,
            &self.conductances[index * self.planes..][..link.lanes as usize],
        )
    }
}

/// Zones with one curve share a table.
fn tables(ground: &Ground, earlier: Option<&Network>) -> Vec<Option<CurveTable>> {
    let curves = ground.zones.iter().map(|zone| &zone.soil.curve);
    let mut tables: Vec<Option<CurveTable>> = Vec::new();
    for curve in curves.clone() {
        let lent = (earlier.iter()).flat_map(|earlier| earlier.curves.iter().zip(&earlier.tables));
        let mut known = curves.clone().zip(&tables).chain(lent);
        let table = match known.find(|(other, _)| *other == curve) {
            Some((_, table)) => table.clone(),
            None => (*curve != Curve::Saturated)
                .then(|| CurveTable::new(|suction| ground.curve_at(curve, suction).conductivity)),
        };
        tables.push(table);
    }
    tables
}

fn hierarchy(
    ground: &Ground,
    count: usize,
    links: &[Link],
    conductances: &[f64],
    earlier: Option<&Network>,
) -> Hierarchy {
    let mut edges = Vec::with_capacity(links.len());
    for link in links {
        if link.edge as usize == edges.len() {
            edges.push(link.nodes);
        }
    }
    let pattern = Pattern::new(count, ground.planes(), edges);
    if let Some(layers) = ground.layers() {
        let soils = if ground.changes_along_z() || ground.element_ks.is_some() {
            Soils::Changing
        } else {
            Soils::Repeated
        };
        let earlier = earlier.map(|earlier| &earlier.hierarchy);
        return Hierarchy::of_planes(pattern, &layers.z, soils, earlier);
    }
    // Aggregates follow the conductances, so they are always found afresh.
    let mut weights = vec![0.0; pattern.edges.len()];
    for (link, conductance) in links.iter().zip(conductances) {
        weights[link.edge as usize] += conductance;
    }
    Hierarchy::of_aggregates(pattern, weights)
}

/// Each node's saturated diagonal and wetting range.
fn totals(
    ground: &Ground,
    count: usize,
    links: &[Link],
    conductances: &[f64],
    tables: &[Option<CurveTable>],
) -> (Vec<f64>, Vec<[f64; 2]>) {
    let planes = ground.planes();
    let mut diagonal = vec![0.0; count];
    let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; count / planes];
    for (link, conductances) in links.iter().zip(conductances.chunks(planes)) {
        for node in link.nodes.map(|node| node as usize) {
            for (sum, conductance) in diagonal[node..].iter_mut().zip(conductances) {
                *sum += conductance.max(0.0);
            }
            ranges[node / planes] = widen(ranges[node / planes], link.wetting_range(tables));
        }
    }
    let on_every_plane = |range| std::iter::repeat_n(range, planes);
    let mut ranges: Vec<_> = ranges.into_iter().flat_map(on_every_plane).collect();
    if ground.changes_along_z() {
        // A point's planes are relaxed together, so they share the wet end. But a soil that never
        // dries must not hide, from other planes, one that does.
        ranges.iter_mut().for_each(|[dry, wet]| *dry = *wet);
        for (link, conductances) in links.iter().zip(conductances.chunks(planes)) {
            let [own, _] = link.wetting_range(tables);
            for node in link.nodes.map(|node| node as usize) {
                for ([dry, _], &conductance) in ranges[node..].iter_mut().zip(conductances) {
                    *dry = if conductance == 0.0 {
                        *dry
                    } else {
                        dry.min(own)
                    };
                }
            }
        }
    }
    (diagonal, ranges)
}
