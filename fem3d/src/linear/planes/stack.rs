//! How the edges of an extruded mesh's matrix lie in and between its planes.

use super::elimination::Elimination;
use super::removal::{Removal, removals};
use crate::linear::Pattern;

#[derive(Debug)]
pub(crate) struct Stack {
    pub pattern: Pattern,
    pub(super) elimination: Elimination,
    /// Edges within a plane, with the entry of the elimination's matrix for each end's slope.
    pub(super) flat: Vec<(usize, [usize; 2])>,
    /// Edges from a point to the same point on the next plane, with its row.
    pub(super) axial: Vec<(usize, usize)>,
    pub(super) removals: Vec<Removal>,
}

impl Stack {
    pub fn new(pattern: Pattern, z: &[f64]) -> Self {
        let planes = pattern.planes as u32;
        let points = |ends: &[u32; 2]| ends.map(|node| node / planes);
        let pairs: Vec<_> = pattern
            .edges
            .iter()
            .map(points)
            .filter(|[a, b]| a != b)
            .collect();
        let elimination = Elimination::new(pattern.size / pattern.planes, &pairs);
        let (mut flat, mut axial) = (Vec::new(), Vec::new());
        for (edge, ends) in pattern.edges.iter().enumerate() {
            let rows = points(ends).map(|point| elimination.row_of[point as usize] as usize);
            let entry = |row: usize, column: usize| elimination.matrix.position(row, column as u32);
            match [entry(rows[1], rows[0]), entry(rows[0], rows[1])] {
                [Some(a), Some(b)] => flat.push((edge, [a, b])),
                _ => axial.push((edge, rows[0])),
            }
        }
        Self {
            flat,
            axial,
            pattern,
            removals: removals(z),
            elimination,
        }
    }
}
