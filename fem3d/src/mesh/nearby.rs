//! An order of tetrahedra that keeps neighbours together.

use rayon::prelude::*;

use super::Mesh;

/// The tetrahedra along a Z-order curve. A mesher's own order can jump about, and assembly then
/// spends most of its time waiting for memory.
pub(super) fn nearby_order(mesh: &Mesh) -> Vec<u32> {
    const BITS: u32 = 10;
    let ranges = [0, 1, 2].map(|k| {
        let values = mesh.nodes().iter().map(|node| node[k]);
        [
            values.clone().fold(f64::MAX, f64::min),
            values.fold(f64::MIN, f64::max),
        ]
    });
    // Each cell's number, with two zeros between its bits.
    let spread = |cell: u64| (0..BITS).map(|bit| (cell >> bit & 1) << (3 * bit)).sum();
    let spread: Vec<u64> = (0..1 << BITS).map(spread).collect();
    let place = |node: &[f64; 3]| {
        let cells = [0, 1, 2].map(|k| {
            let [low, high] = ranges[k];
            ((node[k] - low) / (high - low) * f64::from((1 << BITS) - 1)) as usize
        });
        spread[cells[0]] | spread[cells[1]] << 1 | spread[cells[2]] << 2
    };
    let places: Vec<u64> = mesh.nodes().iter().map(place).collect();
    let key = |(index, corners): (u64, &[u32; 4])| places[corners[0] as usize] << 32 | index;
    let mut keys: Vec<u64> = (0..).zip(mesh.tetrahedra()).map(key).collect();
    keys.par_sort_unstable();
    keys.into_iter().map(|key| key as u32).collect()
}
