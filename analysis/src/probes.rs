//! Heads and gradients at fixed points, and how much a wraparound reduces the gradients.

use fem3d::{Curve, Flow, Point};
use meshing::covers;
use scenarios::Model;
use scenarios::model::Probe;

/// Gradients below this are rounding error.
const NO_FLOW: f64 = 1e-9;

/// Why a probe has no gradient, or no reduction of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoGradient {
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// Total head; `None` outside the soil.
    pub head: Option<f64>,
    /// Whether the pressure is at least zero: at the probe or, if it states its gauge, at every end
    /// of that which lies in the soil.
    pub wet: bool,
    /// Read over the gauge, since a gradient at a point would not converge.
    pub gradient: Result<f64, NoGradient>,
    /// The same without the wraparound, if there is a spillway wall.
    pub baseline_gradient: Option<f64>,
}

impl Reading {
    pub(crate) fn new(model: &Model, probe: &Probe, flow: &Flow) -> Self {
        let gauge = Gauge {
            model,
            flow,
            at: probe.at,
        };
        let head = flow.head_at(probe.at);
        let (wet, gradient) = match (head, probe.gauge) {
            (None, _) => (false, Err(NoGradient::OutsideSoil)),
            (Some(_), Some(lengths)) => gauge.read_whole(lengths),
            (Some(head), None) => (gauge.is_wet(probe.at, head), gauge.read_what_fits()),
        };
        Self {
            head,
            wet,
            gradient,
            baseline_gradient: None,
        }
    }

    /// Rg = 1 - gradient / baseline gradient.
    pub fn reduction(&self) -> Result<f64, NoGradient> {
        match (self.gradient?, self.baseline_gradient) {
            (_, None) => Err(NoGradient::Dry),
            (_, Some(..NO_FLOW)) => Err(NoGradient::NoFlow),
            (gradient, Some(before)) => Ok(1.0 - gradient / before),
        }
    }
}

struct Gauge<'a> {
    model: &'a Model,
    flow: &'a Flow,
    at: Point,
}

impl Gauge<'_> {
    /// Whether it is wet, and its gradient.
    fn read_whole(&self, lengths: [f64; 3]) -> (bool, Result<f64, NoGradient>) {
        let (mut is_wet, mut is_inside, mut squares) = (true, true, 0.0);
        for (axis, length) in lengths
            .into_iter()
            .enumerate()
            .filter(|(_, own)| *own > 0.0)
        {
            let heads = [-0.5, 0.5].map(|side| {
                let end = self.end(axis, side * length);
                let head = self
                    .flow
                    .head_at(end)
                    .filter(|_| !self.crosses_cutoff(end))?;
                is_wet &= self.is_wet(end, head);
                Some(head)
            });
            match heads {
                [Some(a), Some(b)] => squares += ((b - a) / length).powi(2),
                _ => is_inside = false,
            }
        }
        let gradient = match (is_inside, is_wet) {
            (false, _) => Err(NoGradient::OutsideSoil),
            (true, false) => Err(NoGradient::Dry),
            (true, true) => Ok(f64::sqrt(squares)),
        };
        (is_wet, gradient)
    }

    /// The gradient over as much of the model's gauge as lies in saturated soil.
    fn read_what_fits(&self) -> Result<f64, NoGradient> {
        let (gauge, axes) = (
            self.model.gauge(),
            if self.model.is_plane() { 2 } else { 3 },
        );
        let head = self.saturated_head(self.at).ok_or(NoGradient::Dry)?;
        let squares = (0..axes).filter_map(|axis| {
            let [(back, a), (on, b)] = [-0.5, 0.5].map(|side| self.reach(axis, side * gauge, head));
            (on - back > 1e-3 * gauge).then(|| ((b - a) / (on - back)).powi(2))
        });
        squares
            .reduce(|a, b| a + b)
            .map(f64::sqrt)
            .ok_or(NoGradient::Dry)
    }

    /// How far the saturated soil runs on, up to `most`, and the head there.
    fn reach(&self, axis: usize, most: f64, mut head: f64) -> (f64, f64) {
        // Short steps do not jump a wall.
        let (mut reached, mut step) = (0.0, 1.0 / 16.0);
        while reached < 1.0 && step > 1e-4 {
            let next = f64::min(reached + step, 1.0);
            match self.saturated_head(self.end(axis, next * most)) {
                Some(there) => (reached, head) = (next, there),
                None => step /= 2.0,
            }
        }
        (reached * most, head)
    }

    fn saturated_head(&self, point: Point) -> Option<f64> {
        let head = self
            .flow
            .head_at(point)
            .filter(|_| !self.crosses_cutoff(point))?;
        let cannot_drain = || {
            let place = self.flow.mesh().locate(point);
            place.is_some_and(|own| self.flow.soil(own.tetrahedron).curve == Curve::Saturated)
        };
        (self.is_wet(point, head) || cannot_drain()).then_some(head)
    }

    fn end(&self, axis: usize, offset: f64) -> Point {
        let mut point = self.at;
        point[axis] += offset;
        point
    }

    /// Pressure is exactly zero on a drain, less the rounding of interpolation.
    fn is_wet(&self, point: Point, head: f64) -> bool {
        head - point[self.flow.mesh().up() as usize] >= -1e-8 * self.model.gauge()
    }

    /// Whether a cutoff lies between the probe and `end`.
    fn crosses_cutoff(&self, end: Point) -> bool {
        let side = |from: &[f64], to: &[f64], at: &[f64]| {
            (to[0] - from[0]) * (at[1] - from[1]) - (to[1] - from[1]) * (at[0] - from[0])
        };
        let (start, end) = (&self.at[..], &end[..]);
        let mut legs = (self.model.cutoffs.iter())
            .filter(|cutoff| covers(cutoff.z, self.at[2]))
            .flat_map(|cutoff| cutoff.along.array_windows());
        legs.any(|[a, b]| {
            let sides = [start, end].map(|at| side(a, b, at));
            sides[0] * sides[1] <= 0.0
                && sides[0] != sides[1]
                && side(start, end, a) * side(start, end, b) <= 0.0
        })
    }
}
