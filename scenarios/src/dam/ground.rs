//! How far the ground must reach beyond the toes.
//!
//! Out there the dam's effect on the heads fades by a factor of e over each *leakage length*. That
//! is about the foundation's thickness in uniform ground, and can be kilometres under a tight cap.

use super::Dam;
use super::regions::Regions;

/// The least default reach, in heights of the dam. A zone that is drawn this far runs on.
pub(super) const LEAST_REACH: f64 = 2.0;

/// The greatest default reach, in heights of the dam.
const GREATEST_REACH: f64 = 1e4;

/// Ground that ends after this many leakage lengths passes all but 0.07% of the flow.
const ENOUGH_LENGTHS: f64 = 4.0;

impl Dam {
    /// The least and greatest X of the soil.
    pub fn extent(&self) -> [f64; 2] {
        self.ground_reaching(|toe, way| {
            let probes = (self.probes.iter()).map(|probe| way * (probe.at[0] - toe) + self.height);
            probes.fold(
                self.needed_reach(toe, way).max(LEAST_REACH * self.height),
                f64::max,
            )
        })
    }

    /// The same with the ground that is too far out to matter, where a zone or a probe may yet lie.
    pub(super) fn widest_extent(&self) -> [f64; 2] {
        self.ground_reaching(|_, _| GREATEST_REACH * self.height)
    }

    /// The ends of the soil, given the `default` reach from a toe.
    fn ground_reaching(&self, default: impl Fn(f64, f64) -> f64) -> [f64; 2] {
        let Some(foundation) = &self.foundation else {
            return [0.0, self.shape().fill_end()];
        };
        let reach = |toe, way| foundation.extent.unwrap_or_else(|| default(toe, way));
        self.toes().map(|(toe, way)| toe + way * reach(toe, way))
    }

    /// Each toe's X, and the sign of X that leads away from the dam.
    pub(super) fn toes(&self) -> [(f64, f64); 2] {
        [(0.0, -1.0), (self.toe(), 1.0)]
    }

    /// How far the ground beyond a toe matters.
    fn needed_reach(&self, toe: f64, way: f64) -> f64 {
        let regions = Regions::new(self);
        let end = GREATEST_REACH * self.height;
        let corners = self.zones.iter().flat_map(|zone| &zone.outline);
        let changes = corners.map(|[x, _]| way * (x - toe));
        let (mut reach, mut lengths_passed) = (0.0, 0.0);
        while reach < end && lengths_passed < ENOUGH_LENGTHS - 1e-9 {
            let ahead = changes.clone().filter(|&at| at > reach + self.tolerance());
            let change = ahead.fold(end, f64::min);
            let sample = reach + 0.5 * (change - reach).min(self.height);
            let leakage_length = self.leakage_length(&regions, toe + way * sample);
            let next = change.min(reach + 0.25 * leakage_length);
            lengths_passed += (next - reach) / leakage_length;
            reach = next;
        }
        reach
    }

    /// Its square is each layer's transmissivity times the resistance above it, summed. That is
    /// blanket theory's value for an aquifer under a cap, and a little over the truth for any layers.
    fn leakage_length(&self, regions: &Regions, x: f64) -> f64 {
        let sides = self.zones.iter().flat_map(|zone| zone.sides());
        let crossings = sides
            .filter(|[a, b]| (a[0] < x) != (b[0] < x))
            .map(|[a, b]| a[1] + (b[1] - a[1]) * (x - a[0]) / (b[0] - a[0]));
        let run_on = (regions.open_ends.iter()).flat_map(|end| end.ends.map(|[_, y]| y));
        let mut levels: Vec<f64> = (crossings.chain(run_on))
            .map(|y| y.clamp(self.bedrock(), 0.0))
            .chain([0.0, self.bedrock()])
            .collect();
        levels.sort_by(|a, b| b.total_cmp(a));
        levels.dedup();
        let (mut resistance, mut square) = (0.0, 0.0);
        for layer in levels.windows(2) {
            let soil = regions.soil_at([x, 0.5 * (layer[0] + layer[1])]);
            let thickness = layer[0] - layer[1];
            let own = thickness * soil.anisotropy / soil.ks;
            square += soil.ks * thickness * (resistance + 0.5 * own);
            resistance += own;
        }
        f64::sqrt(square)
    }
}
