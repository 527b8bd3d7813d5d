//! The explicit strategy's choice of free-surface points: the candidates with |φ - y| ≤ ε.
//!
//! Asking the network about each of 800,000 candidates would be nearly all of a step. The pressure on
//! a coarse grid rules out all but about a hundred first: a linear estimate sifts every candidate in
//! the cells that the surface may cross, and a cubic one sifts what is left.

use nn::Jet;

use crate::Point;

const CELLS: usize = 15;
const NODES: usize = CELLS + 1;

/// Linear interpolation errs by an eighth of the second differences, and cubic by at most a
/// twenty-fourth of the fourth. These allow four times that.
const SECOND_DIFFERENCE: [f64; 3] = [1.0, -2.0, 1.0];
const FOURTH_DIFFERENCE: [f64; 5] = [1.0, -4.0, 6.0, -4.0, 1.0];
const LINEAR_MARGIN: f64 = 4.0 / 8.0;
const CUBIC_MARGIN: f64 = 4.0 / 24.0;
/// The network computes in f32.
const ROUNDING: f64 = 2e-6;

pub(super) struct Candidates {
    epsilon: f64,
    low: Point,
    side: [f64; 2],
    /// Each cell's candidates, as shares of its sides.
    cells: Vec<Vec<[f32; 2]>>,
}

impl Candidates {
    /// `shares` place the candidates in the rectangle from `low` to `high`.
    pub fn new(
        shares: impl Iterator<Item = [f64; 2]>,
        [low, high]: [Point; 2],
        epsilon: f64,
    ) -> Self {
        let mut cells = vec![Vec::new(); CELLS * CELLS];
        for share in shares {
            let [x, y] = share.map(|share| share * CELLS as f64);
            let [i, j] = [x, y].map(|place| (place as usize).min(CELLS - 1));
            cells[i * CELLS + j].push([(x - i as f64) as f32, (y - j as f64) as f32]);
        }
        Self {
            epsilon,
            low,
            side: [0, 1].map(|axis| (high[axis] - low[axis]) / CELLS as f64),
            cells,
        }
    }

    pub fn on_surface(&self, heads: impl Fn(&[Point]) -> Vec<Jet>) -> Vec<Point> {
        let pressures = |points: &[Point]| -> Vec<f64> {
            (heads(points).iter().zip(points))
                .map(|(head, [_, y])| head.value - y)
                .collect()
        };
        let nodes: Vec<_> = (0..NODES * NODES)
            .map(|node| self.point([node / NODES, node % NODES], [0.0; 2]))
            .collect();
        let close = self.screen(&Grid(pressures(&nodes)));
        (close.iter().zip(pressures(&close)))
            .filter(|(_, pressure)| pressure.abs() <= self.epsilon)
            .map(|(&point, _)| point)
            .collect()
    }

    /// The candidates that the grid cannot rule out.
    fn screen(&self, grid: &Grid) -> Vec<Point> {
        let threshold = self.epsilon + ROUNDING;
        let mut close = Vec::new();
        for (index, candidates) in self.cells.iter().enumerate() {
            let cell = [index / CELLS, index % CELLS];
            let reach = threshold + LINEAR_MARGIN * grid.roughness(cell, &SECOND_DIFFERENCE);
            let values @ [a, b, c, d] = corners(cell).map(|node| grid.at(node));
            if values.iter().all(|&value| value > reach)
                || values.iter().all(|&value| value < -reach)
            {
                continue;
            }
            let fine_reach = threshold + CUBIC_MARGIN * grid.roughness(cell, &FOURTH_DIFFERENCE);
            for share in candidates {
                let share @ [u, v] = share.map(f64::from);
                let linear = (1.0 - u) * (a + v * (b - a)) + u * (c + v * (d - c));
                if linear.abs() <= reach && grid.cubic(cell, share).abs() <= fine_reach {
                    close.push(self.point(cell, share));
                }
            }
        }
        close
    }

    fn point(&self, cell: [usize; 2], share: [f64; 2]) -> Point {
        [0, 1].map(|axis| self.low[axis] + (cell[axis] as f64 + share[axis]) * self.side[axis])
    }
}

/// The pressure φ - y at the corners of the cells.
struct Grid(Vec<f64>);

impl Grid {
    fn at(&self, [i, j]: [usize; 2]) -> f64 {
        self.0[i * NODES + j]
    }

    /// The size of a difference along x plus that along y, at the cell's worst corner.
    fn roughness(&self, cell: [usize; 2], difference: &[f64]) -> f64 {
        let along = |mut node: [usize; 2], axis: usize| {
            let first = first_node(node[axis], difference.len());
            let terms = difference.iter().zip(first..).map(|(weight, index)| {
                node[axis] = index;
                weight * self.at(node)
            });
            terms.sum::<f64>().abs()
        };
        let sizes = corners(cell).map(|node| along(node, 0) + along(node, 1));
        sizes.into_iter().fold(0.0, f64::max)
    }

    /// Lagrange's cubic through the 4 × 4 nodes around a cell.
    fn cubic(&self, cell: [usize; 2], share: [f64; 2]) -> f64 {
        let first = cell.map(|index| first_node(index, 4));
        let [across, up] = [0, 1].map(|axis| {
            let t = (cell[axis] - first[axis]) as f64 + share[axis];
            let [a, b, c, d] = [t, t - 1.0, t - 2.0, t - 3.0];
            [-b * c * d, 3.0 * a * c * d, -3.0 * a * b * d, a * b * c]
        });
        let column = |i| -> f64 { (0..4).map(|j| up[j] * self.at([i, first[1] + j])).sum() };
        let sum: f64 = (0..4).map(|i| across[i] * column(first[0] + i)).sum();
        sum / 36.0
    }
}

fn corners([i, j]: [usize; 2]) -> [[usize; 2]; 4] {
    [[i, j], [i, j + 1], [i + 1, j], [i + 1, j + 1]]
}

/// The first of `count` nodes in a row around this one, moved inwards at the grid's edges.
fn first_node(node: usize, count: usize) -> usize {
    node.saturating_sub((count - 1) / 2).min(NODES - count)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::super::points::lattice;
    use super::*;

    #[test]
    fn screening_chooses_the_same_points_as_asking_about_every_candidate() {
        let region = [[0.0, 0.25], [2.0, 1.0]];
        let candidates = Candidates::new(lattice(400_000, [0.3, 0.7]), region, 5e-5);
        let all: Vec<_> = (candidates.cells.iter().enumerate())
            .flat_map(|(index, cell)| cell.iter().map(move |share| (index, share.map(f64::from))))
            .map(|(index, share)| candidates.point([index / CELLS, index % CELLS], share))
            .collect();
        for (waves, most_asked) in [(0.5, 400), (2.0, 600), (8.0, 100_000)] {
            let head = |&[x, y]: &Point| 0.6 + 0.2 * (waves * x).sin() * (waves * y).cos();
            let asked = Cell::new(0);
            let chosen = candidates.on_surface(|points| {
                asked.update(|count| count + points.len());
                points.iter().map(head).map(Jet::constant).collect()
            });
            let expected: Vec<_> = (all.iter().copied())
                .filter(|point| (head(point) - point[1]).abs() <= 5e-5)
                .collect();
            assert!(expected.len() > 30);
            assert_eq!(chosen, expected);
            assert!(asked.get() < most_asked, "{waves}: {}", asked.get());
        }
    }
}
