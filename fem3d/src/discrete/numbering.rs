//! Numbers for the nodes that keep neighbours together in memory.

use super::assembly::Span;
use super::ground::Ground;
use crate::ProblemError;
use crate::groups::Groups;

/// Point `p` on plane `k` is node `p × planes + k`, so a link between two points joins two runs of
/// nodes. Nodes in prisms that the mesh leaves out are numbered too, and conduct nothing.
#[derive(Debug)]
pub(crate) struct Numbering {
    /// The mesh's points, in this order.
    pub(super) order: Vec<u32>,
    /// Of each of the mesh's points.
    first_nodes: Vec<u32>,
    /// The number of each independent node of the mesh.
    pub number_of: Vec<u32>,
    /// Of each node, above the datum.
    pub elevations: Vec<f64>,
}

impl Numbering {
    /// `incidence` gives each point's neighbours.
    pub(super) fn new(ground: &Ground, incidence: &Groups<[u32; 2]>) -> Result<Self, ProblemError> {
        let (planes, nodes) = (ground.planes(), 0..ground.mesh.independent_nodes() as u32);
        let mut node_at = vec![None; ground.points()];
        for node in nodes.clone() {
            node_at[ground.place(node)[0] as usize] = Some(node);
        }
        let order = wavefront_order(ground, &node_at, incidence)?;
        let mut first_nodes = vec![0; node_at.len()];
        for (&point, first) in order.iter().zip((0..).step_by(planes)) {
            first_nodes[point as usize] = first;
        }
        let number = |[point, plane]: [u32; 2]| first_nodes[point as usize] + plane;
        Ok(Self {
            number_of: nodes.map(|node| number(ground.place(node))).collect(),
            elevations: (order.iter().filter_map(|&point| node_at[point as usize]))
                .flat_map(|node| std::iter::repeat_n(ground.elevation(node), planes))
                .collect(),
            order,
            first_nodes,
        })
    }

    /// The nodes that a span joins from the first plane, the lower first, and how many such pairs
    /// there are.
    #[inline]
    pub(super) fn ends(&self, span: &Span, planes: usize) -> ([u32; 2], u32) {
        let [a, b] = span.points.map(|point| self.first_nodes[point as usize]);
        let is_axial = u32::from(a == b);
        ([a.min(b), a.max(b) + is_axial], planes as u32 - is_axial)
    }
}

/// Points in breadth-first order from one end of the mesh. Neighbours are then close in memory, and
/// successive rows of a triangular solve do not wait for each other. `node_at` gives a node of the
/// mesh for each point, or `None` for one that no element uses.
fn wavefront_order(
    ground: &Ground,
    node_at: &[Option<u32>],
    incidence: &Groups<[u32; 2]>,
) -> Result<Vec<u32>, ProblemError> {
    let search = |start: u32| {
        let mut is_reached = vec![false; node_at.len()];
        is_reached[start as usize] = true;
        let mut order = Vec::with_capacity(node_at.len());
        order.push(start);
        let mut next = 0;
        while let Some(&point) = order.get(next) {
            next += 1;
            for &[neighbour, _] in incidence.of(point as usize) {
                if !std::mem::replace(&mut is_reached[neighbour as usize], true) {
                    order.push(neighbour);
                }
            }
        }
        (order, is_reached)
    };
    let (order, is_reached) = search(ground.place(0)[0]);
    let mut unreached = node_at
        .iter()
        .zip(is_reached)
        .filter(|(_, is_reached)| !is_reached);
    if let Some(node) = unreached.find_map(|(&node, _)| node) {
        let at = ground.position(node);
        let distance = |other: &[f64; 3]| (0..3).map(|k| (other[k] - at[k]).powi(2)).sum::<f64>();
        let reached = order.iter().filter_map(|&point| node_at[point as usize]);
        let nearest = reached
            .map(|node| ground.position(node))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let near = nearest.unwrap_or(at);
        return Err(ProblemError::Disconnected { near });
    }
    Ok(search(order[order.len() - 1]).0)
}
