//! Which boundary supplies the water that a held node needs.

use super::Posed;
use crate::discrete::{Conditions, Demand};

/// What one boundary lets in at one node: its demand's flux, and a share of the node's imbalance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Supply {
    pub demand: Demand,
    pub share: f64,
}

impl Posed {
    /// Those at each node of each boundary. Boundaries that hold one node share it by area.
    pub fn supplies(
        &self,
        conditions: &Conditions,
        time: f64,
        is_held: impl Fn(usize) -> bool,
    ) -> Vec<Vec<Supply>> {
        let mut held_areas = vec![0.0; self.network.node_count()];
        let mut supplies = Vec::new();
        for patch in &self.patches {
            let supply = |demand: Demand| {
                let holds = demand.hold == conditions.hold(demand.node) && is_held(demand.node);
                let share = if holds { demand.area } else { 0.0 };
                held_areas[demand.node] += share;
                Supply { demand, share }
            };
            let demands = patch.demands(&self.ground, &self.network, time);
            supplies.push(demands.map(supply).collect::<Vec<_>>());
        }
        for Supply { demand, share } in supplies.iter_mut().flatten() {
            if *share > 0.0 {
                *share /= held_areas[demand.node];
            }
        }
        supplies
    }
}
