//! The few rows of a record whose levels are solved, and how the others follow from them.
//!
//! It is kernel interpolation, exact for any flow that is linear in the levels. Each next anchor is
//! the row that the others say least about: a pivoted Cholesky factorisation finds it, for any
//! number of levels, however they move together.

use meshing::extent;
use nalgebra::{DMatrix, DVector};

/// Under this variance, a row's levels are those of an anchor.
const NONE_LEFT: f64 = 1e-7;

pub(super) struct Anchors {
    /// In the order in which they are to be used.
    pub rows: Vec<usize>,
    /// Newton's basis: a column for each anchor, which is 0 at those before it.
    basis: DMatrix<f64>,
    /// Whether all of them together leave no row to be interpolated.
    is_complete: bool,
}

impl Anchors {
    /// At most `most` of the `wanted` rows. `levels` holds each level for all `count` rows.
    pub fn new(levels: &[&[f64]], count: usize, wanted: &[usize], most: usize) -> Self {
        let points = scaled(levels, count, wanted);
        let kernel = |a: usize, b: usize| kernel(&points[a], &points[b]);
        let mut unexplained: Vec<f64> = (0..count).map(|row| kernel(row, row)).collect();
        let (mut rows, mut columns) = (Vec::new(), Vec::<DVector<f64>>::new());
        let is_complete = loop {
            let candidates = wanted.iter().copied();
            let row = candidates.max_by(|&a, &b| unexplained[a].total_cmp(&unexplained[b]));
            let Some(row) = row.filter(|&row| unexplained[row] > NONE_LEFT) else {
                break true;
            };
            if rows.len() == most {
                break false;
            }
            let mut column = DVector::from_fn(count, |other, _| kernel(row, other));
            for earlier in &columns {
                column.axpy(-earlier[row], earlier, 1.0);
            }
            column /= column[row].sqrt();
            (unexplained.iter_mut().zip(&column)).for_each(|(left, own)| *left -= own * own);
            rows.push(row);
            columns.push(column);
        };
        Self {
            rows,
            basis: DMatrix::from_columns(&columns),
            is_complete,
        }
    }

    /// Values for every row, from a vector of them at each of the first anchors.
    pub fn spread(&self, values: &[DVector<f64>]) -> DMatrix<f64> {
        let (basis, first) = (self.basis.columns(0, values.len()), &values[0]);
        // Heads are large beside their changes.
        let mut changes = DMatrix::from_fn(values.len(), first.len(), |anchor, which| {
            values[anchor][which] - first[which]
        });
        (basis.select_rows(&self.rows[..values.len()]))
            .solve_lower_triangular_unchecked_mut(&mut changes);
        let mut all = basis * changes;
        (all.column_iter_mut().zip(first))
            .for_each(|(mut column, own)| column.add_scalar_mut(*own));
        all
    }

    /// What the last of `values` changes, which is more than the error that it leaves.
    pub fn last_change(&self, values: &[DVector<f64>]) -> DMatrix<f64> {
        let is_exact = self.is_complete && values.len() == self.rows.len();
        self.spread(values) - self.spread(&values[..values.len() - usize::from(!is_exact)])
    }
}

/// Each row's levels about their middle. The widest spans 1, and a narrower one less.
fn scaled(levels: &[&[f64]], count: usize, wanted: &[usize]) -> Vec<DVector<f64>> {
    let ranges: Vec<[f64; 2]> = (levels.iter())
        .map(|level| extent(wanted.iter().map(|&row| level[row])))
        .collect();
    let widest = (ranges.iter().map(|[low, high]| high - low)).fold(0.0, f64::max);
    let point = |row: usize| {
        DVector::from_fn(levels.len(), |which, _| match ranges[which] {
            [low, high] if low < high => {
                (levels[which][row] - low.midpoint(high)) / f64::sqrt(widest * (high - low))
            }
            _ => 0.0,
        })
    };
    (0..count).map(point).collect()
}

/// A plane that is all but free, a gentler bowl, and Matérn's kernel of order 5/2 for the rest.
fn kernel(a: &DVector<f64>, b: &DVector<f64>) -> f64 {
    let (product, apart) = (a.dot(b), 1.5 * a.metric_distance(b));
    let matern = (1.0 + apart + apart * apart / 3.0) * (-apart).exp();
    1e6 * (1.0 + product) + 1e2 * product * product + matern
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worst_error(levels: &[&[f64]], anchors: usize, exact: impl Fn(usize) -> f64) -> f64 {
        let rows: Vec<usize> = (0..levels[0].len()).collect();
        let chosen = Anchors::new(levels, rows.len(), &rows, anchors);
        let values = chosen.rows.iter().map(|&row| vec![exact(row)].into());
        let spread = chosen.spread(&values.collect::<Vec<_>>());
        let errors = rows.iter().map(|&row| (spread[row] - exact(row)).abs());
        errors.fold(0.0, f64::max)
    }

    #[test]
    fn dupuits_head_and_flow_follow_from_a_few_levels() {
        let wave = |mean: f64, swing: f64, period: f64| -> Vec<f64> {
            Vec::from_iter((0..156).map(|week| mean + swing * (f64::from(week) / period).sin()))
        };
        let (pool, tail) = (wave(30.0, 6.0, 8.3), wave(3.0, 1.0, 3.1));
        let head = |row: usize| f64::sqrt(0.3 * pool[row].powi(2) + 0.7 * tail[row].powi(2));
        assert!(worst_error(&[&pool, &tail], 8, head) < 5e-3);
        assert!(worst_error(&[&pool], 4, |row| pool[row].powi(2)) < 0.1);
        assert!(worst_error(&[&pool, &tail], 3, |row| 400.0 + pool[row] - tail[row]) < 1e-3);
    }

    #[test]
    fn each_distinct_level_is_solved_once() {
        let levels = [5.0, 7.0, 5.0, 6.0, 7.0, 99.0];
        let anchors = Anchors::new(&[&levels], 6, &[0, 1, 2, 3, 4], 9);
        assert_eq!(anchors.rows.len(), 3);
        let values = Vec::from_iter(
            anchors
                .rows
                .iter()
                .map(|&row| vec![levels[row].exp()].into()),
        );
        assert!((anchors.spread(&values)[2] - 5f64.exp()).abs() < 1e-4);
        assert_eq!(anchors.last_change(&values).amax(), 0.0);
        assert_eq!(Anchors::new(&[], 6, &[1, 2], 9).rows.len(), 1);
    }
}
