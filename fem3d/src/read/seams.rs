//! Finds volumes that were meshed apart, and would pass for a watertight wall where they touch.

use crate::{Mesh, Point};

/// A place where two nodes coincide and have no region in common. Twins within one region are a
/// slit made on purpose, such as a sheet pile.
pub(super) fn open_seam(mesh: &Mesh) -> Option<Point> {
    let nodes = mesh.nodes();
    // Adding zero makes -0 and 0 one key.
    let mut by_place: Vec<_> = nodes
        .iter()
        .map(|node| node.map(|x| (x + 0.0).to_bits()))
        .zip(0..)
        .collect();
    by_place.sort_unstable();
    let coincide = by_place.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let mut twins: Vec<[usize; 2]> = coincide.map(|pair| [pair[0].1, pair[1].1]).collect();
    for region in mesh.regions() {
        if twins.is_empty() {
            break;
        }
        let mut is_member = vec![false; nodes.len()];
        for &tetrahedron in &region.tetrahedra {
            for node in mesh.tetrahedra()[tetrahedron as usize] {
                is_member[node as usize] = true;
            }
        }
        twins.retain(|&[a, b]| !(is_member[a] && is_member[b]));
    }
    twins.first().map(|&[node, _]| nodes[node])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seam_between_regions_is_found_even_if_they_are_joined_elsewhere() {
        // Two tetrahedra that share two corners of a face, and each have their own third.
        let corner = [0.0, 1.0, 0.0];
        let nodes = vec![
            [0.0; 3],
            [1.0, 0.0, 0.0],
            corner,
            corner,
            [0.0, 0.0, 1.0],
            [0.0, 0.0, -1.0],
        ];
        let mesh = |second: &str| {
            let builder = Mesh::builder(nodes.clone(), vec![[0, 1, 2, 4], [0, 1, 3, 5]]);
            builder
                .region("core", vec![0])
                .region(second, vec![1])
                .build()
                .unwrap()
        };
        assert_eq!(open_seam(&mesh("shell")), Some(corner));
        assert_eq!(open_seam(&mesh("core")), None);
    }
}
