//! A dam's drains, when they are blocked.

use meshing::contains;

use super::regions::Regions;
use super::{Dam, Drain};
use crate::model::Zone;
use crate::model::clogging::beside;

/// A zone that conducts more than this many times as well as the fill may be meant as a drain.
const FAR_MORE_PERVIOUS: f64 = 10.0;

/// Outlines that come this close, in heights of the dam, are joined.
const JOINED: f64 = 0.01;

impl Dam {
    /// The outline of the rockfill toe, if there is one. It drains freely, and so is not meshed.
    pub fn rockfill(&self) -> Option<[[f64; 2]; 4]> {
        let (toe, width) = (self.toe(), self.drain.rockfill_width);
        let top = (width / self.downstream_slope).min(self.height);
        let shoulder = toe - top * self.downstream_slope;
        (width > 0.0).then_some([
            [toe - width, 0.0],
            [toe, 0.0],
            [shoulder, top],
            [toe - width, top],
        ])
    }

    /// The dam with fill in place of its rockfill, over a blanket that keeps the probes where they were.
    pub(crate) fn with_rockfill_filled(self) -> Self {
        let drain = Drain {
            blanket_length: self.drain.blanket_length.max(self.drain.rockfill_width),
            rockfill_width: 0.0,
        };
        Self { drain, ..self }
    }

    /// The zones that do not say whether they are drains, and may well be: they are far more
    /// pervious than the fill, and join a drain or another such zone. A layer of the foundation
    /// that runs on beyond the dam is none.
    pub(crate) fn doubtful_drains(&self) -> Vec<&Zone> {
        let regions = Regions::new(self);
        let is_layer = |index: usize| {
            regions.open_ends.iter().any(|end| end.zone == index)
                && self.zones[index].outline.iter().all(|&[_, y]| y <= 0.0)
        };
        let could_be = |&(index, zone): &(usize, &Zone)| {
            let is_pervious = zone.soil.ks > (FAR_MORE_PERVIOUS + 1e-9) * self.soil.ks;
            zone.drain.is_none() && is_pervious && !is_layer(index)
        };
        let candidates = self.zones.iter().enumerate().filter(could_be);
        let (mut doubtful, mut apart): (Vec<_>, Vec<_>) = candidates
            .map(|(_, zone)| zone)
            .partition(|zone| self.joins_outlet(zone));
        let marked = self.zones.iter().filter(|zone| zone.is_drain());
        let mut to_follow: Vec<&Zone> = marked.chain(doubtful.clone()).collect();
        while let Some(drain) = to_follow.pop() {
            for zone in apart.extract_if(.., |zone| self.are_joined(zone, drain)) {
                doubtful.push(zone);
                to_follow.push(zone);
            }
        }
        doubtful
    }

    /// Whether a zone reaches the blanket or the rockfill, as they were built.
    fn joins_outlet(&self, zone: &Zone) -> bool {
        let (tip, toe, gap) = (self.shape().outlet(), self.toe(), JOINED * self.height);
        let rockfill = self.drain.rockfill_width;
        let is_at_outlet = |[x, y]: [f64; 2]| {
            let is_by_rockfill = rockfill > 0.0 && x >= toe - rockfill - gap;
            let top = if is_by_rockfill {
                ((toe - x) / self.downstream_slope).max(0.0)
            } else {
                0.0
            };
            (tip - gap..=toe + gap).contains(&x) && (-gap..=top + gap).contains(&y)
        };
        let pieces = self.beside(zone, 0.0);
        let mut outline = pieces.chain(zone.outline.iter().copied());
        tip < toe && (outline.any(is_at_outlet) || contains(&zone.outline, [tip, 0.0]))
    }

    fn are_joined(&self, a: &Zone, b: &Zone) -> bool {
        let reaches = |from: &Zone, to: &Zone| {
            let gaps = [self.tolerance(), JOINED * self.height].into_iter();
            (gaps.flat_map(|gap| self.beside(from, gap))).any(|point| contains(&to.outline, point))
        };
        reaches(a, b) || reaches(b, a)
    }

    /// Points `gap` outside a zone, all round it.
    fn beside(&self, zone: &Zone, gap: f64) -> impl Iterator<Item = [f64; 2]> {
        beside(zone, gap, JOINED * self.height).map(|piece| piece.point)
    }
}
