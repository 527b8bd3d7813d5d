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

/// Sums over the boundaries at one node.
#[derive(Clone, Copy, Default)]
struct Sharers {
    /// Of those that hold it: the others, and rain.
    areas: [f64; 2],
    rain: f64,
}

impl Supply {
    /// One whose `share` is still the area by which it holds the node.
    fn new(demand: Demand, conditions: &Conditions, is_held: bool) -> Self {
        let holds = is_held && demand.hold == conditions.hold(demand.node);
        Self {
            demand,
            share: if holds { demand.area } else { 0.0 },
            supplied: 0.0,
            runoff: 0.0,
            drawn: 0.0,
            flux_area: demand.flux_area,
        }
    }

    /// Works out its part at a held node.
    fn settle(&mut self, conditions: &Conditions, imbalance: f64, sharers: Sharers) {
        let (demand, [others, rained_on]) = (self.demand, sharers.areas);
        let runoff = conditions.runoff(demand.node, imbalance);
        let mut of_rain = 0.0;
        if demand.is_rain && sharers.rain > 0.0 {
            of_rain = demand.inflow / sharers.rain;
        }
        self.runoff = of_rain * runoff;
        if runoff < conditions.rain(demand.node) {
            self.share = of_rain;
            return;
        }
        // Any more rain would run off too.
        if demand.is_rain && (runoff > 0.0 || conditions.hold(demand.node) == Hold::Seepage) {
            self.flux_area = 0.0;
        }
        self.share = match (demand.is_rain, others > 0.0) {
            _ if self.share == 0.0 => 0.0,
            (true, true) => 0.0,
            (true, false) => self.share / rained_on,
            (false, _) => self.share / others,
        };
        self.supplied = self.share * (imbalance + runoff);
    }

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

    /// Those at each node of each boundary. Boundaries that hold one node share it by their areas and
    /// the soils behind them. Rain runs off before any water seeps out, and then leaves the node to any other.
    pub fn supplies(
        &self,
        conditions: &Conditions,
        time: f64,
        [heads, imbalances]: [&[f64]; 2],
        is_held: impl Fn(usize) -> bool,
    ) -> Vec<Vec<Supply>> {
        let mut sharers = vec![Sharers::default(); self.network.node_count()];
        let mut supplies: Vec<Vec<Supply>> = Vec::new();
        for patch in &self.patches {
            let demands = patch.demands(&self.ground, &self.network, time);
            let mut own: Vec<_> = demands
                .map(|demand| Supply::new(demand, conditions, is_held(demand.node)))
                .collect();
            for junction in patch.junctions.iter() {
                own[junction.index].share *= junction.weight(&self.ground);
            }
            for Supply { demand, share, .. } in &own {
                let sharers = &mut sharers[demand.node];
                sharers.areas[usize::from(demand.is_rain)] += share;
                sharers.rain += if demand.is_rain { demand.inflow } else { 0.0 };
            }
            supplies.push(own);
        }
        for supply in supplies.iter_mut().flatten() {
            let node = supply.demand.node;
            if is_held(node) {
                supply.settle(conditions, imbalances[node], sharers[node]);
            }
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

    /// The derivatives of one boundary's shares of its junctions' flows, by the logarithms of
    /// elements' conductivities.
    pub fn shares_by_elements(&self, supplies: &[Vec<Supply>], patch: usize) -> Vec<(usize, f64)> {
        let ground = &self.ground;
        let junctions = |patch: usize| {
            (self.patches[patch].junctions.iter()).map(move |own| {
                (
                    ground.element_of(own.source(ground)),
                    &supplies[patch][own.index],
                )
            })
        };
        let mut terms = Vec::new();
        for (element, own) in junctions(patch) {
            let all = (0..supplies.len()).flat_map(junctions);
            let here = all.filter(|(_, other)| other.demand.node == own.demand.node);
            terms.extend(here.map(|(element, other)| (element, -own.supplied * other.share)));
            terms.push((element, own.supplied));
        }
        terms
    }
}
