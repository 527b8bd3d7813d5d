//! tanh on jets, forward and back, vectorised across the points of a block.

use multiversion::multiversion;

use super::pass::{BLOCK, Lane};
use crate::Real;

/// Applies tanh to every unit, each of which is `parts` lanes in a row.
///
/// With t = tanh z and s = 1 - t²: ∇t = s∇z and Δt = s(Δz - 2t|∇z|²).
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
pub(super) fn forward<T: Real>(lanes: &mut [Lane<T>], parts: usize) {
    let (one, two) = (T::one(), T::one() + T::one());
    for unit in lanes.chunks_exact_mut(parts) {
        unit[0].iter_mut().for_each(|z| *z = z.fast_tanh());
        if let [t, dx, dy, laplacian] = unit {
            for p in 0..BLOCK {
                let bend = two * t[p] * (dx[p] * dx[p] + dy[p] * dy[p]);
                laplacian[p] = (one - t[p] * t[p]) * (laplacian[p] - bend);
            }
        }
        if let [t, dx, dy, ..] = unit {
            for p in 0..BLOCK {
                let slope = one - t[p] * t[p];
                dx[p] *= slope;
                dy[p] *= slope;
            }
        }
    }
}

/// Turns a loss's derivatives by the `outputs` of [`forward`] into those by its inputs.
///
/// The inputs themselves cancel out of these formulas, so the forward pass need not keep them.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
pub(super) fn backward<T: Real>(deltas: &mut [Lane<T>], outputs: &[Lane<T>], parts: usize) {
    let (one, two) = (T::one(), T::one() + T::one());
    for unit in deltas
        .chunks_exact_mut(parts)
        .zip(outputs.chunks_exact(parts))
    {
        match unit {
            ([by_t, by_dx, by_dy, by_laplacian], [t, dx, dy, laplacian]) => {
                for p in 0..BLOCK {
                    let (slope, twice) = (one - t[p] * t[p], two * t[p]);
                    let [x, y, second] = [by_dx[p], by_dy[p], by_laplacian[p]];
                    let through_slope = dx[p] * x + dy[p] * y + laplacian[p] * second;
                    let through_bend = two * second * (dx[p] * dx[p] + dy[p] * dy[p]);
                    by_t[p] = slope * by_t[p] - twice * through_slope - through_bend;
                    by_dx[p] = slope * x - two * twice * dx[p] * second;
                    by_dy[p] = slope * y - two * twice * dy[p] * second;
                    by_laplacian[p] = slope * second;
                }
            }
            ([by_t, by_dx, by_dy], [t, dx, dy]) => {
                for p in 0..BLOCK {
                    let slope = one - t[p] * t[p];
                    by_t[p] = slope * by_t[p] - two * t[p] * (dx[p] * by_dx[p] + dy[p] * by_dy[p]);
                    by_dx[p] *= slope;
                    by_dy[p] *= slope;
                }
            }
            (by, outputs) => {
                for (by_t, &t) in by[0].iter_mut().zip(&outputs[0]) {
                    *by_t *= one - t * t;
                }
            }
        }
    }
}
