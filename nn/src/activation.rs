use std::fmt;

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use crate::Real;

/// The function that a layer applies to each of its outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    /// x, as in every network's last layer.
    Identity,
    /// max(x, 0).
    Relu,
    /// 1 / (1 + e⁻ˣ).
    Logistic,
    /// tanh x.
    Tanh,
}

impl Activation {
    /// Applies the function to each value.
    pub fn apply<T: Real>(self, values: &mut [T]) {
        apply(self, values);
    }

    /// Multiplies each of `values` by the function's slope where it gave the matching `output`.
    pub fn scale_by_slope<T: Real>(self, values: &mut [T], outputs: &[T]) {
        scale_by_slope(self, values, outputs);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
fn apply<T: Real>(activation: Activation, values: &mut [T]) {
    let half = T::from_f64(0.5);
    match activation {
        Activation::Identity => {}
        Activation::Relu => {
            for value in values {
                *value = if *value < T::zero() {
                    T::zero()
                } else {
                    *value
                };
            }
        }
        Activation::Logistic => {
            for value in values {
                *value = half * (half * *value).fast_tanh() + half;
            }
        }
        Activation::Tanh => {
            for value in values {
                *value = value.fast_tanh();
            }
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
fn scale_by_slope<T: Real>(activation: Activation, values: &mut [T], outputs: &[T]) {
    let pairs = values.iter_mut().zip(outputs);
    match activation {
        Activation::Identity => {}
        Activation::Relu => {
            pairs.for_each(|(v, &y)| *v = if y > T::zero() { *v } else { T::zero() })
        }
        Activation::Logistic => pairs.for_each(|(v, &y)| *v *= y * (T::one() - y)),
        Activation::Tanh => pairs.for_each(|(v, &y)| *v *= T::one() - y * y),
    }
}

impl fmt::Display for Activation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Identity => "identity",
            Self::Relu => "relu",
            Self::Logistic => "logistic",
            Self::Tanh => "tanh",
        })
    }
}
