//! The residuals as a least-squares problem.

use nn::{Architecture, DenseJacobian, Jet, LeastSquares, Network, Order};

use super::collocation::{Collocation, Row, SurfaceFlux};
use super::trial::TrialFunction;
use super::{jacobian, surface};
use crate::contour::Crossing;

/// How the surface follows from the parameters.
#[derive(Clone, Debug)]
pub(super) enum Surface {
    /// It stays at the first guess, for the warm-up.
    Guessed,
    /// It is the contour φ = y. One more residual ties the exit height to it.
    Sampled,
    /// It is a second network.
    Learned(Architecture),
}

/// The parameters are the field network's, one for the exit height, and any surface network's.
pub(super) struct Problem<'a> {
    pub first_guess: TrialFunction,
    pub field: &'a Architecture,
    pub collocation: &'a Collocation,
    pub surface: &'a Surface,
    /// What `residuals` last accepted.
    pub state: Option<Evaluation>,
}

/// What one vector of parameters stands for.
pub(super) struct Evaluation {
    pub field: Network<f64>,
    pub trial: TrialFunction,
    pub surface: Option<Network<f64>>,
    /// The surface's height and slope at each column.
    pub tops: Vec<Jet>,
    /// Each row, with the head at its point.
    pub rows: Vec<(Row, Jet)>,
}

impl Problem<'_> {
    /// Each row, with the head at its point.
    pub fn rows(
        &self,
        field: &Network<f64>,
        trial: &TrialFunction,
        tops: &[Jet],
    ) -> Vec<(Row, Jet)> {
        let flux = match self.surface {
            Surface::Guessed => SurfaceFlux::Hinted,
            Surface::Sampled => SurfaceFlux::AcrossContour,
            Surface::Learned(_) => SurfaceFlux::AcrossSlope,
        };
        let rows = self.collocation.rows(trial, tops, flux);
        let points: Vec<_> = rows.iter().map(|row| row.at).collect();
        let heads = trial.heads(&points, |inputs| field.jets(inputs, Order::Laplacian));
        rows.into_iter().zip(heads).collect()
    }

    /// `None` if some column has no surface above the base.
    fn state(&self, parameters: &[f64]) -> Option<Evaluation> {
        let (field, rest) = parameters.split_at(self.field.parameter_count());
        let field = Network::new(self.field.clone(), field);
        let (trial, xs) = (
            self.first_guess.with_exit_moved(rest[0]),
            &self.collocation.columns,
        );
        let (surface, tops): (_, Vec<_>) = match self.surface {
            Surface::Guessed => (None, xs.iter().map(|&x| trial.parabola(x).0).collect()),
            Surface::Sampled => {
                let crossings =
                    surface::sampled(&trial, xs, |inputs| field.jets(inputs, Order::Value));
                let top = |crossing| match crossing {
                    Crossing::At(height) => Some(Jet::constant(height)),
                    Crossing::Nearest(_) => None,
                };
                (None, crossings.into_iter().map(top).collect::<Option<_>>()?)
            }
            Surface::Learned(architecture) => {
                let network = Network::new(architecture.clone(), &rest[1..]);
                let tops =
                    surface::learned(&trial, xs, |inputs| network.jets(inputs, Order::Gradient));
                (Some(network), tops)
            }
        };
        if tops.iter().any(|top| top.value <= 0.0) {
            return None;
        }
        let rows = self.rows(&field, &trial, &tops);
        Some(Evaluation {
            field,
            trial,
            surface,
            tops,
            rows,
        })
    }
}

impl LeastSquares for Problem<'_> {
    type Jacobian = DenseJacobian;

    fn residuals(&mut self, parameters: &[f64]) -> Option<Vec<f64>> {
        let state = self.state(parameters)?;
        let mut residuals: Vec<_> = state
            .rows
            .iter()
            .map(|(row, head)| row.residual(*head).0)
            .collect();
        if matches!(self.surface, Surface::Sampled) {
            residuals.push(state.tops.last()?.value - state.trial.exit);
        }
        self.state = Some(state);
        Some(residuals)
    }

    fn jacobian(&mut self, parameters: &[f64]) -> DenseJacobian {
        let state = self.state.as_ref().expect("the residuals come first");
        DenseJacobian::new(
            parameters.len(),
            jacobian::entries(self, state, parameters.len()),
        )
    }
}
