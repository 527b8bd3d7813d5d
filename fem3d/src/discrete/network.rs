//! Nodes and links, numbered for the linear solver.

use rayon::prelude::*;

use super::assembly::Spans;
use super::averaging::Averaging;
use super::ground::{Ground, widen};
use super::link::{Draining, Link};
use super::order::wavefront_order;
use super::table::Table;
use crate::blocks::Blocks;
use crate::groups::Groups;
use crate::lanes::Lanes;
use crate::linear::{Hierarchy, Pattern, Soils};
use crate::{Curve, ProblemError, Soil};

/// Everything about a problem that does not depend on its heads or boundaries.
///
/// Point `p` on plane `k` is node `p × planes + k`, so a link between two points joins two runs of
/// nodes. Nodes in prisms that the mesh leaves out are numbered too, and conduct nothing.
#[derive(Debug)]
pub(crate) struct Network {
    pub planes: usize,
    pub averaging: Averaging,
    /// Whether soils change along the extrusion, so that many links conduct on some planes only.
    has_idle_links: bool,
    /// The network's number for each independent node of the mesh.
    pub number_of: Vec<u32>,
    /// Of each node, above the datum.
    pub elevations: Vec<f64>,
    pub links: Vec<Link>,
    /// Of each link from each plane, when saturated, m²/s.
    conductances: Vec<f64>,
    pub link_blocks: Blocks,
    /// `[link, which end]` for each point.
    incidence: Groups<[u32; 2]>,
    /// Relative conductivity of each soil that can desaturate.
    pub tables: Vec<Option<Table>>,
    /// The sum of each node's positive conductances.
    pub saturated_diagonal: Vec<f64>,
    /// The heads between which each node's links go from nearly dry to saturated.
    pub wetting_range: Vec<[f64; 2]>,
    /// Each block's points that can desaturate, from the lowest up.
    pub bottom_up: Vec<Vec<u32>>,
    pub hierarchy: Hierarchy,
}

impl Network {
    pub fn new(ground: &Ground, averaging: Averaging) -> Result<Self, ProblemError> {
        let (planes, nodes) = (ground.planes(), 0..ground.mesh.independent_nodes() as u32);
        let mut node_at = vec![None; ground.points()];
        for node in nodes.clone() {
            node_at[ground.place(node)[0] as usize] = Some(node);
        }
        let spans = Spans::new(ground);
        let by_point = Groups::incidence(node_at.len(), spans.list.iter().map(|span| span.points));
        let order = wavefront_order(ground, &node_at, &by_point)?;
        let mut first_node = vec![0; node_at.len()];
        for (&point, first) in order.iter().zip((0..).step_by(planes)) {
            first_node[point as usize] = first;
        }
        let number = |[point, plane]: [u32; 2]| first_node[point as usize] + plane;

        let tables: Vec<_> = ground
            .soils
            .iter()
            .map(|soil| {
                let table = || Table::new(|suction| ground.curve_at(soil, suction).conductivity);
                (soil.curve != Curve::Saturated).then(table)
            })
            .collect();
        let ranked = order.iter().map(|&point| by_point.of(point as usize));
        let count = order.len() * planes;
        let elevations: Vec<_> = (order.iter().filter_map(|&point| node_at[point as usize]))
            .flat_map(|node| std::iter::repeat_n(ground.elevation(node), planes))
            .collect();
        let soils = draining_soils(ground, &tables, averaging);
        let (links, conductances) = link_up(&spans, &soils, &elevations, ranked, number);
        let link_blocks = Blocks::new(count, planes, &links, |link| link.nodes);

        let (hierarchy, (incidence, (saturated_diagonal, wetting_range))) = rayon::join(
            || hierarchy(ground, count, &links, &conductances),
            || {
                let points = links
                    .iter()
                    .map(|link| link.nodes.map(|node| node / planes as u32));
                let mut incidence = Groups::ends(order.len(), points);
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
            number_of: nodes.map(|node| number(ground.place(node))).collect(),
            elevations,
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

    pub fn node_count(&self) -> usize {
        self.elevations.len()
    }

    /// The network's number for a node of the mesh.
    pub fn number(&self, ground: &Ground, node: u32) -> usize {
        self.number_of[ground.independent(node) as usize] as usize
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

fn draining_soils<'a>(
    ground: &Ground,
    tables: &'a [Option<Table>],
    averaging: Averaging,
) -> Vec<Option<Draining<'a>>> {
    let conductivities = ground.soils.iter().map(|soil| soil.ks);
    let tightest = conductivities.fold(f64::MAX, f64::min);
    let draining = |(soil, table): (&Soil, &'a Option<Table>)| {
        Some(Draining {
            table: table.as_ref()?,
            averaging: averaging.of(&soil.curve),
            is_obtuse_at_level: ground.is_obtuse_at_level,
            tightness: tightest / soil.ks,
        })
    };
    ground.soils.iter().zip(tables).map(draining).collect()
}

/// Links in order of their first point, and their conductances. `by_number` gives each point's
/// `[neighbour, span]` pairs in the mesh's numbering.
fn link_up<'a>(
    spans: &Spans,
    soils: &[Option<Draining>],
    elevations: &[f64],
    by_number: impl Iterator<Item = &'a [[u32; 2]]>,
    number: impl Fn([u32; 2]) -> u32,
) -> (Vec<Link>, Vec<f64>) {
    let (mut links, mut edges) = (Vec::<Link>::with_capacity(spans.list.len()), 0);
    let mut conductances = Vec::with_capacity(spans.list.len() * spans.planes);
    let mut is_linked = vec![false; spans.list.len()];
    for incident in by_number {
        let first = links.len();
        for index in incident.iter().map(|&[_, span]| span as usize) {
            if std::mem::replace(&mut is_linked[index], true) {
                continue;
            }
            let (span, values) = (&spans.list[index], spans.conductances(index));
            let ([a, b], soil) = (
                span.points.map(|point| number([point, 0])),
                span.soil as usize,
            );
            let is_axial = u32::from(a == b);
            let (nodes, lanes) = (
                [a.min(b), a.max(b) + is_axial],
                values.len() as u32 - is_axial,
            );
            let has_sign = |sign: &f64| values.iter().any(|value| value * sign > 0.0);
            for sign in [1.0, -1.0].into_iter().filter(has_sign) {
                let twin = links[first..].iter().find(|link| link.nodes == nodes);
                let edge = twin.map_or(edges, |twin| twin.edge);
                edges = edges.max(edge + 1);
                let levels = nodes.map(|node| elevations[node as usize]);
                let mut link = Link::new(span, levels, sign < 0.0, soils[soil]);
                (link.nodes, link.lanes, link.edge) = (nodes, lanes, edge);
                links.push(link);
                conductances.extend(values.iter().map(|value| sign * (value * sign).max(0.0)));
            }
        }
    }
    (links, conductances)
}

fn hierarchy(ground: &Ground, count: usize, links: &[Link], conductances: &[f64]) -> Hierarchy {
    let mut edges = Vec::with_capacity(links.len());
    for link in links {
        if link.edge as usize == edges.len() {
            edges.push(link.nodes);
        }
    }
    let pattern = Pattern::new(count, ground.planes(), edges);
    if let Some(layers) = ground.layers() {
        let soils = if ground.changes_along_z() {
            Soils::Changing
        } else {
            Soils::Repeated
        };
        return Hierarchy::of_planes(pattern, &layers.z, soils);
    }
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
    tables: &[Option<Table>],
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
