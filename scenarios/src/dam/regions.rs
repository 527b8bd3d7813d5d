//! The parts of a dam's section that its file implies: layers that run on, and what fills the trench.

use std::cmp::Reverse;

use fem3d::Soil;
use meshing::contains;

use super::Dam;
use super::ground::LEAST_REACH;
use crate::model::Zone;

/// A side that rises less than this per metre is a layer's top or bottom, and not its end.
const GENTLEST_END: f64 = 0.2;

pub(super) struct Regions<'a> {
    dam: &'a Dam,
    /// The ends from which zones run on.
    pub open_ends: Vec<OpenEnd>,
    /// The cutoff trench's floor, and the soil that fills it.
    trench: Option<([[f64; 2]; 2], &'a Soil)>,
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
        let floor = dam.shape().trench_floor();
        regions.trench = floor.map(|floor| (floor, regions.backfill(floor)));
        regions
    }

    pub fn backfill_soil(&self) -> Option<&'a Soil> {
        self.trench.map(|(_, soil)| soil)
    }

    pub fn is_in_trench(&self, [x, y]: [f64; 2]) -> bool {
        let holds = |[from, to]: [[f64; 2]; 2]| from[0] < x && x < to[0] && from[1] < y && y < 0.0;
        self.trench.is_some_and(|(floor, _)| holds(floor))
    }

    /// The layers from the open ends to the `ends` of the ground, with those that start further out last.
    pub fn run_on(&self, ends: [f64; 2]) -> Vec<Zone> {
        let (dam, mut open_ends) = (self.dam, self.open_ends.clone());
        open_ends.sort_by(|a, b| (a.way * a.ends[0][0]).total_cmp(&(b.way * b.ends[0][0])));
        let layers = open_ends.into_iter().filter_map(|open| {
            let (zone, way, [low, high]) = (&dam.zones[open.zone], open.way, open.ends);
            let (name, end) = if way < 0.0 {
                ("upstream", ends[0])
            } else {
                ("downstream", ends[1])
            };
            let beyond = [
                low[0].midpoint(high[0]) + way * dam.tolerance(),
                low[1].midpoint(high[1]),
            ];
            let reaches = [low, high].map(|[x, _]| way * (end - x));
            if contains(&zone.outline, beyond) || reaches[0].max(reaches[1]) <= dam.tolerance() {
                return None;
            }
            // A sloping end may pass the end of the ground.
            let end = end + way * 2.0 * (dam.tolerance() - reaches[0].min(reaches[1])).max(0.0);
            Some(Zone {
                name: format!("{}, {name}", zone.name),
                outline: vec![low, high, [end, high[1]], [end, low[1]]],
                ..zone.clone()
            })
        });
        layers.collect()
    }

    fn zone_at(&self, point: [f64; 2]) -> Option<usize> {
        let mut zones = self.dam.zones.iter();
        let drawn = zones.position(|zone| contains(&zone.outline, point));
        drawn.or_else(|| {
            let passed = (self.open_ends.iter()).filter_map(|e| Some((e.distance(point)?, e.zone)));
            Some(passed.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
        })
    }

    /// The trench's own soil, or else the one that stands on most of its width.
    fn backfill(&self, [[left, _], [right, _]]: [[f64; 2]; 2]) -> &'a Soil {
        const SAMPLES: usize = 101;
        let dam = self.dam;
        if let Some(soil) = dam
            .foundation
            .as_ref()
            .and_then(|own| own.cutoff_soil.as_ref())
        {
            return soil;
        }
        // The fill's, and then each zone's.
        let mut counts = vec![0; 1 + dam.zones.len()];
        for sample in 0..SAMPLES {
            let x = left + (right - left) * (sample as f64 + 0.5) / SAMPLES as f64;
            counts[self
                .zone_at([x, 1e-3 * dam.height])
                .map_or(0, |zone| zone + 1)] += 1;
        }
        match (0..counts.len()).min_by_key(|&index| Reverse(counts[index])) {
            None | Some(0) => &dam.soil,
            Some(index) => &dam.zones[index - 1].soil,
        }
    }
}
