//! How far the ground beyond a dam's toes matters.
//!
//! Out there the dam's effect on the heads fades by a factor of e over each *leakage length*. That
//! is about the foundation's thickness in uniform ground, and can be kilometres under a tight cap.

use crate::drawing::Drawing;

/// Ground that ends after this many leakage lengths passes all but 0.07% of the flow.
const ENOUGH_LENGTHS: f64 = 4.0;

/// A piece of the ground beyond a toe.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    /// How far its ends are from the toe.
    pub reach: [f64; 2],
    pub leakage_length: f64,
    /// How many leakage lengths lie between it and the toe.
    pub lengths_passed: f64,
}

impl Drawing {
    /// How far the ground under a `toe` at y = 0 matters, towards the sign of x that `way` has.
    pub fn needed_reach(&self, toe: f64, way: f64) -> f64 {
        let last = self.stretches(toe, way).pop();
        last.map_or(0.0, |stretch| stretch.reach[1])
    }

    /// That ground, from the toe outwards.
    pub(crate) fn stretches(&self, toe: f64, way: f64) -> Vec<Stretch> {
        let [ends, [bedrock, height]] = self.extent();
        let end = (way * (ends[usize::from(way > 0.0)] - toe)) * f64::from(bedrock < 0.0);
        let corners = self.zones.iter().flat_map(|zone| &zone.outline);
        let changes = corners.map(|[x, _]| way * (x - toe));
        let (mut stretches, mut reach, mut lengths_passed) = (Vec::new(), 0.0, 0.0);
        while reach < end && lengths_passed < ENOUGH_LENGTHS - 1e-9 {
            let ahead = changes.clone().filter(|&at| at > reach + 2e-5 * height);
            let change = ahead.fold(end, f64::min);
            let sample = reach + 0.5 * (change - reach).min(height);
            let leakage_length = self.leakage_length(toe + way * sample, bedrock);
            let next = change.min(reach + (0.25 * leakage_length).max(2e-5 * height));
            stretches.push(Stretch {
                reach: [reach, next],
                leakage_length,
                lengths_passed,
            });
            lengths_passed += (next - reach) / leakage_length;
            reach = next;
        }
        stretches
    }

    /// Its square is each layer's transmissivity times the resistance above it, summed. That is
    /// blanket theory's value for an aquifer under a cap, and a little over the truth for any layers.
    fn leakage_length(&self, x: f64, bedrock: f64) -> f64 {
        let sides = self.zones.iter().flat_map(|zone| zone.sides());
        let crossings = sides
            .filter(|[a, b]| (a[0] < x) != (b[0] < x))
            .map(|[a, b]| a[1] + (b[1] - a[1]) * (x - a[0]) / (b[0] - a[0]));
        let mut levels: Vec<f64> = crossings.map(|y| y.clamp(bedrock, 0.0)).collect();
        levels.sort_by(|a, b| b.total_cmp(a));
        levels.dedup();
        let (mut resistance, mut square) = (0.0, 0.0);
        for &[top, bottom] in levels.array_windows() {
            if let Some(zone) = self.zone_at([x, top.midpoint(bottom), 0.0]) {
                let (soil, thickness) = (self.zones[zone].soil.levelled(), top - bottom);
                let own = thickness * soil.anisotropy / soil.ks;
                square += soil.ks * thickness * (resistance + 0.5 * own);
                resistance += own;
            }
        }
        f64::sqrt(square)
    }
}
