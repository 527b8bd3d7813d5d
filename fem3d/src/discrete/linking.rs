//! Makes links from spans.

use rayon::prelude::*;

use super::assembly::{Span, Spans};
use super::averaging::Averaging;
use super::ground::{Ground, Zone};
use super::link::{Draining, Link};
use super::numbering::Numbering;
use super::table::CurveTable;
use crate::blocks::FEWEST_SHARED;
use crate::groups::Groups;

pub(super) struct Linker<'a> {
    planes: usize,
    numbering: &'a Numbering,
    /// Of each zone.
    soils: Vec<Option<Draining<'a>>>,
}

/// A link to be made. Its span lies anywhere in memory, so finding the order first, without
/// reading it, lets many be fetched at once.
struct Plan {
    span: u32,
    edge: u32,
    is_obtuse: bool,
}

impl<'a> Linker<'a> {
    pub fn new(
        ground: &Ground,
        numbering: &'a Numbering,
        tables: &'a [Option<CurveTable>],
        averaging: Averaging,
    ) -> Self {
        let least_ks = ground.least_ks();
        let draining = |(Zone { soil, .. }, table): (&Zone, &'a Option<CurveTable>)| {
            Some(Draining {
                table: table.as_ref()?,
                averaging: averaging.of(&soil.curve),
                is_obtuse_at_level: ground.is_obtuse_at_level,
                tightness: least_ks / soil.ks,
            })
        };
        Self {
            planes: ground.planes(),
            numbering,
            soils: ground.zones.iter().zip(tables).map(draining).collect(),
        }
    }

    /// The link that carries a span's negative conductances if `is_obtuse`, or else its positive ones.
    #[inline]
    pub fn link(&self, span: &Span, is_obtuse: bool) -> Link {
        let ends @ (nodes, _) = self.numbering.ends(span, self.planes);
        let levels = nodes.map(|node| self.numbering.elevations[node as usize]);
        Link::new(
            span,
            ends,
            levels,
            is_obtuse,
            self.soils[span.zone as usize],
        )
    }

    /// Links in order of their first point, and their conductances. `by_point` gives each point's
    /// `[neighbour, span]` pairs in the mesh's numbering.
    pub fn link_up(&self, spans: &Spans, by_point: &Groups<[u32; 2]>) -> (Vec<Link>, Vec<f64>) {
        let plans = self.plan(spans, by_point);
        let link = |plan: &Plan| {
            let mut link = self.link(&spans.list[plan.span as usize], plan.is_obtuse);
            link.edge = plan.edge;
            link
        };
        let links = plans
            .par_iter()
            .with_min_len(FEWEST_SHARED)
            .map(link)
            .collect();
        let mut conductances = Vec::with_capacity(plans.len() * spans.planes);
        for plan in &plans {
            let sign = if plan.is_obtuse { -1.0 } else { 1.0 };
            let values = spans.conductances(plan.span as usize).iter();
            conductances.extend(values.map(|value| sign * (value * sign).max(0.0)));
        }
        (links, conductances)
    }

    fn plan(&self, spans: &Spans, by_point: &Groups<[u32; 2]>) -> Vec<Plan> {
        let (mut plans, mut edges) = (Vec::with_capacity(spans.list.len()), 0);
        let mut is_linked = vec![false; spans.list.len()];
        // For each point, the last to have been linked to it, and their edge.
        let mut last_link = vec![None; by_point.len()];
        for &point in &self.numbering.order {
            for &[neighbour, span] in by_point.of(point as usize) {
                if std::mem::replace(&mut is_linked[span as usize], true) {
                    continue;
                }
                let values = spans.conductances(span as usize);
                let has_sign = |sign: &f64| values.iter().any(|value| value * sign > 0.0);
                for sign in [1.0, -1.0].into_iter().filter(has_sign) {
                    let last = &mut last_link[neighbour as usize];
                    let twin = last.filter(|&(from, _)| from == point);
                    let edge = twin.map_or(edges, |(_, edge)| edge);
                    (*last, edges) = (Some((point, edge)), edges.max(edge + 1));
                    let is_obtuse = sign < 0.0;
                    plans.push(Plan {
                        span,
                        edge,
                        is_obtuse,
                    });
                }
            }
        }
        plans
    }
}
