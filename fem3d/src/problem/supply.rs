//! Which boundary supplies the water that a held node needs.

use super::Posed;
use crate::SolveError;
use crate::discrete::{Conditions, Demand, Hold, Law};

/// What one boundary lets in at one node. Flows are m³/s.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Supply {
    pub demand: Demand,
    /// Its share of any change in the node's imbalance.
    pub share: f64,
    /// What it lets in by holding the node.
    pub supplied: f64,
    /// The part of its demand's inflow that runs off.
    pub runoff: f64,
    /// What drains or evaporates.
    pub drawn: f64,
    /// The derivative of its inflow by the boundary's value, other than through the imbalance.
    pub flux_area: f64,
}

impl Supply {
    pub fn inflow(&self) -> f64 {
        self.demand.inflow - self.runoff - self.drawn + self.supplied
    }

    /// Whether its share of the imbalance counts in the discharge: it feeds the node, or only
    /// turns some rain away.
    pub fn feeds(&self) -> bool {
        self.share > 0.0 && (self.supplied > 0.0 || (self.supplied == 0.0 && self.runoff > 0.0))
    }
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

    /// Those at each node of each boundary. Boundaries that hold one node share it by area, but rain
    /// runs off before any water seeps out, and then leaves the node to any other boundary.
    pub fn supplies(
        &self,
        conditions: &Conditions,
        time: f64,
        [heads, imbalances]: [&[f64]; 2],
        is_held: impl Fn(usize) -> bool,
    ) -> Vec<Vec<Supply>> {
        // At each node: the areas of the other boundaries that hold it, and of the rain.
        let mut held_areas = vec![[0.0; 2]; self.network.node_count()];
        let mut supplies: Vec<Vec<Supply>> = Vec::new();
        for patch in &self.patches {
            let supply = |demand: Demand| {
                let holds = demand.hold == conditions.hold(demand.node) && is_held(demand.node);
                let share = if holds { demand.area } else { 0.0 };
                held_areas[demand.node][usize::from(demand.is_rain)] += share;
                Supply {
                    demand,
                    share,
                    supplied: 0.0,
                    runoff: 0.0,
                    drawn: 0.0,
                    flux_area: demand.flux_area,
                }
            };
            let demands = patch.demands(&self.ground, &self.network, time);
            supplies.push(demands.map(supply).collect());
        }
        for supply in supplies
            .iter_mut()
            .flatten()
            .filter(|own| is_held(own.demand.node))
        {
            supply.settle(
                conditions,
                imbalances[supply.demand.node],
                held_areas[supply.demand.node],
            );
        }
        for draw in &conditions.draws {
            let supply = &mut supplies[draw.place[0]][draw.place[1]];
            let [drawn, _] = draw.at(heads[draw.node], self.network.real_curves());
            supply.drawn += drawn;
            if let Law::Evaporation { rate, .. } = draw.law {
                supply.flux_area = drawn / rate;
            }
        }
        supplies
    }
}

impl Supply {
    /// Works out its part at a held node, given the area by which it holds that as its `share`.
    fn settle(&mut self, conditions: &Conditions, imbalance: f64, [others, rained_on]: [f64; 2]) {
        let Demand {
            node,
            inflow,
            is_rain,
            ..
        } = self.demand;
        let (rain, runoff) = (conditions.rain(node), conditions.runoff(node, imbalance));
        let of_rain = if is_rain && rain > 0.0 {
            inflow / rain
        } else {
            0.0
        };
        self.runoff = of_rain * runoff;
        if runoff < rain {
            self.share = of_rain;
            return;
        }
        if is_rain && (rain > 0.0 || conditions.hold(node) == Hold::Seepage) {
            (self.runoff, self.flux_area) = (inflow, 0.0);
        }
        self.share = match (is_rain, others > 0.0) {
            _ if self.share == 0.0 => 0.0,
            (true, true) => 0.0,
            (true, false) => self.share / rained_on,
            (false, _) => self.share / others,
        };
        self.supplied = self.share * (imbalance + runoff);
    }
}
