//! Which soil lies where in a dam's section.

use std::cmp::Reverse;

use fem3d::Soil;

use super::Dam;
use super::ground::LEAST_REACH;
use crate::section::contains;

/// A side that rises less than this per metre is a layer's top or bottom, and not its end.
const GENTLEST_END: f64 = 0.2;

/// Finds the region at any point, as a position in [`Dam::soils`].
pub(super) struct Regions<'a> {
    dam: &'a Dam,
    /// The ends from which zones run on.
    pub open_ends: Vec<OpenEnd>,
    /// The cutoff trench's floor, and the region that fills it.
    trench: Option<([[f64; 2]; 2], usize)>,
}

/// A side of a zone so far out in the foundation that it marks only where the drawing stops.
#[derive(Clone, Copy)]
pub(super) struct OpenEnd {
    pub zone: usize,
    /// The lower first.
    pub ends: [[f64; 2]; 2],
    /// -1 upstream of the dam, and 1 downstream.
    pub way: f64,
}

impl OpenEnd {
    fn new(dam: &Dam, zone: usize, mut side: [[f64; 2]; 2]) -> Option<Self> {
        side.sort_by(|a, b| a[1].total_cmp(&b[1]));
        let [low, high] = side;
        let levels = [low[1].max(dam.bedrock()), high[1].min(0.0)];
        if levels[0] >= levels[1] || high[1] - low[1] < GENTLEST_END * (high[0] - low[0]).abs() {
            return None;
        }
        let ends = levels.map(|y| [x_at(side, y), y]);
        // The toe's X is a product of slopes, which people round.
        let reach = (LEAST_REACH - 0.01) * dam.height;
        let reaches = |&(toe, way): &(f64, f64)| ends.iter().any(|[x, _]| way * (x - toe) >= reach);
        let (_, way) = dam.toes().into_iter().find(reaches)?;
        Some(Self { zone, ends, way })
    }

    /// How far out beyond it a point at one of its levels lies.
    fn distance(&self, [x, y]: [f64; 2]) -> Option<f64> {
        let is_level = (self.ends[0][1]..self.ends[1][1]).contains(&y);
        Some(self.way * (x - x_at(self.ends, y))).filter(|&distance| is_level && distance >= 0.0)
    }
}

/// Where a side that is not level passes `y`.
fn x_at([from, to]: [[f64; 2]; 2], y: f64) -> f64 {
    from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1])
}

impl<'a> Regions<'a> {
    pub fn new(dam: &'a Dam) -> Self {
        let open_ends = dam.zones.iter().enumerate().flat_map(|(index, zone)| {
            (zone.sides()).filter_map(move |side| OpenEnd::new(dam, index, side))
        });
        let mut regions = Self {
            dam,
            open_ends: open_ends.collect(),
            trench: None,
        };
        regions.trench = dam.trench().map(|floor| (floor, regions.backfill(floor)));
        regions
    }

    /// The region at a point of the soil.
    pub fn at(&self, point: [f64; 2]) -> usize {
        if let Some(region) = self.trench_at(point) {
            return region;
        }
        match self.zone_at(point) {
            Some(zone) => 1 + usize::from(self.dam.foundation.is_some()) + zone,
            None => usize::from(point[1] < 0.0 && self.dam.foundation.is_some()),
        }
    }

    /// The soil of a region.
    pub fn soil(&self, region: usize) -> &'a Soil {
        let (_, soil) = self.dam.soils().nth(region).expect("it is a region");
        soil
    }

    /// The position in [`Dam::zones`] of the zone that a region is.
    pub fn zone(&self, region: usize) -> Option<usize> {
        let zone = region.checked_sub(1 + usize::from(self.dam.foundation.is_some()))?;
        (zone < self.dam.zones.len()).then_some(zone)
    }

    /// The trench's region, if the point is in it.
    pub fn trench_at(&self, [x, y]: [f64; 2]) -> Option<usize> {
        let ([from, to], region) = self.trench?;
        (from[0] < x && x < to[0] && from[1] < y && y < 0.0).then_some(region)
    }

    fn zone_at(&self, point: [f64; 2]) -> Option<usize> {
        let mut zones = self.dam.zones.iter();
        let drawn = zones.position(|zone| contains(&zone.outline, point));
        drawn.or_else(|| {
            let passed = (self.open_ends.iter()).filter_map(|e| Some((e.distance(point)?, e.zone)));
            Some(passed.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
        })
    }

    /// The trench's own region, or else the one that stands on most of its width.
    fn backfill(&self, [[left, _], [right, _]]: [[f64; 2]; 2]) -> usize {
        const SAMPLES: usize = 101;
        let mut counts = vec![0; self.dam.soils().count()];
        if self.dam.cutoff_soil().is_some() {
            return counts.len() - 1;
        }
        for sample in 0..SAMPLES {
            let x = left + (right - left) * (sample as f64 + 0.5) / SAMPLES as f64;
            counts[self.at([x, 1e-3 * self.dam.height])] += 1;
        }
        let most = (0..counts.len()).min_by_key(|&region| Reverse(counts[region]));
        most.expect("a dam has a region")
    }
}

impl Dam {
    /// The name in [`Dam::soils`] of the region that fills the cutoff trench, if there is one.
    pub fn cutoff_region(&self) -> Option<String> {
        let (_, region) = Regions::new(self).trench?;
        Some(self.soils().nth(region)?.0)
    }
}
