//! The paper's loss: weighted mean squares over points that are drawn once.

use nn::{Jet, Network, Order, Real};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::threshold::Candidates;
use super::{PaperRecipe, coordinates};
use crate::condition::{flux_across_contour, flux_across_slope};
use crate::{Point, RectangularDam, Strategy};

/// The paper gives no counts of points.
const INTERIOR_POINTS: usize = 1024;
const BOUNDARY_POINTS: usize = 128;
/// Threads take whole terms, and the terms are added in order, so results never depend on them.
const POINTS_PER_TERM: usize = 256;

const EXPLICIT_FLUX_WEIGHT: f64 = 1e4;
const IMPLICIT_FLUX_WEIGHT: f64 = 1e3;
const IMPLICIT_HEAD_WEIGHT: f64 = 1e2;

pub(super) struct Loss {
    dam: RectangularDam,
    upstream_weight: f64,
    terms: Vec<Term>,
}

enum Term {
    Interior(Vec<Point>),
    Upstream(Vec<Point>),
    Downstream(Vec<Point>),
    Base(Vec<Point>),
    /// The positions at which the surface network is asked.
    LearnedSurface(Vec<Jet>),
    SampledSurface(Candidates),
}

impl Loss {
    pub fn new(recipe: &PaperRecipe, dam: &RectangularDam, strategy: Strategy, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        // The weights are drawn from stream 0.
        random.set_stream(1);
        let (width, tailwater) = (dam.width(), dam.tailwater());
        let mut draw = |count, [left, bottom]: Point, [right, top]: Point| -> Vec<Point> {
            (0..count)
                .map(|_| {
                    [
                        random.random_range(left..=right),
                        random.random_range(bottom..=top),
                    ]
                })
                .collect()
        };
        let mut terms: Vec<_> = (0..INTERIOR_POINTS / POINTS_PER_TERM)
            .map(|_| Term::Interior(draw(POINTS_PER_TERM, [0.0, 0.0], [width, 1.0])))
            .collect();
        terms.push(Term::Upstream(draw(
            BOUNDARY_POINTS,
            [0.0, 0.0],
            [0.0, 1.0],
        )));
        terms.push(Term::Downstream(draw(
            BOUNDARY_POINTS,
            [width, 0.0],
            [width, 1.0],
        )));
        terms.push(Term::Base(draw(BOUNDARY_POINTS, [0.0, 0.0], [width, 0.0])));
        terms.push(match strategy {
            Strategy::Implicit => {
                let points = draw(BOUNDARY_POINTS, [0.0, 0.0], [width, 0.0]);
                Term::LearnedSurface(points.iter().map(|&[x, _]| Jet::x(x)).collect())
            }
            Strategy::Explicit => {
                let count = (recipe.density * INTERIOR_POINTS) as f64 * (1.0 - tailwater);
                let region = [[0.0, tailwater], [width, 1.0]];
                let points = draw(count.ceil() as usize, region[0], region[1]);
                Term::SampledSurface(Candidates::new(&points, region, recipe.epsilon))
            }
        });
        Self {
            dam: *dam,
            upstream_weight: recipe.upstream_weight,
            terms,
        }
    }

    /// The loss, and its gradient by the parameters of each network in turn.
    pub fn evaluate<T: Real + Into<f64>>(&self, networks: &[Network<T>]) -> (f64, Vec<f64>) {
        let terms: Vec<_> = self
            .terms
            .par_iter()
            .map(|term| self.term(term, networks))
            .collect();
        let mut gradient = vec![
            0.0;
            networks
                .iter()
                .map(|network| network.parameters().len())
                .sum()
        ];
        for (_, part) in &terms {
            gradient
                .iter_mut()
                .zip(part)
                .for_each(|(sum, entry)| *sum += (*entry).into());
        }
        (terms.iter().map(|(value, _)| value).sum(), gradient)
    }

    fn term<T: Real>(&self, term: &Term, networks: &[Network<T>]) -> (f64, Vec<T>) {
        let (field, tailwater) = (&networks[0], self.dam.tailwater());
        let by_value = Jet::constant(1.0);
        match term {
            Term::Interior(points) => {
                let share = points.len() as f64 / INTERIOR_POINTS as f64;
                let by_laplacian = Jet {
                    laplacian: 1.0,
                    ..Jet::ZERO
                };
                mean_square(field, points, Order::Laplacian, share, |_, head| {
                    (head.laplacian, by_laplacian)
                })
            }
            Term::Upstream(points) => mean_square(
                field,
                points,
                Order::Value,
                self.upstream_weight,
                |_, head| (head.value - 1.0, by_value),
            ),
            Term::Downstream(points) => {
                // Only the implicit strategy knows where the seepage face ends.
                let exit = networks.get(1).map_or(1.0, |surface| {
                    surface.forward(&[T::from_f64(self.dam.width())])[0]
                        .to_f64()
                        .max(tailwater)
                });
                let wet: Vec<_> = points.iter().copied().filter(|&[_, y]| y <= exit).collect();
                mean_square(field, &wet, Order::Value, 1.0, |[_, y], head| {
                    (head.value - y.max(tailwater), by_value)
                })
            }
            Term::Base(points) => mean_square(field, points, Order::Gradient, 1.0, |_, head| {
                (head.dy, Jet::y(0.0))
            }),
            Term::SampledSurface(candidates) => {
                let points =
                    candidates.on_surface(|points| field.jets(&coordinates(points), Order::Value));
                mean_square(
                    field,
                    &points,
                    Order::Gradient,
                    EXPLICIT_FLUX_WEIGHT,
                    |_, head| flux_across_contour(head),
                )
            }
            Term::LearnedSurface(xs) => learned_surface(field, &networks[1], xs),
        }
    }
}

/// `residual` gives its value and its derivatives by the parts of the head's jet.
fn mean_square<T: Real>(
    field: &Network<T>,
    points: &[Point],
    order: Order,
    weight: f64,
    residual: impl Fn(Point, Jet) -> (f64, Jet),
) -> (f64, Vec<T>) {
    let weight = weight / points.len() as f64;
    let mut gradient = vec![T::zero(); field.parameters().len()];
    let mut value = 0.0;
    let seed = |index: usize, head| {
        let (residual, by_head) = residual(points[index], head);
        value += weight * residual * residual;
        by_head * (2.0 * weight * residual)
    };
    field.add_jet_gradient(&coordinates(points), order, seed, &mut gradient);
    (value, gradient)
}

/// Both free-surface conditions on y = Fs(x), which reach the surface network through the points' heights and slopes.
fn learned_surface<T: Real>(field: &Network<T>, surface: &Network<T>, xs: &[Jet]) -> (f64, Vec<T>) {
    let tops = surface.jets(xs, Order::Gradient);
    let points: Vec<_> = xs
        .iter()
        .zip(&tops)
        .map(|(x, top)| [x.value, top.value])
        .collect();
    let [flux_weight, head_weight] =
        [IMPLICIT_FLUX_WEIGHT, IMPLICIT_HEAD_WEIGHT].map(|weight| weight / xs.len() as f64);
    let mut gradient = vec![T::zero(); field.parameters().len() + surface.parameters().len()];
    let (of_field, of_surface) = gradient.split_at_mut(field.parameters().len());
    let mut value = 0.0;
    let mut by_tops = Vec::new();
    let seed = |index: usize, head: Jet| {
        let Jet {
            value: height,
            dx: slope,
            ..
        } = tops[index];
        let ((flux, flux_by_head), pressure) =
            (flux_across_slope(head, slope), head.value - height);
        value += flux_weight * flux * flux + head_weight * pressure * pressure;
        let (by_flux, by_pressure) = (2.0 * flux_weight * flux, 2.0 * head_weight * pressure);
        let flux_by_slope = -(head.dx + slope * head.dy) / slope.hypot(1.0).powi(3);
        by_tops.push(Jet {
            value: -by_pressure,
            dx: by_flux * flux_by_slope,
            ..Jet::ZERO
        });
        flux_by_head * by_flux + by_pressure
    };
    let by_points = field.add_jet_gradient(&coordinates(&points), Order::Gradient, seed, of_field);
    let seed = |index: usize, _| by_tops[index] + by_points[2 * index + 1].value;
    surface.add_jet_gradient(xs, Order::Gradient, seed, of_surface);
    (value, gradient)
}

#[cfg(test)]
mod tests {
    use super::super::networks::Networks;
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences_with_adaptive_slopes() {
        let dam = RectangularDam::CASES[2];
        // The threshold takes every candidate, since the choice itself has no gradient.
        let recipe = PaperRecipe {
            layers: 2,
            units: 4,
            density: 1,
            epsilon: 100.0,
            ..PaperRecipe::for_dam(&dam)
        };
        for strategy in Strategy::ALL {
            let (networks, loss) = (
                Networks::new(&recipe, strategy),
                Loss::new(&recipe, &dam, strategy, 3),
            );
            let evaluate =
                |at: &[f64]| networks.differentiate(at, |networks| loss.evaluate::<f64>(networks));
            let start: Vec<_> = networks
                .glorot(3)
                .iter()
                .map(|weight| weight + 0.03)
                .collect();
            for (index, slope) in evaluate(&start).1.into_iter().enumerate() {
                let [below, above] = [-1e-6, 1e-6].map(|step| {
                    let mut moved = start.clone();
                    moved[index] += step;
                    evaluate(&moved).0
                });
                let expected = (above - below) / 2e-6;
                assert!(
                    (slope - expected).abs() < 1e-4 + 1e-6 * expected.abs(),
                    "{strategy} {index}: {slope} against {expected}"
                );
            }
        }
    }
}
