//! A trained model, read in the dam's own units.

use std::fmt;

use nn::{Jet, Stop};
use progress::Cancelled;
use safetensors::SafeTensorError;

use crate::model::{Approximation, vector};
use crate::quadrature::graded;
use crate::{Limits, Point, RectangularDam, SelfCheck};

/// The sections whose discharges are averaged, as shares of the width.
const SECTIONS: [f64; 3] = [0.25, 0.5, 0.75];

/// How a training run went.
#[derive(Clone, Debug)]
pub struct TrainingLog {
    /// The loss after each step, those of any abandoned starts included.
    pub losses: Vec<f64>,
    /// Why it stopped.
    pub stop: Stop,
}

/// One node of [`Pinn::flow_net`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlowNode {
    /// Its position.
    pub at: Point,
    /// The head there.
    pub head: f64,
    /// The head's gradient.
    pub gradient: [f64; 2],
    /// The discharge that passes beneath it, per unit of conductivity.
    pub stream: f64,
}

/// The head and the free surface that training found.
pub struct Pinn {
    dam: RectangularDam,
    model: Box<dyn Approximation>,
    training: TrainingLog,
    check: SelfCheck,
}

/// Why the default recipe gave no network to rely on.
#[derive(Debug, thiserror::Error)]
pub enum PinnError {
    /// Training ended without meeting the equations. This is the best that it found, to look at.
    #[error("training has not converged: {}", .0.check)]
    NotConverged(Box<Pinn>),
    /// The watcher stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Pinn {
    pub(crate) fn new(
        dam: &RectangularDam,
        model: Box<dyn Approximation>,
        loss: f64,
        limits: Limits,
        training: TrainingLog,
    ) -> Self {
        let check = SelfCheck::of(&dam.scaled(), model.as_ref(), loss, limits);
        Self {
            dam: *dam,
            model,
            training,
            check,
        }
    }

    /// Accepts the solution, if it passes its own check, as the reason that training stopped.
    pub(crate) fn converged(mut self) -> Result<Self, Box<Self>> {
        if !self.check.is_converged() {
            return Err(Box::new(self));
        }
        self.training.stop = Stop::Converged;
        Ok(self)
    }

    /// The dam that it solves.
    pub fn dam(&self) -> &RectangularDam {
        &self.dam
    }

    /// How its training went.
    pub fn training(&self) -> &TrainingLog {
        &self.training
    }

    /// How well it meets the equations.
    pub fn check(&self) -> SelfCheck {
        self.check
    }

    /// The free surface's height at each of `xs`, which are clamped to the dam.
    pub fn surface(&self, xs: &[f64]) -> Vec<f64> {
        let scale = self.dam.reservoir();
        let xs: Vec<_> = xs
            .iter()
            .map(|x| x.clamp(0.0, self.dam.width()) / scale)
            .collect();
        self.model
            .surface(&xs)
            .into_iter()
            .map(|y| y * scale)
            .collect()
    }

    /// The height at which the free surface meets the downstream face.
    pub fn exit_height(&self) -> f64 {
        self.surface(&[self.dam.width()])[0]
    }

    /// The head at each point. It means nothing above the free surface or outside the dam.
    pub fn heads(&self, points: &[Point]) -> Vec<f64> {
        let scale = self.dam.reservoir();
        let points: Vec<_> = points
            .iter()
            .map(|point| point.map(|v| v / scale))
            .collect();
        self.model
            .heads(&points)
            .iter()
            .map(|head| head.value * scale)
            .collect()
    }

    /// The discharge per unit of conductivity: the network's own flux through three sections, averaged.
    pub fn discharge(&self) -> f64 {
        let sections = discharges(&self.dam.scaled(), self.model.as_ref(), &SECTIONS);
        self.dam.reservoir() * sections.iter().sum::<f64>() / sections.len() as f64
    }

    /// The flow at each of `xs`, at `rows` + 1 evenly spaced heights from the base to the surface.
    pub fn flow_net(&self, xs: &[f64], rows: usize) -> Vec<Vec<FlowNode>> {
        const SUBDIVISIONS: usize = 8;
        let scale = self.dam.reservoir();
        let column = |(&x, top): (&f64, f64)| {
            // The gradient is infinite where the tailwater meets the face, so stay just inside.
            let inside = (x / scale).clamp(0.0, self.dam.scaled().width() * (1.0 - 1e-9));
            let sample = |shares: Vec<f64>| -> Vec<Jet> {
                let points: Vec<_> = shares
                    .iter()
                    .map(|share| [inside, share * top / scale])
                    .collect();
                self.model.heads(&points)
            };
            let strips = rows * SUBDIVISIONS;
            let middles = sample(
                (0..strips)
                    .map(|i| (i as f64 + 0.5) / strips as f64)
                    .collect(),
            );
            let shares: Vec<_> = (0..=rows)
                .map(|row| row as f64 / rows.max(1) as f64)
                .collect();
            let heads = sample(shares.clone());
            let mut layers = middles.chunks(SUBDIVISIONS);
            let mut stream = 0.0;
            let nodes = shares.iter().zip(heads).map(|(share, head)| {
                let node = FlowNode {
                    at: [x, share * top],
                    head: head.value * scale,
                    gradient: [head.dx, head.dy],
                    stream,
                };
                let layer = layers.next().unwrap_or_default();
                stream -= layer
                    .iter()
                    .map(|head| head.dx * top / strips as f64)
                    .sum::<f64>();
                node
            });
            nodes.collect()
        };
        xs.iter().zip(self.surface(xs)).map(column).collect()
    }

    /// The number of weights and other values in the model.
    pub fn parameter_count(&self) -> usize {
        self.model
            .tensors()
            .iter()
            .map(|(_, tensor)| tensor.elem_count())
            .sum()
    }

    /// The networks' tensors and the dam's H, L and h, as the bytes of a safetensors file.
    pub fn to_safetensors(&self) -> Result<Vec<u8>, SafeTensorError> {
        let dam = vector(&[self.dam.reservoir(), self.dam.width(), self.dam.tailwater()]);
        safetensors::serialize(
            self.model
                .tensors()
                .into_iter()
                .chain([("dam".into(), dam)]),
            None,
        )
    }
}

impl fmt::Debug for Pinn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pinn")
            .field("dam", &self.dam)
            .field("check", &self.check)
            .finish_non_exhaustive()
    }
}

/// The flux through the vertical sections at these shares of the width of a scaled dam.
pub(crate) fn discharges(
    dam: &RectangularDam,
    model: &dyn Approximation,
    shares: &[f64],
) -> Vec<f64> {
    let xs: Vec<_> = shares.iter().map(|share| share * dam.width()).collect();
    let through = |(&x, top): (&f64, f64)| {
        let finest = x.min(dam.width() - x);
        // Split at the tailwater, where the flux peaks. A failed run's surface may be anywhere.
        let top = top.clamp(0.0, 2.0);
        let level = dam.tailwater().min(top);
        let rule = [graded(0.0, level, finest), graded(level, top, finest)].concat();
        let points: Vec<_> = rule.iter().map(|&(y, _)| [x, y]).collect();
        let heads = model.heads(&points);
        rule.iter()
            .zip(heads)
            .map(|((_, weight), head)| -weight * head.dx)
            .sum::<f64>()
    };
    xs.iter().zip(model.surface(&xs)).map(through).collect()
}
