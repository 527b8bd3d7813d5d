//! What a flow does at each of its boundaries.

use super::{Flow, Passage, Rainfall, Solved};
use crate::discrete::Hold;
use crate::{Boundary, Problem, UnknownName};

#[derive(Clone, Debug)]
pub(super) struct BoundaryFlow {
    now: Passage,
    so_far: Passage,
    seeping_nodes: Vec<u32>,
    /// Those, and the nodes at which only rain is turned away.
    ponded_nodes: Vec<u32>,
}

impl Flow {
    /// Each boundary's name and net inflow, in the order in which they were set.
    pub fn boundary_inflows(&self) -> impl Iterator<Item = (&str, f64)> + Clone {
        let names = self
            .problem
            .posed
            .patches
            .iter()
            .map(|patch| patch.name.as_str());
        names.zip(self.boundaries.iter().map(|boundary| boundary.now.inflow()))
    }

    /// Each boundary's name, and the net volume that it has let in since the start of a transient
    /// run, m³. They add up to [`Flow::stored`].
    pub fn boundary_volumes(&self) -> impl Iterator<Item = (&str, f64)> {
        let pairs = self.boundary_inflows().zip(&self.boundaries);
        pairs.map(|((name, _), boundary)| (name, boundary.so_far.inflow()))
    }

    /// The name of each boundary that takes rain, what becomes of that now, and what has since the
    /// start of a transient run.
    pub fn rainfall(&self) -> impl Iterator<Item = (&str, [Rainfall; 2])> {
        let pairs = self.problem.posed.patches.iter().zip(&self.boundaries);
        let rainy =
            pairs.filter(|(patch, _)| matches!(patch.boundary(), Some(Boundary::Rain { .. })));
        rainy.map(|(patch, own)| {
            (
                patch.name.as_str(),
                [own.now, own.so_far].map(Passage::rainfall),
            )
        })
    }

    fn boundary(&self, name: &str) -> Result<&BoundaryFlow, UnknownName> {
        Ok(&self.boundaries[self.problem.posed.patch(name)?])
    }

    /// The net flow in through a boundary.
    pub fn inflow(&self, boundary: &str) -> Result<f64, UnknownName> {
        Ok(self.boundary(boundary)?.now.inflow())
    }

    /// The net flow out through a boundary.
    pub fn outflow(&self, boundary: &str) -> Result<f64, UnknownName> {
        Ok(0.0 - self.inflow(boundary)?)
    }

    /// The nodes of a boundary at which water seeps out into the air. On a plane mesh, only those
    /// on z = 0.
    pub fn seeping_nodes(&self, boundary: &str) -> Result<&[u32], UnknownName> {
        Ok(&self.boundary(boundary)?.seeping_nodes)
    }

    /// The nodes that are held at zero pressure.
    pub(crate) fn ponded_nodes(&self) -> impl Iterator<Item = u32> {
        (self.boundaries.iter()).flat_map(|boundary| boundary.ponded_nodes.iter().copied())
    }
}

/// The flow through each boundary and each node.
pub(super) fn boundary_flows(problem: &Problem, solved: &Solved) -> (Vec<BoundaryFlow>, Vec<f64>) {
    let (posed, conditions) = (&problem.posed, solved.conditions);
    let (heads, imbalances) = (solved.heads, solved.imbalances);
    let is_held = |node| conditions.is_holding(node, heads[node], imbalances[node]);
    let supplies = posed.supplies(conditions, solved.time, [heads, imbalances], is_held);
    let mut node_inflows = vec![0.0; problem.mesh().nodes().len()];
    let mut boundaries = Vec::new();
    for (index, (patch, supplies)) in posed.patches.iter().zip(supplies).enumerate() {
        let mut flow = BoundaryFlow {
            now: Passage::of(&supplies),
            so_far: solved
                .budget
                .as_ref()
                .map_or_default(|own| own.passed[index]),
            seeping_nodes: Vec::new(),
            ponded_nodes: Vec::new(),
        };
        for (supply, &(mesh_node, _)) in supplies.iter().zip(&patch.nodes) {
            let node = supply.demand.node;
            if supply.demand.hold == Hold::Seepage && supply.share * imbalances[node] < 0.0 {
                flow.ponded_nodes.push(mesh_node);
                // A flux that the face only turns away has not come out of the soil.
                if imbalances[node] + conditions.inflows[node].max(0.0) < 0.0 {
                    flow.seeping_nodes.push(mesh_node);
                }
            }
            node_inflows[mesh_node as usize] += supply.inflow();
        }
        boundaries.push(flow);
    }
    (boundaries, node_inflows)
}
