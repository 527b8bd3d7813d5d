//! How the nodes' imbalances change with the conductivities, while the heads stay as they are.

use super::assembly::Spans;
use super::conditions::Conditions;
use super::draw::Law;
use super::ground::Ground;
use super::linking::Linker;
use super::network::Network;
use super::numbering::Numbering;
use super::shares::for_each_share;
use crate::lanes::Lanes;

/// A number for the logarithm of each thing that conductances depend on.
#[derive(Clone, Debug)]
pub(crate) struct ByConductor {
    /// For each element's conductivity.
    pub elements: Vec<f64>,
    /// For each zone's, as far as it sets the floor under dry soil.
    pub floors: Vec<f64>,
    /// For each contact's thickness.
    pub contacts: Vec<f64>,
}

impl ByConductor {
    pub fn zeros(ground: &Ground) -> Self {
        Self {
            elements: vec![0.0; ground.element_count()],
            floors: vec![0.0; ground.zones.len()],
            contacts: vec![0.0; ground.contacts().len()],
        }
    }
}

/// The linear map from changes [`ByConductor`] to changes in the imbalances, and its transpose.
pub(crate) struct Leverage<'a> {
    ground: &'a Ground,
    numbering: &'a Numbering,
    spans: Spans<'a>,
    /// Along each span from each plane: the flow's derivative by the conductance, and by the
    /// logarithm of the zone's tightness.
    by_conductance: Vec<f64>,
    by_tightness: Vec<f64>,
    /// Each zone's part in the least conductivity. Those that tie for it share it equally.
    least_shares: Vec<f64>,
    /// The node and the element of each part of any free drainage, and its outflow.
    drainage: Vec<(usize, usize, f64)>,
}

impl<'a> Leverage<'a> {
    pub fn new(
        ground: &'a Ground,
        network: &'a Network,
        conditions: &Conditions,
        heads: &[f64],
    ) -> Self {
        let (spans, numbering, planes) = (Spans::new(ground), &*network.numbering, network.planes);
        let linker = Linker::new(ground, numbering, &network.tables, network.averaging);
        let curves = network.real_curves();
        let mut by_conductance = vec![0.0; spans.list.len() * planes];
        let mut by_tightness = by_conductance.clone();
        for (index, span) in spans.list.iter().enumerate() {
            let links = [false, true].map(|is_obtuse| linker.link(span, is_obtuse));
            let conductances = &spans.conductances(index)[..links[0].lanes as usize];
            for (plane, &conductance) in conductances.iter().enumerate() {
                let (link, slot) = (
                    &links[usize::from(conductance < 0.0)],
                    index * planes + plane,
                );
                let [from, to] = link.nodes.map(|node| heads[node as usize + plane]);
                let ends = [Lanes([from]), Lanes([to])];
                let [unit] = link.between(Lanes([1.0]), ends, curves).flow.0;
                by_conductance[slot] = unit;
                by_tightness[slot] = conductance * link.by_tightness(from - to, unit, curves);
            }
        }
        let least_ks = ground.least_ks();
        let is_least = ground.zones.iter().map(|zone| zone.soil.ks == least_ks);
        let ties = is_least.clone().map(f64::from).sum::<f64>();
        let drainage = conditions.draws.iter().filter_map(|draw| match draw.law {
            Law::Drainage { element, .. } => {
                Some((draw.node, element, draw.at(heads[draw.node], curves)[0]))
            }
            Law::Evaporation { .. } => None,
        });
        Self {
            drainage: drainage.collect(),
            least_shares: is_least
                .map(|is_least| f64::from(is_least) / ties)
                .collect(),
            ground,
            numbering,
            spans,
            by_conductance,
            by_tightness,
        }
    }

    /// The change in each node's imbalance.
    pub fn apply(&self, change: &ByConductor) -> Vec<f64> {
        let mut gains = vec![0.0; self.by_conductance.len()];
        self.for_each_part(|slot, element, contact, conductance| {
            let by_contact = contact.map_or(0.0, |contact| change.contacts[contact]);
            gains[slot] += conductance * (change.elements[element] + by_contact);
        });
        let parts = self.least_shares.iter().zip(&change.floors);
        let least: f64 = parts.map(|(share, change)| share * change).sum();
        let mut imbalances = vec![0.0; self.numbering.elevations.len()];
        self.for_each_slot(|slot, zone, [from, to]| {
            let flow = self.by_conductance[slot] * gains[slot]
                + self.by_tightness[slot] * (least - change.floors[zone]);
            imbalances[from] += flow;
            imbalances[to] -= flow;
        });
        for &(node, element, outflow) in &self.drainage {
            imbalances[node] += outflow * change.elements[element];
        }
        imbalances
    }

    /// The derivatives of the sum of the imbalances, each times its weight.
    pub fn apply_transposed(&self, weights: &[f64]) -> ByConductor {
        let mut sums = ByConductor::zeros(self.ground);
        let (mut worths, mut by_least) = (vec![0.0; self.by_conductance.len()], 0.0);
        self.for_each_slot(|slot, zone, [from, to]| {
            let weight = weights[from] - weights[to];
            worths[slot] = weight * self.by_conductance[slot];
            by_least += weight * self.by_tightness[slot];
            sums.floors[zone] -= weight * self.by_tightness[slot];
        });
        for (sum, share) in sums.floors.iter_mut().zip(&self.least_shares) {
            *sum += share * by_least;
        }
        self.for_each_part(|slot, element, contact, conductance| {
            sums.elements[element] += conductance * worths[slot];
            if let Some(contact) = contact {
                sums.contacts[contact] += conductance * worths[slot];
            }
        });
        for &(node, element, outflow) in &self.drainage {
            sums.elements[element] += outflow * weights[node];
        }
        sums
    }

    /// Visits each span on each plane, with its zone and its nodes.
    fn for_each_slot(&self, mut visit: impl FnMut(usize, usize, [usize; 2])) {
        let planes = self.spans.planes;
        for (index, span) in self.spans.list.iter().enumerate() {
            let (nodes, lanes) = self.numbering.ends(span, planes);
            for plane in 0..lanes as usize {
                let nodes = nodes.map(|node| node as usize + plane);
                visit(index * planes + plane, span.zone as usize, nodes);
            }
        }
    }

    /// Visits each part of each slot's conductance, with the element and any contact that give it.
    fn for_each_part(&self, mut visit: impl FnMut(usize, usize, Option<usize>, f64)) {
        for_each_share(self.ground, |share| {
            let span = self.spans.find(&share).expect("every share has a span");
            share.for_each_part(self.ground, |element, plane, conductance| {
                let slot = span * self.spans.planes + plane;
                visit(slot, element, share.contact, conductance);
            });
        });
    }
}
