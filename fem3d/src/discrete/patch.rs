//! A boundary, reduced to nodes.

use std::sync::{Arc, OnceLock};

use super::exposure::Exposure;
use super::ground::Ground;
use super::junction::Junction;
use super::network::Network;
use crate::{Boundary, ProblemError, Series};

#[derive(Clone, Debug)]
pub(crate) struct BoundaryPatch {
    pub name: String,
    /// Independent nodes of the mesh, in order, with the area that each stands for.
    pub nodes: Vec<(u32, f64)>,
    pub rule: Rule,
    pub junctions: Arc<Vec<Junction>>,
    /// Found only for a rule that needs it.
    exposure: Arc<OnceLock<Result<Exposure, ProblemError>>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Rule {
    Uniform(Boundary<Series>),
    /// One head for each of the patch's nodes.
    Heads(Vec<f64>),
}

/// How a node's head is constrained.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hold {
    Free,
    /// Above the datum.
    Fixed(f64),
    /// Pressure is at most zero, and water leaves only where it is zero.
    Seepage,
}

/// One node of one patch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Demand {
    /// The network's number for it.
    pub node: usize,
    pub area: f64,
    pub hold: Hold,
    /// Whatever the head, m³/s.
    pub inflow: f64,
    /// The derivative of that by the boundary's value.
    pub flux_area: f64,
    /// Whether that may run off.
    pub is_rain: bool,
}

impl BoundaryPatch {
    pub fn new(name: String, nodes: Vec<(u32, f64)>, rule: Rule) -> Self {
        let exposure = Arc::default();
        Self {
            name,
            nodes,
            rule,
            junctions: Arc::default(),
            exposure,
        }
    }

    /// The position of an independent node among its own.
    pub fn index_of(&self, node: u32) -> Option<usize> {
        self.nodes.binary_search_by_key(&node, |own| own.0).ok()
    }

    /// Its boundary, unless it has a head for each node.
    pub fn boundary(&self) -> Option<&Boundary<Series>> {
        match &self.rule {
            Rule::Uniform(boundary) => Some(boundary),
            Rule::Heads(_) => None,
        }
    }

    /// Which way its parts face, if its rule depends on that.
    pub fn exposure(&self, ground: &Ground) -> Result<Option<&Exposure>, ProblemError> {
        let Some(Boundary::Rain { .. } | Boundary::FreeDrainage) = self.boundary() else {
            return Ok(None);
        };
        let found = self.exposure.get_or_init(|| Exposure::new(ground, self));
        found.as_ref().map(Some).map_err(Clone::clone)
    }

    /// The plan area that rain falls on at each node; none unless it is rain.
    pub fn catchments(&self, ground: &Ground) -> &[f64] {
        match (self.boundary(), self.exposure(ground)) {
            (Some(Boundary::Rain { .. }), Ok(Some(exposure))) => &exposure.catchments,
            _ => &[],
        }
    }

    pub fn demands<'a>(
        &'a self,
        ground: &'a Ground,
        network: &'a Network,
        time: f64,
    ) -> impl Iterator<Item = Demand> + Clone + 'a {
        let uniform = self
            .boundary()
            .map_or(Boundary::Flux(0.0), |own| own.at(time));
        let catchments = self.catchments(ground);
        self.nodes
            .iter()
            .enumerate()
            .map(move |(index, &(node, area))| {
                let elevation = ground.mesh.elevation(node);
                let fixed = |head: f64| (Hold::Fixed(head - ground.datum), 0.0, 0.0);
                // Meshers put waterline nodes a rounding error to either side of the level.
                let is_under = |level: f64| elevation <= level + 1e-9;
                let (hold, flux, flux_area) = match (&self.rule, uniform) {
                    (Rule::Heads(heads), _) => fixed(heads[index]),
                    (_, Boundary::Head(head)) => fixed(head),
                    (_, Boundary::PressureHead(head)) => fixed(elevation + head),
                    (_, Boundary::WaterLevel(level)) if is_under(level) => fixed(level),
                    (_, Boundary::Flux(flux)) => (Hold::Free, flux, area),
                    (_, Boundary::Rain { rate, .. }) if rate >= 0.0 => {
                        (Hold::Seepage, rate, catchments[index])
                    }
                    (
                        _,
                        Boundary::WaterLevel(_) | Boundary::SeepageFace | Boundary::Rain { .. },
                    ) => (Hold::Seepage, 0.0, 0.0),
                    (_, Boundary::FreeDrainage) => (Hold::Free, 0.0, 0.0),
                };
                Demand {
                    node: network.number(ground, node),
                    area,
                    hold,
                    inflow: flux * flux_area,
                    flux_area,
                    is_rain: matches!(uniform, Boundary::Rain { .. }),
                }
            })
    }
}
