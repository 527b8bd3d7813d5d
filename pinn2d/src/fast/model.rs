//! The default recipe's trained networks.

use candle_core::Tensor;
use nn::Jet;

use super::problem::{Problem, Surface};
use super::surface;
use super::trial::TrialFunction;
use crate::Point;
use crate::model::{Approximation, Module, vector};

pub(super) struct FastModel {
    trial: TrialFunction,
    field: Module,
    surface: Option<Module>,
}

impl FastModel {
    pub fn new(problem: &Problem, parameters: &[f64]) -> Self {
        let (field, rest) = parameters.split_at(problem.field.parameter_count());
        Self {
            trial: problem.first_guess.with_exit_moved(rest[0]),
            field: Module::new(problem.field, field),
            surface: match problem.surface {
                Surface::Learned(architecture) => Some(Module::new(architecture, &rest[1..])),
                Surface::Guessed | Surface::Sampled => None,
            },
        }
    }
}

impl Approximation for FastModel {
    fn heads(&self, points: &[Point]) -> Vec<Jet> {
        self.trial.heads(points, |inputs| self.field.jets(inputs))
    }

    fn surface(&self, xs: &[f64]) -> Vec<f64> {
        if let Some(network) = &self.surface {
            let tops = surface::learned(&self.trial, xs, |inputs| network.jets(inputs));
            return tops.iter().map(|top| top.value).collect();
        }
        let crossings = surface::sampled(&self.trial, xs, |inputs| self.field.jets(inputs));
        crossings.iter().map(|crossing| crossing.height()).collect()
    }

    fn tensors(&self) -> Vec<(String, Tensor)> {
        let surface = self
            .surface
            .iter()
            .flat_map(|surface| surface.tensors("surface"));
        let exit = ("exit_height".to_owned(), vector(&[self.trial.exit]));
        self.field
            .tensors("field")
            .chain(surface)
            .chain([exit])
            .collect()
    }
}
