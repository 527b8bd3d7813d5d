//! Dense vector kernels, compiled for each instruction set and chosen at run time.

use multiversion::multiversion;

const LANES: usize = 16;

/// Sums in a fixed order, so that every processor gives the same bits.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    sums.iter().sum::<f64>() + rest
}

/// `target += factor × source`.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}

/// `target = a × b`, entry by entry.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn product(target: &mut [f64], a: &[f64], b: &[f64]) {
    for ((target, a), b) in target.iter_mut().zip(a).zip(b) {
        *target = a * b;
    }
}
