//! Whether a limit is met, allowing for the mesh's error.

use meshing::Style;
use scenarios::{Criterion, Limit};

use super::{FINER, Trial};
use crate::accuracy::{Comparison, Figure};

/// One limit in one load case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Check {
    /// The position of the load case in [`Design::cases`](super::Design::cases).
    pub case: usize,
    /// The limit.
    pub limit: Limit,
    /// The finer mesh's value; `None` where there is nothing to limit.
    pub value: Option<f64>,
    /// How far the true value may lie from that, either way.
    pub error: f64,
}

impl Check {
    /// From the figures of the mesh of `refine`, and of the one [`FINER`] times as fine.
    pub fn new(case: usize, limit: Limit, meshes: [&Trial; 2], refine: f64) -> Self {
        let [coarse, value] = meshes.map(|trial| trial.value(limit.criterion));
        let error = coarse.zip(value).map_or(0.0, |(coarse, fine)| {
            let comparison = Comparison {
                refine: FINER * refine,
                is_with_finer: false,
                // A wall is sized with the most cautious of the estimates.
                style: Style::Sparing,
                is_transient: false,
            };
            match limit.criterion {
                Criterion::CreepRatio | Criterion::Gap | Criterion::Piping => (fine - coarse).abs(),
                Criterion::Discharge => comparison.error(Figure::Discharge, fine - coarse, fine),
                Criterion::GradientReduction => {
                    comparison.error(Figure::Reduction, fine - coarse, 1.0)
                }
                _ => comparison.error(Figure::Gradient, fine - coarse, fine),
            }
        });
        Self {
            case,
            limit,
            value,
            error,
        }
    }

    /// By how much the limit is met with the error on the unsafe side, as a fraction of the limit;
    /// negative if it is not.
    pub fn margin(&self) -> Option<f64> {
        Some(self.limit.margin(self.value?) - self.error / self.limit.value)
    }
}
