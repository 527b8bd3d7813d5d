//! How the edges of an extruded mesh's matrix lie in and between its planes.

use super::LANES;
use super::elimination::Elimination;
use crate::linear::Pattern;

/// The share of a removed plane's flows that its neighbours take over. All would suit heads that are
/// the same on the three planes, and none would suit those that are not.
const KEPT: f32 = 0.7;

#[derive(Debug)]
pub(crate) struct Stack {
    pub pattern: Pattern,
    pub(super) elimination: Elimination,
    /// Edges within a plane, with the entry of the elimination's matrix for each end's slope.
    pub(super) flat: Vec<(usize, [usize; 2])>,
    /// Edges from a point to the same point on the next plane, with its row.
    pub(super) axial: Vec<(usize, usize)>,
    /// Every second plane, then every second of those left, and so on until one remains.
    pub(super) removals: Vec<Removal>,
}

/// A plane that a coarser grid leaves out.
#[derive(Debug)]
pub(super) struct Removal {
    pub plane: usize,
    /// The planes that then remain before and after it; itself where there is none.
    pub neighbours: [usize; 2],
    /// The shares of its flows that they take over.
    pub shares: [f32; 2],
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

    /// The lanes that hold the even planes, or the odd ones.
    pub(super) fn stride(&self) -> usize {
        self.pattern.planes.div_ceil(2).next_multiple_of(LANES)
    }
}

fn removals(z: &[f64]) -> Vec<Removal> {
    let removal = |plane: usize, spacing: usize| {
        let before = plane.checked_sub(spacing).unwrap_or(plane);
        let after = if plane + spacing < z.len() {
            plane + spacing
        } else {
            plane
        };
        let backward = match [before, after].map(|other| (z[other] - z[plane]).abs()) {
            [0.0, _] => 0.0,
            [_, 0.0] => 1.0,
            [back, ahead] => (ahead / (back + ahead)) as f32,
        };
        Removal {
            plane,
            neighbours: [before, after],
            shares: [backward, 1.0 - backward].map(|s| s * KEPT),
        }
    };
    let spacings = (0..z.len().ilog2()).map(|depth| 1 << depth);
    let planes = |spacing: usize| (spacing - 1..z.len()).step_by(2 * spacing);
    spacings
        .flat_map(|spacing| planes(spacing).map(move |plane| removal(plane, spacing)))
        .collect()
}
