//! The elliptic integrals of the exact solution, in logarithms.
//!
//! Their parameters shrink like exp(-2πL/H), far below the smallest `f64` for a long dam. With
//! tan t = eᵘ, every factor of an integrand is a smooth ramp in u whose logarithm is easy to take.

use std::f64::consts::{LN_2, PI};

use crate::quadrature::graded;

/// Integrands fall by at least e⁻¹ per unit of u beyond their last bend.
const TAIL: f64 = 40.0;

/// ln(eᵃ + eᵇ).
pub(super) fn ln_sum(a: f64, b: f64) -> f64 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}

/// The factor a sin²t + b cos²t, given as ln a and ln b.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blend(pub f64, pub f64);

impl Blend {
    pub const SINE: Self = Self(0.0, f64::NEG_INFINITY);
    pub const COSINE: Self = Self(f64::NEG_INFINITY, 0.0);

    /// The u at which its two terms are equal.
    fn bend(self) -> f64 {
        0.5 * (self.1 - self.0)
    }
}

/// ∫ K(1 - complement) sqrt(Π above / Π below) dt, where K takes the parameter m.
#[derive(Clone, Debug)]
pub(super) struct Integral {
    pub complement: Blend,
    pub above: Vec<Blend>,
    pub below: Vec<Blend>,
}

impl Integral {
    /// The logarithm of the integral from t = 0 to π/2.
    pub fn ln_whole(&self) -> f64 {
        self.ln_up_to(f64::INFINITY)
    }

    /// The logarithm of the integral from t = 0 to tan t = exp(`end`).
    pub fn ln_up_to(&self, end: f64) -> f64 {
        let terms: Vec<_> = (self.bends().windows(2))
            .flat_map(|pair| graded(pair[0], pair[1].min(end), 1.0))
            .map(|(u, weight)| (self.ln_integrand(u), weight))
            .collect();
        let peak = terms
            .iter()
            .map(|term| term.0)
            .fold(f64::NEG_INFINITY, f64::max);
        let sum: f64 = terms
            .iter()
            .map(|(ln, weight)| weight * (ln - peak).exp())
            .sum();
        peak + sum.ln()
    }

    /// The range of u outside which the integrand is negligible.
    pub fn support(&self) -> [f64; 2] {
        let bends = self.bends();
        [bends[0], bends[bends.len() - 1]]
    }

    fn bends(&self) -> Vec<f64> {
        let factors = self
            .above
            .iter()
            .chain(&self.below)
            .chain([&self.complement]);
        let mut bends: Vec<_> = factors
            .map(|f| f.bend())
            .filter(|u| u.is_finite())
            .collect();
        bends.push(0.0);
        bends.sort_by(f64::total_cmp);
        bends.insert(0, bends[0] - TAIL);
        bends.push(bends[bends.len() - 1] + TAIL);
        bends
    }

    fn ln_integrand(&self, u: f64) -> f64 {
        let ln_cosine = -ln_sum(0.0, 2.0 * u);
        let ln_sine = ln_cosine + 2.0 * u;
        let ln = |factor: &Blend| ln_sum(factor.0 + ln_sine, factor.1 + ln_cosine);
        let ratio = self.above.iter().map(ln).sum::<f64>() - self.below.iter().map(ln).sum::<f64>();
        // dt = sin t cos t du
        elliptic_k(ln(&self.complement)).ln() + 0.5 * (ratio + ln_sine + ln_cosine)
    }
}

/// The complete elliptic integral K(m), from ln(1 - m).
fn elliptic_k(ln_complement: f64) -> f64 {
    if ln_complement < -40.0 {
        return 2.0 * LN_2 - 0.5 * ln_complement;
    }
    let (mut arithmetic, mut geometric) = (1.0, (0.5 * ln_complement).exp());
    while arithmetic - geometric > 1e-8 * arithmetic {
        (arithmetic, geometric) = (
            0.5 * (arithmetic + geometric),
            (arithmetic * geometric).sqrt(),
        );
    }
    PI / (arithmetic + geometric)
}
