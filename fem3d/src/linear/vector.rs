//! Dense vector kernels, compiled for each instruction set and chosen at run time.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::blocks::block_length;

/// Sums in a fixed order, so that every processor and thread count gives the same bits.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = block_length(a.len());
    if length >= a.len() {
        return block_dot(a, b);
    }
    let blocks = a.par_chunks(length).zip(b.par_chunks(length));
    blocks
        .map(|(a, b)| block_dot(a, b))
        .collect::<Vec<_>>()
        .iter()
        .sum()
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn block_dot(a: &[f64], b: &[f64]) -> f64 {
    const LANES: usize = 16;
    let ((a_runs, a_rest), (b_runs, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_runs.iter().zip(b_runs) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    sums.iter().sum::<f64>() + rest
}

/// `target += factor × source`.
pub(crate) fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    update(target, [source, source], |target, source, _| {
        target + factor * source
    });
}

/// `target = a × b`, entry by entry.
pub(super) fn product(target: &mut [f64], a: &[f64], b: &[f64]) {
    update(target, [a, b], |_, a, b| a * b);
}

/// Replaces each entry of `target` by a function of it and the same entry of two other vectors.
pub(super) fn update<T: Copy + Send + Sync>(
    target: &mut [T],
    [a, b]: [&[T]; 2],
    new: impl Fn(T, T, T) -> T + Sync,
) {
    let length = block_length(target.len());
    if length >= target.len() {
        return update_block(target, a, b, new);
    }
    let blocks = (
        target.par_chunks_mut(length),
        a.par_chunks(length),
        b.par_chunks(length),
    );
    blocks
        .into_par_iter()
        .for_each(|(target, a, b)| update_block(target, a, b, &new));
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn update_block<T: Copy, New: Fn(T, T, T) -> T>(
    target: &mut [T],
    a: &[T],
    b: &[T],
    new: New,
) {
    for ((target, &a), &b) in target.iter_mut().zip(a).zip(b) {
        *target = new(*target, a, b);
    }
}

/// `target -= a × b`, entry by entry, as far as the shortest goes.
#[inline(always)]
pub(super) fn subtract_products(target: &mut [f64], a: &[f64], b: &[f64]) {
    for ((target, a), b) in target.iter_mut().zip(a).zip(b) {
        *target -= a * b;
    }
}
