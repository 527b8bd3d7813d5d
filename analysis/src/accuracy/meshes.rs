//! Errors from the change between two meshes, one with elements twice the size of the other's.
//!
//! `benchmarks/meshes.py` measures how often they hold the true error, and by how much.

use meshing::Style;

use super::Errors;
use crate::state::{ProbeState, State};

/// A kind of figure whose error is stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Figure {
    Discharge,
    Head,
    Gradient,
    Reduction,
}

/// The mesh whose errors are wanted, and the one that it is compared with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    pub refine: f64,
    /// Whether the other mesh is the finer.
    pub is_with_finer: bool,
    pub style: Style,
    pub is_transient: bool,
}

impl Figure {
    /// The share of the change from the coarser mesh that is left in the finer one. It would be a
    /// third at second order, and all of it at first.
    fn share_left(self) -> f64 {
        match self {
            Self::Discharge | Self::Reduction => 0.7,
            Self::Head => 0.9,
            Self::Gradient => 0.45,
        }
    }

    /// Two meshes can agree by luck. This is the error that is then likely at a refinement of 1, as
    /// a share of the figure's scale.
    fn unseen(self, style: Style) -> f64 {
        match (self, style != Style::Fine) {
            (Self::Discharge, true) => 1.5e-3,
            (Self::Discharge | Self::Gradient, false) => 6e-4,
            (Self::Gradient, true) => 0.012,
            (Self::Head, true) => 7e-4,
            (Self::Head, false) => 5e-4,
            (Self::Reduction, _) => 4e-3,
        }
    }
}

/// What time steps add to the error that two runs may share.
const UNSEEN_IN_TIME: f64 = 1.5e-3;
/// Meshes that differ by this share of a figure's scale have not begun to converge.
const FAR_APART: f64 = 0.25;
/// Errors fall at least as fast as this power of the elements' size.
pub(super) const ORDER: f64 = 1.5;

impl Comparison {
    /// The error of a figure of this `scale`, given its `change` between the meshes.
    pub fn error(self, figure: Figure, change: f64, scale: f64) -> f64 {
        let (change, least) = (change.abs(), figure.share_left());
        let doubt = (change / (FAR_APART * scale)).powi(2).min(1.0);
        let share = least + (1.0 - least) * doubt + f64::from(self.is_with_finer);
        let by_steps = UNSEEN_IN_TIME * f64::from(self.is_transient);
        let unseen = figure.unseen(self.style).hypot(by_steps) * scale / self.refine.powf(ORDER);
        // The grid converges more smoothly than a quadtree with as few points.
        let caution = match self.style {
            Style::Grid => 0.85,
            Style::Fine => 1.0,
            Style::Sparing => 1.3,
        };
        caution * (share * change).hypot(unseen)
    }

    /// Those of the figures `own`. A contact gradient that the other mesh lacks may be wholly wrong.
    pub fn errors(self, own: &State, other: &State, head_scale: f64) -> Errors {
        let relative = |figure, own: f64, other: f64| self.error(figure, own - other, own);
        let [contact_gradient, tip_gradient, exit_gradient] = std::array::from_fn(|which| {
            let [own, other] = [own, other].map(|state| state.contact?.gradients()[which]);
            Some(relative(Figure::Gradient, own?, other.unwrap_or(0.0)))
        });
        let largest = |figure, scale, read: fn(&ProbeState) -> Option<f64>| {
            let pairs = own.probes.iter().zip(&other.probes);
            let changes = pairs.filter_map(|(own, other)| {
                read(own).map(|own| (own - read(other).unwrap_or(own)).abs())
            });
            Some(self.error(figure, changes.reduce(f64::max)?, scale))
        };
        let [heave, other_heave] =
            [own, other].map(|state| Some(state.safety.heave.as_ref()?.largest_gradient));
        Errors {
            heave_gradient: heave
                .map(|own| relative(Figure::Gradient, own, other_heave.unwrap_or(0.0))),
            discharge: relative(Figure::Discharge, own.discharge, other.discharge),
            head: largest(Figure::Head, head_scale, |probe| probe.head),
            reduction: largest(Figure::Reduction, 1.0, |probe| probe.comparison?.reduction),
            contact_gradient,
            tip_gradient,
            exit_gradient,
        }
    }
}
