//! What the boundaries do in one steady flow, which small changes leave as it is.

use super::error::SensitivityError;
use crate::discrete::{Conditions, Hold};
use crate::problem::{Posed, Supply};

#[derive(Debug)]
pub(super) struct Frame<'a> {
    pub posed: &'a Posed,
    pub conditions: Conditions,
    pub heads: Vec<f64>,
    pub imbalances: Vec<f64>,
    /// Those of each boundary.
    pub supplies: Vec<Vec<Supply>>,
}

impl Frame<'_> {
    /// The network's number for a node of the mesh.
    pub fn number(&self, node: usize) -> usize {
        self.posed.network.number(&self.posed.ground, node as u32)
    }

    /// Values in the network's order, at the nodes of the mesh.
    pub fn at_nodes(&self, values: &[f64]) -> impl Iterator<Item = f64> {
        (0..self.posed.ground.mesh.nodes().len()).map(|node| values[self.number(node)])
    }

    /// The nodes whose heads follow a boundary's value. The first boundary to fix a node sets it.
    pub fn followers(&self) -> Vec<Vec<usize>> {
        let mut is_taken = vec![false; self.imbalances.len()];
        let followers = |supplies: &Vec<Supply>| {
            let demands = supplies.iter().map(|supply| supply.demand);
            let fixed = demands.filter(|demand| matches!(demand.hold, Hold::Fixed(_)));
            let is_free = |&node: &usize| !std::mem::replace(&mut is_taken[node], true);
            fixed.map(|demand| demand.node).filter(is_free).collect()
        };
        self.supplies.iter().map(followers).collect()
    }

    /// The index of a boundary that has a value.
    pub fn valued_patch(&self, surface: &str) -> Result<usize, SensitivityError> {
        let index = self.posed.patch(surface)?;
        if self.posed.patches[index]
            .boundary()
            .is_some_and(|own| own.value().is_none())
        {
            let surface = surface.to_owned();
            return Err(SensitivityError::NoValue { surface });
        }
        Ok(index)
    }

    pub fn check_sources(&self, sources: &[f64]) -> Result<(), SensitivityError> {
        let nodes = self.posed.ground.mesh.nodes().len();
        let is_sound = sources.len() == nodes && sources.iter().all(|source| source.is_finite());
        (is_sound.then_some(())).ok_or(SensitivityError::BadSources { nodes })
    }
}
