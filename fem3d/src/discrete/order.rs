//! Orders of points and elements that keep neighbours together in memory.

use rayon::prelude::*;

use super::ground::{Ground, widen};
use crate::groups::Groups;
use crate::{Mesh, ProblemError};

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

/// The tetrahedra along a Z-order curve. A mesher's own order can jump about, and assembly then
/// spends most of its time waiting for memory.
pub(super) fn nearby_order(mesh: &Mesh) -> impl Iterator<Item = usize> {
    const BITS: u32 = 10;
    let nothing = [f64::INFINITY, f64::NEG_INFINITY];
    let ranges = [0, 1, 2].map(|k| {
        mesh.nodes()
            .iter()
            .fold(nothing, |range, node| widen(range, [node[k]; 2]))
    });
    let place = |node: &[f64; 3]| {
        let cells = [0, 1, 2].map(|k| {
            let [low, high] = ranges[k];
            ((node[k] - low) / (high - low) * f64::from((1 << BITS) - 1)) as u64
        });
        (0..3 * BITS)
            .map(|bit| (cells[bit as usize % 3] >> (bit / 3) & 1) << bit)
            .sum::<u64>()
    };
    let places: Vec<u64> = mesh.nodes().iter().map(place).collect();
    let key = |(index, corners): (u64, &[u32; 4])| places[corners[0] as usize] << 32 | index;
    let mut keys: Vec<u64> = (0..).zip(mesh.tetrahedra()).map(key).collect();
    keys.par_sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize)
}
