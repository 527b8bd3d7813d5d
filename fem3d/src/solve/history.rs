//! What a time step takes from the steps before it.
//!
//! Between outputs a step is solved only about as closely as it is right. The water that a node then
//! holds beyond what reached it is its surplus, which later steps take back, so that none is lost.

use crate::discrete::{Conditions, Network};
use crate::flow::Passage;

#[derive(Clone, Debug)]
pub(super) struct State {
    pub time: f64,
    pub heads: Vec<f64>,
    pub water: Vec<f64>,
    pub surplus: Vec<f64>,
    /// When the surplus is to have been taken back. Any sooner, a short step would feel it as a jolt.
    pub due: f64,
    pub imbalances: Vec<f64>,
    /// The volumes that have crossed the boundaries: in, and out.
    pub crossed: [f64; 2],
    /// The same, through each boundary.
    pub passed: Vec<Passage>,
    /// The rain that each node took up in the step to this state.
    pub soaked: Vec<f64>,
    /// The most that the nodes' gains and losses of water have added up to so far.
    pub most_moved: f64,
}

/// A second-order backward difference, from the last of some states.
pub(super) struct Stride<'a> {
    states: &'a [State],
    pub now: &'a State,
    pub before: &'a State,
    pub length: f64,
    /// The rate of storage is this times the water beyond the history.
    pub rate: f64,
    momentum: f64,
}

/// The history of an unsaturated node keeps this share of its water. No head balances one with none.
const LEAST_KEPT: f64 = 0.25;

impl<'a> Stride<'a> {
    pub fn new(states: &'a [State], end: f64) -> Self {
        let [now, before] = [1, 2].map(|back| &states[states.len().saturating_sub(back)]);
        let length = end - now.time;
        // The first step has no state before it, and a ratio of 0 makes it backward Euler.
        let ratio = match states.len() {
            1 => 0.0,
            _ => length / (now.time - before.time),
        };
        Self {
            states,
            now,
            before,
            length,
            rate: (1.0 + 2.0 * ratio) / ((1.0 + ratio) * length),
            momentum: ratio * ratio / (1.0 + 2.0 * ratio),
        }
    }

    /// What a volume would come to with no flow at the step's end.
    pub fn carry(&self, now: f64, before: f64) -> f64 {
        now + self.momentum * (now - before)
    }

    /// A step carries on the last one's uptake of rain. A node that has just filled gives that back,
    /// which is rain that runs off, and no seepage.
    pub fn carry_rain(&self, conditions: &mut Conditions) {
        conditions.allow_runoff(&self.now.soaked, self.momentum * self.rate);
    }

    /// The volumes through each boundary by the step's end, given its `flows` then.
    pub fn passed(&self, flows: impl Iterator<Item = Passage>) -> Vec<Passage> {
        let earlier = self.now.passed.iter().zip(&self.before.passed);
        let passed = earlier.zip(flows).map(|((now, before), flow)| {
            std::array::from_fn(|i| self.carry(now.0[i], before.0[i]) + flow.0[i] / self.rate)
        });
        passed.map(Passage).collect()
    }

    /// Each node's history, and the surplus that it leaves to later steps; none is left at `stop`.
    pub fn history(&self, network: &Network, stop: f64) -> [Vec<f64>; 2] {
        let (now, before) = (self.now, self.before);
        let share = self.length / (now.due.min(stop) - now.time).max(self.length);
        let size = now.heads.len();
        let [mut history, mut surplus, mut spare] = [(); 3].map(|()| vec![0.0; size]);
        let mut lacking = 0.0;
        for node in 0..size {
            let owed = self.carry(now.surplus[node], before.surplus[node]);
            surplus[node] = (1.0 - share) * owed;
            let wanted = self.carry(now.water[node], before.water[node]) - share * owed;
            history[node] = wanted;
            spare[node] = (now.water[node] - before.water[node]).abs();
            let is_under_suction = now.heads[node] < network.numbering.elevations[node];
            if is_under_suction && network.wetting_range[node][0].is_finite() {
                let least = LEAST_KEPT * now.water[node];
                history[node] = wanted.max(least);
                lacking += history[node] - wanted;
                spare[node] = spare[node].min(history[node] - least);
            }
        }
        // What dry nodes lack comes from those where water is on the move.
        if lacking > 0.0 {
            let taken = lacking / spare.iter().sum::<f64>().max(lacking);
            for (history, spare) in history.iter_mut().zip(spare) {
                *history -= taken * spare;
            }
        }
        [history, surplus]
    }

    /// A guess at the heads at the step's end.
    pub fn guess(&self, network: &Network) -> Vec<f64> {
        let mut heads = self.now.heads.clone();
        let [first, second] = match self.states {
            [a, b, c] => [[a, b], [b, c]],
            [a, b] => [[a, b]; 2],
            _ => return heads,
        };
        let trend = |[from, to]: [&'a State; 2]| {
            let ratio = self.length / (to.time - from.time);
            (to.heads.iter().zip(&from.heads)).map(move |(to, from)| ratio * (to - from))
        };
        let changes = trend(first).zip(trend(second));
        let nodes = heads.iter_mut().zip(&network.numbering.elevations);
        for ((head, elevation), (earlier, latest)) in nodes.zip(changes) {
            // A head leaps as the front arrives, and then stops, so the milder trend counts.
            let change = latest.max(earlier.min(0.0)).min(earlier.max(0.0));
            let suction = elevation - *head;
            *head += match (suction > 0.0, change > 0.0) {
                (true, true) => change * suction / (suction + change),
                (true, false) => change.max(-suction),
                (false, _) => change,
            };
        }
        heads
    }
}
