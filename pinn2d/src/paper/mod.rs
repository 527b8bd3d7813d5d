//! The paper's own recipe: wide networks, soft boundary conditions and Adam.

mod loss;
mod networks;
mod threshold;

use candle_core::Tensor;
use nn::{Adam, Jet, Stop};
use progress::{Cancelled, Progress};

use self::loss::Loss;
use self::networks::Networks;
use crate::contour::lowest_crossings;
use crate::model::{Approximation, Module};
use crate::{Pinn, Point, RectangularDam, Strategy, TRAINING_STEPS, TrainingLog};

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
    /// The steps of Adam.
    pub steps: usize,
    /// The steps taken at the rate 1e-3. The rest are at 1e-4.
    pub fast_steps: usize,
    /// How many times denser than the interior points the explicit strategy's candidates lie.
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

    /// Trains to the last step. Expect the result to fail its [`Pinn::check`].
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
        let last = losses.last().copied().unwrap_or(f64::INFINITY);
        Ok(Pinn::new(
            dam,
            Box::new(model),
            last,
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
    fn contour(&self, x: f64) -> f64 {
        const CANDIDATES: usize = 200;
        let column: Vec<_> = (0..CANDIDATES)
            .map(|i| [x, 1.05 * i as f64 / (CANDIDATES - 1) as f64])
            .collect();
        lowest_crossings(&column, CANDIDATES, |points| self.heads(points))[0].height()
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
        // φ - y is zero all along the seepage face, so its sign there is noise: extend the contour.
        let [far, near] = [0.95, 0.975].map(|share| share * self.width);
        let (at_far, at_near) = (self.contour(far), self.contour(near));
        let height = |&x: &f64| {
            if x <= near {
                self.contour(x)
            } else {
                at_near + (at_near - at_far) * (x - near) / (near - far)
            }
        };
        xs.iter().map(height).collect()
    }

    fn tensors(&self) -> Vec<(String, Tensor)> {
        let surface = self
            .surface
            .iter()
            .flat_map(|surface| surface.tensors("surface"));
        self.field.tensors("field").chain(surface).collect()
    }
}
