//! Heads and gradients at fixed points, and how much a wraparound reduces the gradients.

use fem3d::{Flow, Point};

use super::Dam;

/// A named point at which the flow is read.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// Its name in tables.
    pub name: String,
    /// X, Y and Z.
    pub at: Point,
}

/// Why a probe has no gradient reduction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoReduction {
    /// Part of the gauge is above the water table, with the wraparound or without it.
    #[error("the gauge is above the water table")]
    Dry,
    /// There is no gradient to reduce.
    #[error("nothing flows")]
    NoFlow,
    /// Part of the gauge is outside the soil.
    #[error("the gauge leaves the soil")]
    OutsideSoil,
}

/// The flow at a probe.
#[derive(Clone, Debug, PartialEq)]
pub struct ProbeReading {
    /// The probe's name.
    pub name: String,
    /// X, Y and Z.
    pub at: Point,
    /// Total head; `None` outside the soil.
    pub head: Option<f64>,
    /// Whether the pressure is at least zero at every end of the gauge that lies in the soil.
    pub wet: bool,
    /// Read over the gauge; `None` unless all of it is wet soil.
    pub gradient: Option<f64>,
    /// The same without the wraparound.
    pub baseline_gradient: Option<f64>,
    /// Rg = 1 - gradient / baseline gradient.
    pub reduction: Result<f64, NoReduction>,
}

/// Gradients below this are rounding error.
const NO_FLOW: f64 = 1e-9;

impl Probe {
    /// The two ends of the gauge along each axis that it spans: X, Y unless the probe is at ground
    /// level, and Z unless it is on the spillway wall. Point gradients would not converge.
    pub(super) fn gauge(&self, dam: &Dam) -> impl Iterator<Item = (usize, [Point; 2])> {
        let (at, reach) = (self.at, dam.height / 20.0);
        let axes = (0..3).filter(move |&axis| axis == 0 || at[axis] != 0.0);
        axes.map(move |axis| {
            let end = |offset: f64| {
                let mut point = at;
                point[axis] += offset;
                point
            };
            (axis, [end(-reach), end(reach)])
        })
    }

    /// Reads `flow`, and compares it with the reading of the same dam without a wraparound.
    /// With no `baseline`, the flow is its own.
    pub(super) fn read(
        &self,
        dam: &Dam,
        flow: &Flow,
        baseline: Option<&ProbeReading>,
    ) -> ProbeReading {
        let head = flow.head_at(self.at);
        let (mut wet, mut is_inside, mut squares) = (head.is_some(), head.is_some(), 0.0);
        // Pressure is exactly zero on a drain, less the rounding of interpolation.
        let is_wet = |end: Point, head: f64| head - end[1] >= -NO_FLOW * dam.height;
        for (axis, ends) in self.gauge(dam) {
            let heads = ends.map(|end| flow.head_at(end));
            wet &= (0..2).all(|k| heads[k].is_none_or(|head| is_wet(ends[k], head)));
            match heads {
                [Some(a), Some(b)] => {
                    squares += ((b - a) / (ends[1][axis] - ends[0][axis])).powi(2)
                }
                _ => is_inside = false,
            }
        }
        let gradient = match (is_inside, wet) {
            (false, _) => Err(NoReduction::OutsideSoil),
            (true, false) => Err(NoReduction::Dry),
            (true, true) => Ok(f64::sqrt(squares)),
        };
        let baseline_gradient = baseline.map_or(gradient.ok(), |reading| reading.gradient);
        let reduction = gradient.and_then(|gradient| match baseline_gradient {
            None => Err(NoReduction::Dry),
            Some(before) if before < NO_FLOW => Err(NoReduction::NoFlow),
            Some(before) => Ok(1.0 - gradient / before),
        });
        ProbeReading {
            name: self.name.clone(),
            at: self.at,
            head,
            wet,
            gradient: gradient.ok(),
            baseline_gradient,
            reduction,
        }
    }
}
