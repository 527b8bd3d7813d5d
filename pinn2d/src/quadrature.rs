//! Gauss-Legendre quadrature.

use std::f64::consts::PI;
use std::sync::LazyLock;

const ORDER: usize = 12;

/// Nodes and weights on [-1, 1], by Newton's method on the Legendre polynomial.
static RULE: LazyLock<[(f64, f64); ORDER]> = LazyLock::new(|| {
    std::array::from_fn(|i| {
        let mut x = -(PI * (i as f64 + 0.75) / (ORDER as f64 + 0.5)).cos();
        for _ in 0..6 {
            let (value, slope) = legendre(x);
            x -= value / slope;
        }
        (x, 2.0 / ((1.0 - x * x) * legendre(x).1.powi(2)))
    })
});

fn legendre(x: f64) -> (f64, f64) {
    let (mut lower, mut value) = (1.0, x);
    for n in (2..=ORDER).map(|n| n as f64) {
        (lower, value) = (value, ((2.0 * n - 1.0) * x * value - (n - 1.0) * lower) / n);
    }
    (value, ORDER as f64 * (x * value - lower) / (x * x - 1.0))
}

/// Positions and weights that integrate a smooth function over `[from, to]`.
pub(crate) fn gauss(from: f64, to: f64) -> impl Iterator<Item = (f64, f64)> {
    let half = 0.5 * (to - from);
    RULE.iter()
        .map(move |&(x, weight)| (from + half * (1.0 + x), half * weight))
}

/// The same for a function that varies on the length `finest` at both ends: panels double in width
/// from each end to the middle.
pub(crate) fn graded(from: f64, to: f64, finest: f64) -> Vec<(f64, f64)> {
    let half = 0.5 * (to - from);
    let mut points = Vec::new();
    let mut near = 0.0;
    while near < half {
        let far = (2.0 * near).max(finest).min(half);
        points.extend(gauss(from + near, from + far).chain(gauss(to - far, to - near)));
        near = far;
    }
    points
}
