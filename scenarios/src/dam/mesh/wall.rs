//! The part of a section that the wraparound takes up.

use std::collections::BTreeSet;

use fem3d::Section;

use crate::dam::Dam;

#[derive(Clone, Debug)]
pub(super) struct Wall {
    /// For each triangle, whether it is concrete.
    pub fills: Vec<bool>,
    /// For each point, whether it has nothing but concrete round it.
    pub buries: Vec<bool>,
    /// The edges between concrete and soil: the two faces, and the base if the wall hangs.
    pub edges: Vec<[u32; 2]>,
}

impl Wall {
    pub fn new(dam: &Dam, section: &Section) -> Self {
        let ([left, right], base) = (dam.wall_faces(), dam.wall_base());
        let is_concrete = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|point| section.points[point as usize]);
            let [x, y] = [0, 1].map(|i| (a[i] + b[i] + c[i]) / 3.0);
            left < x && x < right && y > base
        };
        let fills: Vec<bool> = section.triangles.iter().map(is_concrete).collect();
        let sides = |concrete: bool| {
            let triangles = section.triangles.iter().zip(&fills);
            triangles
                .filter(move |&(_, &is_concrete)| is_concrete == concrete)
                .flat_map(|(&[a, b, c], _)| [[a, b], [b, c], [c, a]])
                .map(|[a, b]| [a.min(b), a.max(b)])
        };
        let of_concrete: BTreeSet<_> = sides(true).collect();
        let mut buries = vec![true; section.points.len()];
        for point in sides(false).flatten() {
            buries[point as usize] = false;
        }
        let edges = sides(false).filter(|side| of_concrete.contains(side));
        Self {
            edges: edges.collect(),
            buries,
            fills,
        }
    }
}
