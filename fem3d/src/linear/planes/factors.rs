//! Sparse LU factors of several planes at once. The planes share their sparsity, so each index that
//! is read serves them all.

use std::array::from_fn;

use multiversion::multiversion;

use super::Lanes;
use super::elimination::Elimination;
use super::grid::Grid;
use crate::groups::Groups;

/// `P (I - L) (I - U)`, where `P` holds the pivots, for every second plane from `first_plane`.
#[derive(Debug)]
pub(super) struct Factors {
    first_plane: usize,
    inverse_pivots: Vec<Lanes>,
    lower: Vec<Lanes>,
    upper: Vec<Lanes>,
    /// The last solution.
    pub x: Vec<Lanes>,
}

impl Factors {
    pub fn new(elimination: &Elimination, first_plane: usize) -> Self {
        let zeros = |count| vec![Lanes::splat(0.0); count];
        Self {
            first_plane,
            inverse_pivots: zeros(elimination.rows()),
            lower: Vec::with_capacity(elimination.upper.all().len()),
            upper: Vec::with_capacity(elimination.upper.all().len()),
            x: zeros(elimination.rows()),
        }
    }
}

/// Each pivot is found from its row's sum and other entries, not by subtraction from the diagonal
/// (Grassmann, Taksar and Heyman 1985). Single precision then holds, however flat the elements.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn factorise(factors: &mut Factors, elimination: &Elimination, grid: &Grid) {
    let Factors {
        first_plane,
        inverse_pivots,
        lower,
        upper,
        x: row,
    } = factors;
    let gather = |values: &[f32], index: usize| grid.alternate_planes(values, index, *first_plane);
    let (row, mut sums) = (&mut row[..], Vec::with_capacity(elimination.rows()));
    row.fill(Lanes::splat(0.0));
    lower.clear();
    upper.clear();
    for index in 0..elimination.rows() {
        let mut diagonal =
            gather(&grid.lost, index) + gather(&grid.back, index) + gather(&grid.ahead, index);
        let mut sum = diagonal;
        let columns = elimination.matrix.of(index);
        for (entry, &column) in elimination.matrix.range(index).zip(columns) {
            let (inward, outward) = (
                gather(&grid.flat, entry),
                gather(&grid.flat, elimination.mirrors[entry] as usize),
            );
            (diagonal, sum) = (diagonal + outward, sum + (outward - inward));
            row[column as usize] = inward;
        }
        let mut earlier = elimination.lower.of(index);
        while let Some(&first) = earlier.first() {
            let first = first as usize;
            let count = match (elimination.alike[first] as usize).min(index - first) {
                1 => eliminate::<1>(row, first, elimination, upper),
                2 => eliminate::<2>(row, first, elimination, upper),
                3 => eliminate::<3>(row, first, elimination, upper),
                _ => eliminate::<4>(row, first, elimination, upper),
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
        sums.push(flushed(sum * inverse));
        for (columns, values) in [
            (&elimination.lower, &mut *lower),
            (&elimination.upper, &mut *upper),
        ] {
            for &column in columns.of(index) {
                values.push(flushed(
                    std::mem::replace(&mut row[column as usize], Lanes::splat(0.0)) * inverse,
                ));
            }
        }
    }
}

/// Zero in place of what is too small to matter beside 1. Products would otherwise sink to
/// subnormal numbers, which many processors handle a hundred times slower.
#[inline(always)]
fn flushed(values: Lanes) -> Lanes {
    values.map(|x| if x.abs() < 1e-16 { 0.0 } else { x })
}

/// Adds `N` alike rows of `upper` to `row`, each times the row's entry in its column. Returns `N`.
#[inline(always)]
fn eliminate<const N: usize>(
    row: &mut [Lanes],
    first: usize,
    elimination: &Elimination,
    upper: &[Lanes],
) -> usize {
    let columns = elimination.upper.of(first + N - 1);
    let mut values = &upper[elimination.upper.range(first).start..];
    let mut multiples: [Lanes; N] = from_fn(|k| row[first + k]);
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

/// Solves the planes for which `mask` is 1, and gives 0 on the rest. `right` holds `stride` planes
/// for each row, starting with these.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn solve(
    factors: &mut Factors,
    elimination: &Elimination,
    right: &[f32],
    stride: usize,
    mask: Lanes,
    is_transposed: bool,
) {
    let right = |row: usize| Lanes::load(right, row * stride) * mask;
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
fn solve_transposed(
    factors: &mut Factors,
    elimination: &Elimination,
    right: impl Fn(usize) -> Lanes,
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
fn scatter(x: &mut [Lanes], row: usize, columns: &Groups<u32>, values: &[Lanes]) {
    let own = x[row];
    for (&column, &value) in columns.of(row).iter().zip(&values[columns.range(row)]) {
        x[column as usize] = x[column as usize] + value * own;
    }
}
