//! Which boundary supplies the water that a held node needs.

use super::Posed;
use crate::SolveError;
use crate::discrete::{Conditions, Demand};

/// What one boundary lets in at one node: its demand's flux, and a share of the node's imbalance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Supply {
    pub demand: Demand,
    pub share: f64,
}

impl Posed {
    /// Refuses heads at which the soil cannot supply a flux. `time` is `None` in steady flow.
    pub fn check_outflows(
        &self,
        conditions: &Conditions,
        time: Option<f64>,
        heads: &[f64],
        imbalances: &[f64],
    ) -> Result<(), SolveError> {
        let parched = conditions.parched(heads, imbalances).into_iter();
        let lacking =
            parched.map(|(node, shortfall)| (node, shortfall / -conditions.inflows[node]));
        let Some((node, share_lacking)) = lacking.max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Ok(());
        };
        let fluxes = self.patches.iter().flat_map(|patch| {
            let demands = patch.demands(&self.ground, &self.network, time.unwrap_or(0.0));
            let there = demands.filter(|demand| demand.node == node && demand.inflow < 0.0);
            there.map(move |demand| (patch, -demand.inflow / demand.area))
        });
        let (patch, flux) = fluxes
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .expect("only a flux parches a node");
        Err(SolveError::DriedOut {
            boundary: patch.name.clone(),
            time,
            flux,
            at: self.position(node),
            supplied: flux * (1.0 - share_lacking).max(0.0),
        })
    }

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
