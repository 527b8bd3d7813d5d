//! How wrong a time step is, judged by how far it lands from the parabola through the three states
//! before it.

use multiversion::multiversion;

use super::history::State;
use crate::discrete::{Conditions, Hold, Network};

/// The error allowed in one step in the heads of saturated soil, as a share of the model's height.
const HEAD_ERROR: f64 = 3e-4;

/// The same in water, as a share of all that is gained or lost. It keeps in step with the mesh's
/// own error.
pub(super) fn water_error(coarseness: f64) -> f64 {
    (0.4 * coarseness).clamp(2e-3, 1e-2)
}

pub(super) struct Judge<'a> {
    pub network: &'a Network,
    /// The volume of soil that each node stands for.
    pub volumes: &'a [f64],
    pub height: f64,
    /// See [`water_error`].
    pub water_error: f64,
    /// The next output, or the next bend in a boundary's series.
    pub stop: f64,
}

impl Judge<'_> {
    /// The error of the step to `new`, over that which is allowed; 0 with too few `states` to tell.
    pub fn error(&self, states: &[State], new: &State, conditions: &Conditions) -> f64 {
        let [a, b, c] = states else {
            return 0.0;
        };
        let weight = |own: &State, others: [&State; 2]| -> f64 {
            others
                .map(|other| (new.time - other.time) / (own.time - other.time))
                .iter()
                .product()
        };
        let weights = [weight(a, [b, c]), weight(b, [a, c]), weight(c, [a, b])];
        let surprise =
            |[a, b, c, new]: [f64; 4]| new - weights[0] * a - weights[1] * b - weights[2] * c;
        let (mut misplaced, mut head_error) = (vec![0.0; new.heads.len()], 0.0);
        // A node that rising water has just reached jumps to its level, however short the step.
        for node in (0..new.heads.len()).filter(|&node| conditions.hold(node) == Hold::Free) {
            misplaced[node] =
                surprise([a, b, c, new].map(|state| state.water[node] - state.surplus[node]));
            let heads = [a, b, c, new].map(|state| state.heads[node]);
            if heads[0].min(heads[3]) >= self.network.wetting_range[node][1] {
                head_error += self.volumes[node] * surprise(heads).abs();
            }
        }
        cancel_neighbours(self.network, &mut misplaced);
        let misplaced: f64 = misplaced.iter().map(|water| water.abs()).sum();
        let volume: f64 = self.volumes.iter().sum();
        // Early errors are diluted by the water that will have moved by the stop. That grows as the
        // root of time by diffusion, and faster under rain or a rising level.
        let power = (new.most_moved / a.most_moved).ln() / (new.time / a.time).ln();
        let power = if power > 0.5 { power.min(1.0) } else { 0.5 };
        let moved = new.most_moved * (self.stop / new.time).powf(power);
        let by_water = misplaced / (self.water_error * moved.max(1e-7 * volume));
        let by_head = head_error / (HEAD_ERROR * volume * self.height);
        2.0 / 11.0 * by_water.max(by_head)
    }
}

/// Sets one node's excess of water against its neighbour's lack. A front that reaches the next node
/// a little early or late is within the mesh's own error.
#[multiversion(targets("x86_64+avx2"))]
fn cancel_neighbours(network: &Network, water: &mut [f64]) {
    for link in &network.links {
        let ([a, b], lanes) = (link.nodes.map(|node| node as usize), link.lanes as usize);
        // The two runs of a link along the extrusion overlap, and fronts seldom go that way.
        if let Ok([from, to]) = water.get_disjoint_mut([a..a + lanes, b..b + lanes]) {
            for (from, to) in from.iter_mut().zip(to) {
                let passed = from.max((-*to).min(0.0)).min((-*to).max(0.0));
                (*from, *to) = (*from - passed, *to + passed);
            }
        }
    }
}
