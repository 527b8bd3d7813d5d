//! The two floating-point types, and the arithmetic that must be fast in each.

use std::ops::Neg;

use candle_core::WithDType;
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, MatMut, MatRef, Par};

/// `f32` or `f64`.
pub trait Real: WithDType + Neg<Output = Self> + Default + std::fmt::Debug {
    /// The hyperbolic tangent to a few units in the last place, free of branches and calls so that
    /// loops over it vectorise.
    fn fast_tanh(self) -> Self;

    /// `sum += left · right`, on the calling thread.
    fn add_product(sum: MatMut<'_, Self>, left: MatRef<'_, Self>, right: MatRef<'_, Self>);

    /// Adds the lower triangle of `matrixᵀ · matrix` to that of `sum`, on the calling thread.
    fn add_gram(sum: MatMut<'_, Self>, matrix: MatRef<'_, Self>);
}

/// Coefficient k is 1/(k + 1)!, so that expm1(r) = r · Σ cₖ rᵏ.
const EXPM1_SERIES: [f64; 13] = {
    let mut series = [1.0; 13];
    let mut k = 1;
    while k < series.len() {
        series[k] = series[k - 1] / (k + 1) as f64;
        k += 1;
    }
    series
};

macro_rules! real {
    ($real:ident, terms: $terms:literal) => {
        impl Real for $real {
            // tanh x = e / (e + 2) with e = expm1(2x).
            #[inline(always)]
            fn fast_tanh(self) -> Self {
                const FRACTION_BITS: u32 = $real::MANTISSA_DIGITS - 1;
                // Adding this rounds to an integer, and leaves it in the lowest bits.
                const ROUNDER: $real = (3u64 << (FRACTION_BITS - 1)) as $real;
                let doubled = (2.0 * self).clamp(-40.0, 40.0);
                let rounded = doubled * std::$real::consts::LOG2_E + ROUNDER;
                let rest = doubled - (rounded - ROUNDER) * std::$real::consts::LN_2;
                let exponent = rounded.to_bits() << FRACTION_BITS;
                let power = $real::from_bits(exponent.wrapping_add($real::to_bits(1.0)));
                let mut series = EXPM1_SERIES[$terms - 1] as $real;
                for k in (0..$terms - 1).rev() {
                    series = series * rest + EXPM1_SERIES[k] as $real;
                }
                let expm1 = power * (series * rest) + (power - 1.0);
                expm1 / (expm1 + 2.0)
            }

            fn add_product(sum: MatMut<'_, Self>, left: MatRef<'_, Self>, right: MatRef<'_, Self>) {
                matmul(sum, Accum::Add, left, right, 1.0, Par::Seq);
            }

            fn add_gram(sum: MatMut<'_, Self>, matrix: MatRef<'_, Self>) {
                triangular::matmul(
                    sum,
                    BlockStructure::TriangularLower,
                    Accum::Add,
                    matrix.transpose(),
                    BlockStructure::Rectangular,
                    matrix,
                    BlockStructure::Rectangular,
                    1.0,
                    Par::Seq,
                );
            }
        }
    };
}

real!(f32, terms: 7);
real!(f64, terms: 13);
