//! Makes links from spans.

use super::assembly::{Span, Spans};
use super::averaging::Averaging;
use super::ground::{Ground, Zone};
use super::link::{Draining, Link};
use super::numbering::Numbering;
use super::table::CurveTable;
use crate::groups::Groups;

pub(super) struct Linker<'a> {
    planes: usize,
    numbering: &'a Numbering,
    /// Of each zone.
    soils: Vec<Option<Draining<'a>>>,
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
        let (mut links, mut edges) = (Vec::<Link>::with_capacity(spans.list.len()), 0);
        let mut conductances = Vec::with_capacity(spans.list.len() * spans.planes);
        let mut is_linked = vec![false; spans.list.len()];
        for &point in &self.numbering.order {
            let (first, incident) = (links.len(), by_point.of(point as usize));
            for index in incident.iter().map(|&[_, span]| span as usize) {
                if std::mem::replace(&mut is_linked[index], true) {
                    continue;
                }
                let values = spans.conductances(index);
                let has_sign = |sign: &f64| values.iter().any(|value| value * sign > 0.0);
                for sign in [1.0, -1.0].into_iter().filter(has_sign) {
                    let mut link = self.link(&spans.list[index], sign < 0.0);
                    let twin = links[first..].iter().find(|twin| twin.nodes == link.nodes);
                    link.edge = twin.map_or(edges, |twin| twin.edge);
                    edges = edges.max(link.edge + 1);
                    links.push(link);
                    conductances.extend(values.iter().map(|value| sign * (value * sign).max(0.0)));
                }
            }
        }
        (links, conductances)
    }
}
