//! A run's judgement of itself, which knows nothing of the exact solution.

use std::fmt;

use serde::Serialize;

use crate::RectangularDam;
use crate::model::Approximation;
use crate::solution::discharges;

const POINTS_PER_BOUNDARY: usize = 200;
const SECTIONS: [f64; 9] = [0.02, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.98];

/// How far a solution is from meeting the equations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SelfCheck {
    /// The final loss. The other two are measured at points that training did not use.
    pub loss: f64,
    /// The RMS miss of the head on the worst of the two faces and the free surface, over H - h.
    pub head_mismatch: f64,
    /// The range of the discharges through nine sections, over their mean. Water made inside the
    /// dam, or lost through its base or its surface, shows here.
    pub imbalance: f64,
    /// What its recipe allows.
    pub limits: Limits,
}

/// The most that a converged run may show of each measure of a [`SelfCheck`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Limits {
    /// Of the loss.
    pub loss: f64,
    /// Of the head mismatch.
    pub head_mismatch: f64,
    /// Of the discharge imbalance.
    pub imbalance: f64,
}

impl Limits {
    /// For a surface that is good to about 1e-4.
    pub const DEFAULT_RECIPE: Self = Self {
        loss: 2e-5,
        head_mismatch: 3e-4,
        imbalance: 5e-4,
    };

    /// For a surface that is good to a few percent, as the paper's are.
    pub const PAPER_RECIPE: Self = Self {
        loss: 4e-2,
        head_mismatch: 0.12,
        imbalance: 0.15,
    };
}

impl SelfCheck {
    /// Whether all three measures are within their limits.
    pub fn is_converged(&self) -> bool {
        self.loss <= self.limits.loss
            && self.head_mismatch <= self.limits.head_mismatch
            && self.imbalance <= self.limits.imbalance
    }

    pub(crate) fn of(
        dam: &RectangularDam,
        model: &dyn Approximation,
        loss: f64,
        limits: Limits,
    ) -> Self {
        let (width, tailwater) = (dam.width(), dam.tailwater());
        let shares =
            (0..POINTS_PER_BOUNDARY).map(|i| (i as f64 + 0.5) / POINTS_PER_BOUNDARY as f64);
        let xs: Vec<_> = shares.clone().map(|share| share * width).collect();
        let exit = model.surface(&[width])[0].max(tailwater);
        let boundaries: [Vec<_>; 3] = [
            shares.clone().map(|y| ([0.0, y], 1.0)).collect(),
            shares
                .map(|share| ([width, share * exit], tailwater.max(share * exit)))
                .collect(),
            xs.iter()
                .zip(model.surface(&xs))
                .map(|(&x, y)| ([x, y], y))
                .collect(),
        ];
        let misses = boundaries.map(|boundary| {
            let (points, wanted): (Vec<_>, Vec<f64>) = boundary.into_iter().unzip();
            let heads = model.heads(&points);
            let squares = heads
                .iter()
                .zip(wanted)
                .map(|(head, wanted)| (head.value - wanted).powi(2));
            (squares.sum::<f64>() / POINTS_PER_BOUNDARY as f64).sqrt()
        });
        let flows = discharges(dam, model, &SECTIONS);
        let mean = flows.iter().sum::<f64>() / flows.len() as f64;
        let range = largest(flows.iter().copied()) + largest(flows.iter().map(|flow| -flow));
        Self {
            loss,
            head_mismatch: largest(misses) / (1.0 - tailwater),
            imbalance: range / mean.abs(),
            limits,
        }
    }
}

impl fmt::Display for SelfCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = self.limits;
        write!(
            f,
            "loss {:.1e} (limit {:.1e}), head mismatch {:.1e} (limit {:.1e}), discharge imbalance {:.1e} (limit {:.1e})",
            self.loss,
            limit.loss,
            self.head_mismatch,
            limit.head_mismatch,
            self.imbalance,
            limit.imbalance
        )
    }
}

/// Unlike `f64::max`, lets NaN win.
fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, |most, value| {
        if value > most || value.is_nan() {
            value
        } else {
            most
        }
    })
}
