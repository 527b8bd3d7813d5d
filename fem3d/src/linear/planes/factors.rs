//! Sparse LU factors of several planes at once. The planes share their sparsity, so each index that
//! is read serves them all.

use std::array::from_fn;

use multiversion::multiversion;

use super::Lanes;
use super::elimination::Elimination;
use super::grid::Grid;
use crate::groups::Groups;

/// `P (I - L) (I - U)`, where `P` holds the pivots, for `N` evenly spaced planes from `first_plane`.
#[derive(Debug)]
pub(super) struct Factors<const N: usize> {
    pub first_plane: usize,
    inverse_pivots: Vec<Lanes<N>>,
    /// Each row's sum, over its pivot.
    sums: Vec<Lanes<N>>,
    lower: Vec<Lanes<N>>,
    upper: Vec<Lanes<N>>,
    /// The last solution.
    pub x: Vec<Lanes<N>>,
}

impl<const N: usize> Factors<N> {
    pub fn new(elimination: &Elimination, first_plane: usize) -> Self {
        let zeros = |count| vec![Lanes::splat(0.0); count];
        Self {
            first_plane,
            inverse_pivots: zeros(elimination.rows()),
            sums: zeros(elimination.rows()),
            lower: zeros(elimination.upper.all().len()),
            upper: zeros(elimination.upper.all().len()),
            x: zeros(elimination.rows()),
        }
    }
}

/// Factorises the rows that are `is_stale`, and keeps the rest.
///
/// Each pivot is found from its row's sum and other entries, not by subtraction from the diagonal
/// (Grassmann, Taksar and Heyman 1985). Single precision then holds, however flat the elements.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn factorise<const N: usize, const GAP: usize>(
    factors: &mut Factors<N>,
    elimination: &Elimination,
    grid: &Grid,
    is_stale: &[bool],
) {
    let Factors {
        first_plane,
        inverse_pivots,
        sums,
        lower,
        upper,
        x: row,
    } = factors;
    let planes = grid.spaced::<N, GAP>(*first_plane);
    let (row, lower, upper) = (&mut row[..], &mut lower[..], &mut upper[..]);
    row.fill(Lanes::splat(0.0));
    for index in (0..elimination.rows()).filter(|&index| is_stale[index]) {
        let mut diagonal = planes.of(&grid.lost, index)
            + planes.of(&grid.back, index)
            + planes.of(&grid.ahead, index);
        let mut sum = diagonal;
        let columns = elimination.matrix.of(index);
        for (entry, &column) in elimination.matrix.range(index).zip(columns) {
            let (inward, outward) = (
                planes.of(&grid.flat, entry),
                planes.of(&grid.flat, elimination.mirrors[entry] as usize),
            );
            (diagonal, sum) = (diagonal + outward, sum + (outward - inward));
            row[column as usize] = inward;
        }
        let mut earlier = elimination.lower.of(index);
        while let Some(&first) = earlier.first() {
            let first = first as usize;
            let count = match (elimination.alike[first] as usize).min(index - first) {
                1 => eliminate::<1, N>(row, first, elimination, upper),
                2 => eliminate::<2, N>(row, first, elimination, upper),
                3 => eliminate::<3, N>(row, first, elimination, upper),
                _ => eliminate::<4, N>(row, first, elimination, upper),
            };
            earlier = &earlier[count..];
        }
        row[index] = Lanes::splat(0.0);
        for &column in elimination.lower.of(index) {
            sum = sum + row[column as usize] * sums[column as usize];
        }
        let mut pivot = sum;
        for &column in elimination.upper.of(index) {
            pivot = pivot + row[column as usize];
        }
        // Obtuse elements can drive a pivot to zero, and absent nodes have none.
        let pivot = pivot.zip(diagonal, |pivot, diagonal| {
            if pivot.abs() > 1e-14 * diagonal {
                pivot
            } else {
                diagonal
            }
        });
        let inverse = pivot.zip(pivot, |pivot, _| {
            if pivot.abs() > 1e-30 {
                1.0 / pivot
            } else {
                0.0
            }
        });
        inverse_pivots[index] = inverse;
        sums[index] = flushed(sum * inverse);
        for (columns, values) in [
            (&elimination.lower, &mut *lower),
            (&elimination.upper, &mut *upper),
        ] {
            for (&column, value) in columns
                .of(index)
                .iter()
                .zip(&mut values[columns.range(index)])
            {
                let entry = std::mem::replace(&mut row[column as usize], Lanes::splat(0.0));
                *value = flushed(entry * inverse);
            }
        }
    }
}

/// Zero in place of what is too small to matter beside 1. Products would otherwise sink to
/// subnormal numbers, which many processors handle a hundred times slower.
#[inline(always)]
fn flushed<const N: usize>(values: Lanes<N>) -> Lanes<N> {
    values.map(|x| if x.abs() < 1e-16 { 0.0 } else { x })
}

/// Adds `N` alike rows of `upper` to `row`, each times the row's entry in its column. Returns `N`.
#[inline(always)]
fn eliminate<const N: usize, const L: usize>(
    row: &mut [Lanes<L>],
    first: usize,
    elimination: &Elimination,
    upper: &[Lanes<L>],
) -> usize {
    let columns = elimination.upper.of(first + N - 1);
    let mut values = &upper[elimination.upper.range(first).start..];
    let mut multiples: [Lanes<L>; N] = from_fn(|k| row[first + k]);
    let mut shared = [values; N];
    for k in 0..N {
        for later in k + 1..N {
            multiples[later] = multiples[later] + multiples[k] * values[later - k - 1];
        }
        (shared[k], values) = values[N - 1 - k..].split_at(columns.len());
        row[first + k] = multiples[k];
    }
    for (place, &column) in columns.iter().enumerate() {
        let mut sum = row[column as usize];
        for k in 0..N {
            sum = sum + multiples[k] * shared[k][place];
        }
        row[column as usize] = sum;
    }
    N
}

/// `right` holds every second plane, `stride` of them for each row, starting with the first of these.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn solve<const N: usize, const GAP: usize>(
    factors: &mut Factors<N>,
    elimination: &Elimination,
    right: &[f32],
    stride: usize,
    is_transposed: bool,
) {
    let right = |row: usize| {
        let right = &right[row * stride..][..=GAP / 2 * (N - 1)];
        Lanes::from_fn(|lane| right[GAP / 2 * lane])
    };
    if is_transposed {
        return solve_transposed(factors, elimination, right);
    }
    let x = &mut factors.x[..];
    for (row, &inverse) in factors.inverse_pivots.iter().enumerate() {
        let mut sum = right(row) * inverse;
        let values = &factors.lower[elimination.lower.range(row)];
        for (&column, &value) in elimination.lower.of(row).iter().zip(values) {
            sum = sum + value * x[column as usize];
        }
        x[row] = sum;
    }
    for row in (0..x.len()).rev() {
        let (mut sum, values) = (x[row], &factors.upper[elimination.upper.range(row)]);
        // The nearest column comes last, since it is the one most recently found.
        for (&column, &value) in elimination.upper.of(row).iter().zip(values).rev() {
            sum = sum + value * x[column as usize];
        }
        x[row] = sum;
    }
}

/// Factors of the transposes themselves would lose their digits, since the pivots rest on the
/// columns' sums.
#[inline(always)]
fn solve_transposed<const N: usize>(
    factors: &mut Factors<N>,
    elimination: &Elimination,
    right: impl Fn(usize) -> Lanes<N>,
) {
    let x = &mut factors.x[..];
    for (row, x) in x.iter_mut().enumerate() {
        *x = right(row);
    }
    for row in 0..x.len() {
        scatter(x, row, &elimination.upper, &factors.upper);
    }
    for (row, &inverse) in factors.inverse_pivots.iter().enumerate().rev() {
        scatter(x, row, &elimination.lower, &factors.lower);
        x[row] = x[row] * inverse;
    }
}

/// Adds `x[row]`, times each of the row's entries, to `x` in that entry's column.
#[inline(always)]
fn scatter<const N: usize>(
    x: &mut [Lanes<N>],
    row: usize,
    columns: &Groups<u32>,
    values: &[Lanes<N>],
) {
    let own = x[row];
    for (&column, &value) in columns.of(row).iter().zip(&values[columns.range(row)]) {
        x[column as usize] = x[column as usize] + value * own;
    }
}
