//! Which nodes of a flow are in saturated soil, and how much of the flow passes where that ends.

use crate::Flow;
use crate::discrete::Network;
use crate::lanes::Lanes;

/// A value for each node of the mesh.
pub(super) struct Wetness {
    /// Whether its soils are saturated.
    pub is_wet: Vec<bool>,
    /// Whether those of all its elements' corners are.
    pub is_inside: Vec<bool>,
    /// The most that the relative conductivity changes within one of its elements.
    jumps: Vec<f64>,
}

impl Wetness {
    pub fn new(flow: &Flow) -> Self {
        let (posed, pressure_heads) = (&flow.problem().posed, flow.pressure_heads());
        let count = pressure_heads.len();
        let (mut is_wet, mut is_inside) = (vec![true; count], vec![true; count]);
        let mut jumps = vec![0.0_f64; count];
        // A seepage face's pressure is zero less rounding.
        let least = -1e-9 * posed.ground.height;
        for (corners, &zone) in flow
            .mesh()
            .tetrahedra()
            .iter()
            .zip(posed.ground.zone_of.iter())
        {
            let corners = corners.map(|node| node as usize);
            let is_drained = corners.iter().any(|&node| pressure_heads[node] < least);
            if let Some(table) = posed.network.tables[zone as usize]
                .as_ref()
                .filter(|_| is_drained)
            {
                let values = corners.map(|node| table.at(pressure_heads[node]).value);
                let jump =
                    values.into_iter().fold(0.0, f64::max) - values.into_iter().fold(1.0, f64::min);
                for node in corners {
                    is_wet[node] &= pressure_heads[node] >= least;
                    (is_inside[node], jumps[node]) = (false, jumps[node].max(jump));
                }
            }
        }
        Self {
            is_wet,
            is_inside,
            jumps,
        }
    }

    /// Each link counts by the square of the jump at its ends, which vanishes as fast as the error
    /// does once elements resolve the capillary fringe. `heads` are the network's.
    pub fn share_of_energy(&self, network: &Network, heads: &[f64], numbers: &[usize]) -> f64 {
        let mut jumps = vec![0.0; heads.len()];
        (numbers.iter().zip(&self.jumps)).for_each(|(&node, &jump)| jumps[node] = jump);
        let curves = network.real_curves();
        let (mut doubtful, mut whole) = (0.0, f64::MIN_POSITIVE);
        for (link, conductances) in (0..network.links.len()).map(|index| network.link(index)) {
            for (lane, &conductance) in conductances.iter().enumerate() {
                let [a, b] = link.nodes.map(|node| node as usize + lane);
                let ends = [a, b].map(|node| Lanes([heads[node]]));
                let [flow] = link.between(Lanes([conductance]), ends, curves).flow.0;
                let energy = flow * (heads[a] - heads[b]);
                (doubtful, whole) = (doubtful + energy * jumps[a] * jumps[b], whole + energy);
            }
        }
        (doubtful / whole).abs()
    }
}
