//! A mesh with no layers. The crosscheck package uses it too.

use fem3d::{Axis, Mesh, Point};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A cube with z up, cut into six tetrahedra for each of `cells`³ boxes. Its inner nodes are moved at
/// random by up to `jitter` boxes, which makes obtuse angles. Its region is "soil", and its surfaces
/// are "x0", "x1", "y0", "y1", "z0", "z1" and "all".
pub fn cube(side: f64, cells: u32, jitter: f64) -> Mesh {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let strides = [1, cells + 1, (cells + 1).pow(2)];
    let indices = |node: u32| strides.map(|stride| node / stride % (cells + 1));
    let all_nodes = 0..(cells + 1).pow(3);
    let place = |node| -> Point {
        let is_inner = indices(node).iter().all(|&i| 0 < i && i < cells);
        let reach = if is_inner { jitter } else { 0.0 };
        indices(node).map(|i| {
            (f64::from(i) + reach * random.random_range(-1.0..1.0)) * side / f64::from(cells)
        })
    };
    let nodes = all_nodes.clone().map(place).collect();
    let mut tetrahedra = Vec::new();
    for a in all_nodes.filter(|&node| indices(node).iter().all(|&i| i < cells)) {
        for [i, j, k] in [
            [0, 1, 2],
            [0, 2, 1],
            [1, 0, 2],
            [1, 2, 0],
            [2, 0, 1],
            [2, 1, 0],
        ] {
            let (b, c) = (a + strides[i], a + strides[i] + strides[j]);
            tetrahedra.push([a, b, c, c + strides[k]]);
        }
    }
    let faces: Vec<_> = tetrahedra
        .iter()
        .flat_map(|&[a, b, c, d]| [[a, b, c], [b, c, d]])
        .collect();
    let everything = (0..tetrahedra.len() as u32).collect();
    let mut builder = Mesh::builder(nodes, tetrahedra)
        .up(Axis::Z)
        .region("soil", everything);
    for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
        for end in [0, 1] {
            let is_on =
                |face: &[u32; 3]| face.iter().all(|&node| indices(node)[axis] == end * cells);
            let on: Vec<_> = faces.iter().copied().filter(is_on).collect();
            builder = builder
                .surface(format!("{letter}{end}"), on.clone())
                .surface("all", on);
        }
    }
    builder.build().unwrap()
}
