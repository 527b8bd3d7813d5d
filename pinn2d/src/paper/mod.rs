//! The paper's own recipe: wide networks, soft boundary conditions and Adam.

mod loss;
mod networks;
mod points;
mod threshold;

use candle_core::Tensor;
use nn::{Adam, Jet, Stop};
use progress::{Cancelled, Progress};

use self::loss::Loss;
use self::networks::Networks;
use crate::contour::{Crossing, lowest_crossings};
use crate::model::{Approximation, Module};
use crate::{Limits, Pinn, Point, RectangularDam, Strategy, TRAINING_STEPS, TrainingLog};

/// φ - y is zero all along the seepage face, so its sign there is noise. Up to this share of the
/// width, it tells wet from dry.
const LAST_CLEAR_SECTION: f64 = 0.975;
/// The final loss is a mean over this many steps, since each step keeps other candidates.
const LAST_STEPS: usize = 100;

/// The settings that the paper states.
#[derive(Clone, Debug, PartialEq)]
pub struct PaperRecipe {
    /// The hidden layers of each network.
    pub layers: usize,
    /// The units in each hidden layer.
    pub units: usize,
    /// Whether each layer's activation has a trainable slope.
    pub adaptive: bool,
    /// The loss weight of the upstream face.
    pub upstream_weight: f64,
    /// H in the unit for which the loss weights are meant.
    pub reservoir: f64,
    /// The steps of Adam.
    pub steps: usize,
    /// The steps taken at the rate 1e-3. The rest are at 1e-4.
    pub fast_steps: usize,
    /// The explicit strategy's candidates, in multiples of 16,384 to the whole rectangle.
    pub density: usize,
    /// The largest |φ - y|/H at which a candidate counts as part of the free surface.
    pub epsilon: f64,
}

impl PaperRecipe {
    /// The paper's settings for one of its cases. Any other dam gets those of case 2.
    pub fn for_dam(dam: &RectangularDam) -> Self {
        let [is_first, _, is_third] =
            RectangularDam::CASES.map(|case| case.scaled() == dam.scaled());
        Self {
            layers: if is_third { 8 } else { 4 },
            units: 100,
            adaptive: is_third,
            upstream_weight: if is_first { 1.0 } else { 100.0 },
            reservoir: if is_first { 2.0 } else { 1.0 },
            steps: if is_first { 40_000 } else { 50_000 },
            fast_steps: 20_000,
            density: 50,
            epsilon: 1e-5,
        }
    }

    /// The same recipe over another number of steps, with the schedule scaled to match.
    #[must_use]
    pub fn with_steps(self, steps: usize) -> Self {
        let fast_steps =
            (self.fast_steps as f64 / self.steps as f64 * steps as f64).round() as usize;
        Self {
            steps,
            fast_steps,
            ..self
        }
    }

    /// Trains to the last step. [`Pinn::check`] says whether the result has converged.
    ///
    /// # Panics
    /// If the layers have no units.
    pub fn train(
        &self,
        dam: &RectangularDam,
        strategy: Strategy,
        seed: u64,
        progress: &Progress,
    ) -> Result<Pinn, Cancelled> {
        let networks = Networks::new(self, strategy);
        let loss = Loss::new(self, &dam.scaled(), strategy, seed);
        let mut parameters = networks.glorot(seed);
        let mut adam = Adam::new(parameters.len(), 1e-3);
        let mut losses = Vec::new();
        for step in 0..self.steps {
            if step == self.fast_steps {
                adam.rate = 1e-4;
            }
            let (value, gradient) =
                networks.differentiate(&parameters, |networks| loss.evaluate::<f32>(networks));
            adam.step(&mut parameters, &gradient);
            losses.push(value);
            progress.report(TRAINING_STEPS, step + 1, Some(self.steps))?;
        }
        let mut modules = networks
            .effective(&parameters)
            .into_iter()
            .map(|(architecture, parameters)| Module::new(architecture, &parameters));
        let model = PaperModel {
            width: dam.scaled().width(),
            field: modules.next().expect("there is always a field network"),
            surface: modules.next(),
        };
        let last = &losses[losses.len().saturating_sub(LAST_STEPS)..];
        Ok(Pinn::new(
            dam,
            Box::new(model),
            last.iter().sum::<f64>() / last.len() as f64,
            Limits::PAPER_RECIPE,
            TrainingLog {
                losses,
                stop: Stop::IterationLimit,
            },
        ))
    }
}

fn coordinates(points: &[Point]) -> Vec<Jet> {
    points
        .iter()
        .flat_map(|&[x, y]| [Jet::x(x), Jet::y(y)])
        .collect()
}

struct PaperModel {
    width: f64,
    field: Module,
    surface: Option<Module>,
}

impl PaperModel {
    fn contour(&self, xs: &[f64]) -> Vec<f64> {
        const CANDIDATES: usize = 50;
        let column =
            |&x| (0..CANDIDATES).map(move |i| [x, 1.05 * i as f64 / (CANDIDATES - 1) as f64]);
        let columns: Vec<_> = xs.iter().flat_map(column).collect();
        let crossings = lowest_crossings(&columns, CANDIDATES, |points| self.heads(points));
        crossings.into_iter().map(Crossing::height).collect()
    }
}

impl Approximation for PaperModel {
    fn heads(&self, points: &[Point]) -> Vec<Jet> {
        self.field.jets(&coordinates(points))
    }

    fn surface(&self, xs: &[f64]) -> Vec<f64> {
        if let Some(surface) = &self.surface {
            let inputs: Vec<_> = xs.iter().map(|&x| Jet::x(x)).collect();
            return surface
                .jets(&inputs)
                .iter()
                .map(|height| height.value)
                .collect();
        }
        // Beyond the last clear section, the contour goes on as a line.
        let near = LAST_CLEAR_SECTION * self.width;
        let run = self.width - near;
        let ends = self.contour(&[near - run, near]);
        let slope = (ends[1] - ends[0]) / run;
        let clear: Vec<_> = xs.iter().map(|x| x.min(near)).collect();
        (self.contour(&clear).iter().zip(xs))
            .map(|(height, x)| height + slope * (x - near).max(0.0))
            .collect()
    }

    fn tensors(&self) -> Vec<(String, Tensor)> {
        let surface = self
            .surface
            .iter()
            .flat_map(|surface| surface.tensors("surface"));
        self.field.tensors("field").chain(surface).collect()
    }
}
