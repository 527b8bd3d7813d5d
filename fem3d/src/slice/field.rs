//! Values on a triangulated plane, and their contour lines.

use foldhash::{HashMap, HashSet};

use super::chain::chain;
use super::cut::{cross, step};

/// The share of the way to each other corner of its triangle that a sample may move.
const NUDGE: f64 = 0.02;

/// A line through points of a plane. A closed one repeats its first point.
pub type Polyline = Vec<[f64; 2]>;

/// A function of the plane that is linear on each triangle.
///
/// ```
/// let cone = fem3d::Field::grid(41, 41, |i, j| {
///     let [x, y] = [i, j].map(|k| k as f64 / 20.0 - 1.0);
///     ([x, y], x.hypot(y))
/// });
/// let [circle] = &cone.contours(0.5)[..] else { panic!("one line") };
/// assert_eq!(circle.first(), circle.last());
/// assert!(circle.iter().all(|[x, y]| (x.hypot(*y) - 0.5).abs() < 2e-3));
/// ```
#[derive(Clone, Debug)]
pub struct Field {
    pub(super) points: Vec<[f64; 2]>,
    /// All turn the same way.
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) values: Vec<f64>,
}

impl Field {
    /// A field on a grid, which need not be straight. `sample(column, row)` gives a point and the
    /// value there; a value that is not finite leaves a hole.
    pub fn grid(
        columns: usize,
        rows: usize,
        mut sample: impl FnMut(usize, usize) -> ([f64; 2], f64),
    ) -> Self {
        let (points, values): (Vec<_>, Vec<f64>) = (0..columns * rows)
            .map(|index| sample(index / rows, index % rows))
            .unzip();
        let index = |column: usize, row: usize| (column * rows + row) as u32;
        let cells = (1..columns).flat_map(|i| (1..rows).map(move |j| (i, j)));
        let triangles = cells
            .flat_map(|(i, j)| {
                let (first, last) = (index(i - 1, j - 1), index(i, j));
                [
                    [first, index(i, j - 1), last],
                    [first, last, index(i - 1, j)],
                ]
            })
            .filter(|corners| corners.iter().all(|&p| values[p as usize].is_finite()))
            .collect();
        Self {
            points,
            triangles,
            values,
        }
    }

    /// The lowest and highest value; `None` if there is none.
    pub fn range(&self) -> Option<[f64; 2]> {
        let values = self.values.iter().copied().filter(|v| v.is_finite());
        Some([values.clone().reduce(f64::min)?, values.reduce(f64::max)?])
    }

    /// Its points, each with its value.
    pub fn points(&self) -> impl Iterator<Item = ([f64; 2], f64)> {
        self.points.iter().copied().zip(self.values.iter().copied())
    }

    /// The area that each of those stands for: a third of the triangles at it.
    pub fn areas(&self) -> Vec<f64> {
        let mut areas = vec![0.0; self.points.len()];
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|point| self.points[point as usize]);
            let third = cross(step(a, b), step(a, c)).abs() / 6.0;
            corners
                .iter()
                .for_each(|&point| areas[point as usize] += third);
        }
        areas
    }

    /// Its points and values, for a program that interpolates between them, and so needs one value to a place.
    /// Points that coincide, as on the two faces of a cutoff, move apart, each a little way into a
    /// triangle of its own.
    pub fn samples(&self) -> Vec<([f64; 2], f64)> {
        let key = |point: [f64; 2]| point.map(|own| (own + 0.0).to_bits());
        let mut counts: HashMap<[u64; 2], u32> = HashMap::default();
        for &point in &self.points {
            *counts.entry(key(point)).or_default() += 1;
        }
        let mut samples = Vec::from_iter(self.points());
        for corners in &self.triangles {
            let places = corners.map(|point| self.points[point as usize]);
            let values = corners.map(|point| self.values[point as usize]);
            for k in (0..3).filter(|&k| counts[&key(places[k])] > 1) {
                let shift = |i: usize| places.iter().map(|&to| step(places[k], to)[i]).sum::<f64>();
                let change = values.iter().sum::<f64>() - 3.0 * values[k];
                let moved = [0, 1].map(|i| places[k][i] + NUDGE * shift(i));
                samples[corners[k] as usize] = (moved, values[k] + NUDGE * change);
            }
        }
        samples
    }

    /// The lines that part the values below `level` from the rest.
    pub fn contours(&self, level: f64) -> Vec<Polyline> {
        self.lines(&Vec::from_iter(self.contour_links(level)), level)
    }

    /// For each level, the closed lines round the values that are not below it. Filled one over
    /// another from the lowest level up, they give bands.
    pub fn areas_above(&self, levels: &[f64]) -> Vec<Vec<Polyline>> {
        let rim = outer_sides(self.triangles.iter().copied());
        let areas = |&level: &f64| {
            let is_low = |point: u32| self.values[point as usize] < level;
            let along_rim = rim
                .iter()
                .filter_map(|&[a, b]| match (is_low(a), is_low(b)) {
                    (false, false) => Some([[a, a], [b, b]]),
                    (false, true) => Some([[a, a], [b, a]]),
                    (true, false) => Some([[a, b], [b, b]]),
                    (true, true) => None,
                });
            let across = self.contour_links(level).map(|[from, to]| [to, from]);
            self.lines(&Vec::from_iter(along_rim.chain(across)), level)
        };
        levels.iter().map(areas).collect()
    }

    /// A crossing is known by its side's low and high end, which two triangles agree on.
    fn contour_links(&self, level: f64) -> impl Iterator<Item = [[u32; 2]; 2]> {
        let is_low = move |point: u32| self.values[point as usize] < level;
        self.triangles.iter().filter_map(move |&corners| {
            let sides = sides(corners);
            let rising = sides.into_iter().find(|&[a, b]| is_low(a) && !is_low(b))?;
            let [high, low] = sides.into_iter().find(|&[a, b]| !is_low(a) && is_low(b))?;
            Some([rising, [low, high]])
        })
    }

    /// Joins links between crossings. One whose two ends are the same is that point.
    fn lines(&self, links: &[[[u32; 2]; 2]], level: f64) -> Vec<Polyline> {
        let crossing = |side: [u32; 2]| {
            let [low, high] = side.map(|point| self.values[point as usize]);
            let [from, to] = side.map(|point| self.points[point as usize]);
            match side[0] == side[1] {
                true => from,
                false => between(from, to, (level - low) / (high - low)),
            }
        };
        let lines = chain(links).into_iter();
        lines
            .map(|sides| sides.into_iter().map(crossing).collect())
            .collect()
    }
}

/// The sides that only one of the triangles has.
pub(super) fn outer_sides(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<[u32; 2]> {
    let mut links = Vec::from_iter(triangles.flat_map(sides));
    let all: HashSet<[u32; 2]> = links.iter().copied().collect();
    links.retain(|&[a, b]| !all.contains(&[b, a]));
    links
}

pub(super) fn sides([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

pub(super) fn between(from: [f64; 2], to: [f64; 2], fraction: f64) -> [f64; 2] {
    [0, 1].map(|i| from[i] + fraction * (to[i] - from[i]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_unit_grid(value: impl Fn(f64, f64) -> f64) -> Field {
        Field::grid(5, 7, |i, j| {
            let (x, y) = (i as f64, j as f64);
            ([x, y], value(x, y))
        })
    }

    #[test]
    fn a_contour_through_grid_points_is_one_exact_line() {
        let lines = on_unit_grid(|x, y| x + y).contours(4.0);
        assert_eq!(lines.len(), 1);
        assert!(lines[0].iter().all(|[x, y]| x + y == 4.0));
        assert_eq!(
            [lines[0][0], *lines[0].last().unwrap()],
            [[4., 0.], [0., 4.]]
        );
    }

    #[test]
    fn samples_on_the_two_faces_of_a_slit_move_apart_with_exact_values() {
        let slit = Field::grid(5, 2, |i, j| {
            let (x, y) = ([0.0, 1.0, 1.0, 1.0, 2.0][i], j as f64);
            ([x, y], x + y + [0.0, 0.0, f64::NAN, 10.0, 10.0][i])
        });
        for ([x, y], value) in slit.samples().into_iter().filter(|own| !own.1.is_nan()) {
            let jump = if x > 1.0 { 10.0 } else { 0.0 };
            assert!(x != 1.0 && (value - x - y - jump).abs() < 1e-12);
        }
    }

    #[test]
    fn a_hole_cuts_a_contour_in_two() {
        let field = on_unit_grid(|x, y| if y == 3.0 { f64::NAN } else { x });
        assert_eq!(field.range(), Some([0.0, 4.0]));
        assert_eq!(field.contours(1.5).len(), 2);
        assert!(field.contours(9.0).is_empty());
    }
}
