//! The order in which a network numbers its points.

use super::ground::Ground;
use crate::ProblemError;
use crate::groups::Groups;

/// Points in breadth-first order from one end of the mesh. Neighbours are then close in memory, and
/// successive rows of a triangular solve do not wait for each other. `node_at` gives a node of the
/// mesh for each point, or `None` for one that no element uses.
pub(super) fn wavefront_order(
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
