//! Outflows that slow as the soil dries: free drainage, and evaporation.

use super::ground::Ground;
use super::link::Curves;
use super::network::Network;
use super::patch::BoundaryPatch;
use crate::Boundary;

/// Evaporation falls from its full rate to nothing over this share of the driest suction.
const RAMP: f64 = 1e-4;

/// One such outflow from one node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Draw {
    /// The network's number for the node.
    pub node: usize,
    /// The index of its boundary, and that of the node among the boundary's.
    pub place: [usize; 2],
    /// What it takes from wet soil, m³/s.
    pub most: f64,
    /// Of the node, above the datum.
    elevation: f64,
    pub law: Law,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Law {
    /// In proportion to the conductivity of an element, which is in a zone.
    Drainage { element: usize, zone: usize },
    /// At this rate for each unit of plan area, m/s, down to this pressure head.
    Evaporation { rate: f64, driest: f64 },
}

impl Draw {
    /// Those of the boundary with the index `patch`.
    pub fn all(
        (patch, own): (usize, &BoundaryPatch),
        ground: &Ground,
        network: &Network,
        time: f64,
    ) -> Vec<Self> {
        let (Some(boundary), Ok(Some(exposure))) = (own.boundary(), own.exposure(ground)) else {
            return Vec::new();
        };
        let draw = |index: usize, most: f64, law| {
            let node = own.nodes[index].0;
            (most > 0.0).then(|| Self {
                node: network.number(ground, node),
                place: [patch, index],
                most,
                elevation: ground.elevation(node),
                law,
            })
        };
        if let Boundary::Rain { rate, driest } = boundary.at(time) {
            let law = Law::Evaporation {
                rate: -rate,
                driest,
            };
            let areas = exposure.catchments.iter().enumerate();
            return areas
                .filter_map(|(index, area)| draw(index, -rate * area, law))
                .collect();
        }
        let draws = exposure.facets.iter().flat_map(|facet| {
            let law = Law::Drainage {
                element: ground.element_of(facet.tetrahedron),
                zone: ground.zone_of[facet.tetrahedron] as usize,
            };
            let flux = facet.drainage(ground);
            (facet.parts.iter()).filter_map(move |&(index, area)| draw(index, flux * area, law))
        });
        draws.collect()
    }

    /// The outflow, m³/s, and its derivative by the head.
    pub fn at(&self, head: f64, curves: Curves) -> [f64; 2] {
        let pressure_head = head - self.elevation;
        let shares = match self.law {
            Law::Evaporation { driest, .. } => match (1.0 - pressure_head / driest) / RAMP {
                share @ 0.0..1.0 => [share, -1.0 / (RAMP * driest)],
                share => [share.clamp(0.0, 1.0), 0.0],
            },
            Law::Drainage { zone, .. } => match &curves.tables[zone] {
                None => [1.0, 0.0],
                Some(table) => {
                    let (sample, rest) = (table.at(pressure_head), 1.0 - table.tail);
                    let real = [table.tail + rest * sample.value, rest * sample.slope];
                    // A floor alone would leave the heads of a first, linear solve with no level.
                    let slope = table.length_scale().recip();
                    let linear = [1.0 + slope * pressure_head, slope];
                    [0, 1].map(|i| real[i] + curves.least * (linear[i] - real[i]))
                }
            },
        };
        shares.map(|share| self.most * share)
    }

    /// For a time step's Jacobian, m²/s. Saturated soil that stores nothing, and that only free
    /// drainage empties, would make that singular.
    pub fn least_slope(&self) -> f64 {
        match self.law {
            Law::Drainage { .. } => 1e-3 * self.most,
            Law::Evaporation { .. } => 0.0,
        }
    }

    /// A head at which it changes fast. On either side it levels off, and Newton's method would
    /// leap from one side to the other.
    pub fn bend(&self, curves: Curves) -> Option<f64> {
        match self.law {
            Law::Evaporation { driest, .. } => Some(self.elevation + driest * (1.0 - 0.5 * RAMP)),
            Law::Drainage { zone, .. } => {
                Some(self.elevation - curves.tables[zone].as_ref()?.length_scale())
            }
        }
    }
}
