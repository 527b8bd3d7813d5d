//! Values on a triangulated plane, and their contour lines.

use super::chain::chain;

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

    /// The lines that part the values below `level` from the rest.
    pub fn contours(&self, level: f64) -> Vec<Polyline> {
        let is_low = |point: u32| self.values[point as usize] < level;
        // A crossing is known by its side's low and high end, which two triangles agree on.
        let links: Vec<[[u32; 2]; 2]> = (self.triangles.iter())
            .filter_map(|&corners| {
                let sides = sides(corners);
                let rising = sides.into_iter().find(|&[a, b]| is_low(a) && !is_low(b))?;
                let [high, low] = sides.into_iter().find(|&[a, b]| !is_low(a) && is_low(b))?;
                Some([rising, [low, high]])
            })
            .collect();
        let crossing = |side: [u32; 2]| {
            let [low, high] = side.map(|point| self.values[point as usize]);
            let [from, to] = side.map(|point| self.points[point as usize]);
            between(from, to, (level - low) / (high - low))
        };
        let lines = chain(&links).into_iter();
        lines
            .map(|sides| sides.into_iter().map(crossing).collect())
            .collect()
    }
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
    fn a_hole_cuts_a_contour_in_two() {
        let field = on_unit_grid(|x, y| if y == 3.0 { f64::NAN } else { x });
        assert_eq!(field.range(), Some([0.0, 4.0]));
        assert_eq!(field.contours(1.5).len(), 2);
        assert!(field.contours(9.0).is_empty());
    }
}
