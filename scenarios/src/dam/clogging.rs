//! What becomes of a dam's zones when its drains are blocked.

use super::regions::Regions;
use super::{Dam, Zone};
use crate::section::contains;

/// A zone that conducts more than this many times as well as the fill may be meant as a drain.
const FAR_MORE_PERVIOUS: f64 = 10.0;

/// Outlines that come this close, in heights of the dam, are joined.
const JOINED: f64 = 0.01;

/// The most pieces that one side of a zone is examined in.
const MOST_PIECES: f64 = 400.0;

impl Dam {
    /// Whether there is a blanket, a rockfill toe or a zone that is marked as a drain.
    pub fn has_drain(&self) -> bool {
        self.drain_tip() < self.toe() || self.zones.iter().any(Zone::is_drain)
    }

    /// The dam with every drain clogged. A zone that is one takes the soil along most of its outline.
    pub fn with_drains_blocked(&self) -> Self {
        let mut blocked = self.clone();
        blocked.drain.blocked = true;
        let mut is_working: Vec<bool> = self.zones.iter().map(Zone::is_drain).collect();
        // A drain that is wrapped in others clogs after them.
        loop {
            let regions = Regions::new(&blocked);
            let clogged: Vec<_> = (0..self.zones.len())
                .filter(|&zone| is_working[zone])
                .filter_map(|zone| Some((zone, blocked.clogging(&regions, zone, &is_working)?)))
                .map(|(zone, region)| (zone, regions.soil(region).clone()))
                .collect();
            if clogged.is_empty() {
                return blocked;
            }
            for (zone, soil) in clogged {
                blocked.zones[zone].soil = soil;
                is_working[zone] = false;
            }
        }
    }

    /// The region along most of a zone's outline, of those that can clog it: they are tighter, and
    /// are not drains, nor ground beneath it that is more pervious than the fill.
    fn clogging(&self, regions: &Regions, zone: usize, is_working: &[bool]) -> Option<usize> {
        let (zone, extent) = (&self.zones[zone], self.extent());
        let mut lengths = vec![0.0; self.soils().count()];
        let is_in_fill = zone.outline.iter().any(|&[_, y]| y > 0.0);
        for (point, length) in self.beside(zone, self.tolerance()) {
            if !self.holds(extent, point) {
                continue;
            }
            let region = regions.at(point);
            let ks = regions.soil(region).ks;
            let is_drain = regions.zone(region).is_some_and(|other| is_working[other]);
            let is_pervious_ground = is_in_fill && point[1] < 0.0 && ks > self.soil.ks;
            if ks < zone.soil.ks && !is_drain && !is_pervious_ground {
                lengths[region] += length;
            }
        }
        (0..lengths.len())
            .filter(|&region| lengths[region] > 0.0)
            .max_by(|&a, &b| lengths[a].total_cmp(&lengths[b]))
    }

    /// The zones that do not say whether they are drains, and may well be: they are far more
    /// pervious than the fill, and join a drain or another such zone. A layer of the foundation
    /// that runs on beyond the dam is none.
    pub fn doubtful_drains(&self) -> Vec<&Zone> {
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
        let (tip, toe, gap) = (self.drain_tip(), self.toe(), JOINED * self.height);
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
        let pieces = self.beside(zone, 0.0).map(|(point, _)| point);
        let mut outline = pieces.chain(zone.outline.iter().copied());
        tip < toe && (outline.any(is_at_outlet) || contains(&zone.outline, [tip, 0.0]))
    }

    fn are_joined(&self, a: &Zone, b: &Zone) -> bool {
        let reaches = |from: &Zone, to: &Zone| {
            let gaps = [self.tolerance(), JOINED * self.height].into_iter();
            (gaps.flat_map(|gap| self.beside(from, gap)))
                .any(|(point, _)| contains(&to.outline, point))
        };
        reaches(a, b) || reaches(b, a)
    }

    /// For each short piece of a zone's outline, the point `gap` outside its middle, and its length.
    fn beside(&self, zone: &Zone, gap: f64) -> impl Iterator<Item = ([f64; 2], f64)> {
        let area: f64 = zone.sides().map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum();
        let spacing = JOINED * self.height;
        zone.sides().flat_map(move |[from, to]| {
            let [run, rise] = [to[0] - from[0], to[1] - from[1]];
            let length = run.hypot(rise);
            let (pieces, out) = ((length / spacing).ceil().min(MOST_PIECES), gap / length);
            let start = [rise, -run].map(|normal| normal * out * area.signum());
            (0..pieces as usize).map(move |piece| {
                let share = (piece as f64 + 0.5) / pieces;
                let point = [0, 1].map(|i| from[i] + start[i] + share * [run, rise][i]);
                (point, length / pieces)
            })
        })
    }
}
