//! The paper's loss: weighted mean squares over points that are drawn once.

use nn::{Jet, Network, Order, Real};
use rayon::prelude::*;

use super::points::{BASE_CANDIDATES, INTERIOR_POINTS, Sampler};
use super::threshold::Candidates;
use super::{LAST_CLEAR_SECTION, PaperRecipe, coordinates};
use crate::condition::{flux_across_contour, flux_across_slope};
use crate::{Point, RectangularDam, Strategy};

/// Threads take whole terms, and the terms are added in order, so results never depend on them.
const POINTS_PER_TERM: usize = 64;

const EXPLICIT_FLUX_WEIGHT: f64 = 1e4;
const IMPLICIT_FLUX_WEIGHT: f64 = 1e3;
const IMPLICIT_HEAD_WEIGHT: f64 = 1e2;

pub(super) struct Loss {
    dam: RectangularDam,
    upstream_weight: f64,
    /// In the paper's units a squared head is this much larger, and a squared Laplacian this much smaller.
    head_scale: f64,
    terms: Vec<Term>,
}

enum Term {
    Interior(Vec<Point>),
    Upstream(Vec<Point>),
    /// From the bottom up. Only its wet part counts.
    Downstream(Vec<Point>),
    Base(Vec<Point>),
    /// The positions at which the surface network is asked.
    LearnedSurface(Vec<Jet>),
    SampledSurface(Candidates),
}

impl Loss {
    pub fn new(recipe: &PaperRecipe, dam: &RectangularDam, strategy: Strategy, seed: u64) -> Self {
        let mut sampler = Sampler::new(seed);
        let (origin, toe) = ([0.0, 0.0], [dam.width(), 0.0]);
        let mut terms: Vec<_> = (sampler.interior(dam).chunks(POINTS_PER_TERM))
            .map(|points| Term::Interior(points.to_vec()))
            .collect();
        terms.extend([
            Term::Upstream(sampler.boundary(origin, [0.0, 1.0])),
            Term::Downstream(sampler.boundary(toe, [dam.width(), 1.0])),
            Term::Base(sampler.boundary(origin, toe)),
        ]);
        terms.push(match strategy {
            Strategy::Implicit => {
                let points = sampler.boundary(origin, toe);
                Term::LearnedSurface(points.iter().map(|&[x, _]| Jet::x(x)).collect())
            }
            Strategy::Explicit => Term::SampledSurface(sampler.candidates(recipe, dam)),
        });
        Self {
            dam: *dam,
            upstream_weight: recipe.upstream_weight,
            head_scale: recipe.reservoir.powi(2),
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
        let field = &networks[0];
        let fixed_head = |points: &[Point], weight: f64, level: f64| {
            let weight = weight * self.head_scale / points.len() as f64;
            squares(field, points, Order::Value, weight, |[_, y], head| {
                (head.value - y.max(level), Jet::constant(1.0))
            })
        };
        match term {
            Term::Interior(points) => {
                let weight = 1.0 / (self.head_scale * INTERIOR_POINTS as f64);
                let by_laplacian = Jet {
                    laplacian: 1.0,
                    ..Jet::ZERO
                };
                squares(field, points, Order::Laplacian, weight, |_, head| {
                    (head.laplacian, by_laplacian)
                })
            }
            Term::Upstream(points) => fixed_head(points, self.upstream_weight, 1.0),
            Term::Downstream(points) => {
                let submerged = points.partition_point(|&[_, y]| y <= self.dam.tailwater());
                let wet = self.wet_count(points, networks).max(submerged);
                fixed_head(&points[..wet], 1.0, self.dam.tailwater())
            }
            Term::Base(points) => {
                let weight = 1.0 / points.len() as f64;
                squares(field, points, Order::Gradient, weight, |_, head| {
                    (head.dy, Jet::y(0.0))
                })
            }
            Term::SampledSurface(candidates) => {
                let points =
                    candidates.on_surface(|points| field.jets(&coordinates(points), Order::Value));
                // The paper's N_Fs is taken as a fixed count. As that of the points kept, it gives
                // this term such weight that Adam never meets the conditions on the faces.
                let weight = EXPLICIT_FLUX_WEIGHT / BASE_CANDIDATES as f64;
                squares(field, &points, Order::Gradient, weight, |_, head| {
                    flux_across_contour(head)
                })
            }
            Term::LearnedSurface(xs) => learned_surface(field, &networks[1], xs, self.head_scale),
        }
    }

    /// How many points of the downstream `face`, from the bottom up, lie under the present surface.
    fn wet_count<T: Real>(&self, face: &[Point], networks: &[Network<T>]) -> usize {
        let width = self.dam.width();
        if let Some(surface) = networks.get(1) {
            let exit = surface.forward(&[T::from_f64(width)])[0].to_f64();
            return face.partition_point(|&[_, y]| y <= exit);
        }
        let inside: Vec<_> = (face.iter())
            .map(|&[_, y]| [LAST_CLEAR_SECTION * width, y])
            .collect();
        let heads = networks[0].jets(&coordinates(&inside), Order::Value);
        (heads.iter().zip(face))
            .rposition(|(head, &[_, y])| head.value >= y)
            .map_or(0, |highest| highest + 1)
    }
}

/// The weighted sum of squares. `residual` gives its value and its derivatives by the parts of the head's jet.
fn squares<T: Real>(
    field: &Network<T>,
    points: &[Point],
    order: Order,
    weight: f64,
    residual: impl Fn(Point, Jet) -> (f64, Jet),
) -> (f64, Vec<T>) {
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
fn learned_surface<T: Real>(
    field: &Network<T>,
    surface: &Network<T>,
    xs: &[Jet],
    head_scale: f64,
) -> (f64, Vec<T>) {
    let tops = surface.jets(xs, Order::Gradient);
    let points: Vec<_> = xs
        .iter()
        .zip(&tops)
        .map(|(x, top)| [x.value, top.value])
        .collect();
    let [flux_weight, head_weight] = [IMPLICIT_FLUX_WEIGHT, IMPLICIT_HEAD_WEIGHT * head_scale]
        .map(|weight| weight / xs.len() as f64);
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
            reservoir: 2.0,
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
