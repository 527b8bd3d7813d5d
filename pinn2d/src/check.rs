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
}

impl SelfCheck {
    /// The most that a converged run may show.
    pub const LIMIT: Self = Self {
        loss: 2e-5,
        head_mismatch: 3e-4,
        imbalance: 5e-4,
    };

    /// Whether all three measures are within [`Self::LIMIT`].
    pub fn is_converged(&self) -> bool {
        self.loss <= Self::LIMIT.loss
            && self.head_mismatch <= Self::LIMIT.head_mismatch
            && self.imbalance <= Self::LIMIT.imbalance
    }

    pub(crate) fn of(dam: &RectangularDam, model: &dyn Approximation, loss: f64) -> Self {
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
        }
    }
}

impl fmt::Display for SelfCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = Self::LIMIT;
        write!(
            f,
            "loss {:.1e} (limit {:.0e}), head mismatch {:.1e} (limit {:.0e}), discharge imbalance {:.1e} (limit {:.0e})",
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
