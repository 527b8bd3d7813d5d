//! The explicit strategy's choice of free-surface points: the candidates with |φ - y| ≤ ε.
//!
//! Asking the network about each of 50,000 candidates would be nearly all of a step. The pressure on
//! a coarse grid, with a margin for its curvature, rules out all but a few hundred first.

use nn::Jet;

use crate::Point;

const CELLS: usize = 31;
const NODES: usize = CELLS + 1;
/// Bilinear interpolation errs by an eighth of the second differences. This allows four times that.
const MARGIN: f64 = 0.5;

pub(super) struct Candidates {
    epsilon: f64,
    nodes: Vec<Point>,
    /// Each cell's candidates, with their place in it as shares of its sides.
    cells: Vec<Vec<(Point, [f64; 2])>>,
}

impl Candidates {
    /// `points` lie in the rectangle from `low` to `high`.
    pub fn new(points: &[Point], [low, high]: [Point; 2], epsilon: f64) -> Self {
        let side = [0, 1].map(|axis| (high[axis] - low[axis]) / CELLS as f64);
        let nodes = (0..NODES * NODES)
            .map(|node| {
                [
                    low[0] + (node / NODES) as f64 * side[0],
                    low[1] + (node % NODES) as f64 * side[1],
                ]
            })
            .collect();
        let mut cells = vec![Vec::new(); CELLS * CELLS];
        for &point in points {
            let place = [0, 1].map(|axis| (point[axis] - low[axis]) / side[axis]);
            let [i, j] = place.map(|place| (place as usize).min(CELLS - 1));
            cells[i * CELLS + j].push((point, [place[0] - i as f64, place[1] - j as f64]));
        }
        Self {
            epsilon,
            nodes,
            cells,
        }
    }

    pub fn on_surface(&self, heads: impl Fn(&[Point]) -> Vec<Jet>) -> Vec<Point> {
        let pressures = |points: &[Point]| -> Vec<f64> {
            heads(points)
                .iter()
                .zip(points)
                .map(|(head, [_, y])| head.value - y)
                .collect()
        };
        let grid = pressures(&self.nodes);
        let at = |[i, j]: [usize; 2]| grid[i * NODES + j];
        let curvature = |[i, j]: [usize; 2]| {
            let [i, j] = [i, j].map(|index| index.clamp(1, CELLS - 1));
            (at([i - 1, j]) + at([i + 1, j]) - 2.0 * at([i, j])).abs()
                + (at([i, j - 1]) + at([i, j + 1]) - 2.0 * at([i, j])).abs()
        };
        let mut close = Vec::new();
        for (cell, candidates) in self.cells.iter().enumerate() {
            let (i, j) = (cell / CELLS, cell % CELLS);
            let corners = [[i, j], [i, j + 1], [i + 1, j], [i + 1, j + 1]];
            let reach =
                self.epsilon + MARGIN * corners.map(curvature).into_iter().fold(0.0, f64::max);
            let values @ [a, b, c, d] = corners.map(at);
            if values.iter().all(|&value| value > reach)
                || values.iter().all(|&value| value < -reach)
            {
                continue;
            }
            for &(point, [u, v]) in candidates {
                let estimate = (1.0 - u) * (a + v * (b - a)) + u * (c + v * (d - c));
                if estimate.abs() <= reach {
                    close.push(point);
                }
            }
        }
        let chosen = close
            .iter()
            .zip(pressures(&close))
            .filter(|(_, pressure)| pressure.abs() <= self.epsilon);
        chosen.map(|(&point, _)| point).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn screening_chooses_the_same_points_as_asking_about_every_candidate() {
        let points: Vec<_> = (0..50_000)
            .map(f64::from)
            .map(|i| [(0.754_877_666 * i).fract(), (0.569_840_291 * i).fract()])
            .collect();
        for waves in [0.5, 5.0, 30.0] {
            let head = |&[x, y]: &Point| 0.6 + 0.2 * (waves * x).sin() * (waves * y).cos();
            let candidates = Candidates::new(&points, [[0.0, 0.0], [1.0, 1.0]], 1e-3);
            let chosen = candidates
                .on_surface(|points| points.iter().map(head).map(Jet::constant).collect());
            let expected: Vec<_> = points
                .iter()
                .filter(|point| (head(point) - point[1]).abs() <= 1e-3)
                .collect();
            assert!(expected.len() > 50);
            assert_eq!(chosen.len(), expected.len());
            assert!(expected.iter().all(|point| chosen.contains(point)));
        }
    }
}
