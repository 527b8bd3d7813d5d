//! Each input's share of a result's variance, from the samples that are already solved.
//!
//! The result is fitted by Hermite polynomials of the standard normal variables. These are
//! orthonormal, so the square of a term's coefficient is its variance.

use nalgebra::{DMatrix, DVector};

use super::scores::NOISE;

/// A fit has at least so many samples for each term beyond the linear ones.
const SAMPLES_PER_TERM: usize = 5;

#[derive(Clone, Copy)]
enum Term {
    Mean,
    /// A variable and a degree.
    Power(usize, usize),
    Product(usize, usize),
}

impl Term {
    fn at(self, variables: &DVector<f64>) -> f64 {
        match self {
            Self::Mean => 1.0,
            Self::Product(first, second) => variables[first] * variables[second],
            Self::Power(index, degree) => {
                let x = variables[index];
                [
                    x,
                    (x * x - 1.0) / 2f64.sqrt(),
                    (x * x - 3.0) * x / 6f64.sqrt(),
                ][degree - 1]
            }
        }
    }
}

/// Each variable's share, with half of each interaction that it has a part in, and then the share
/// that they leave unexplained. `None` if the result does not vary, or the samples are too few.
pub(super) fn shares(samples: &[(DVector<f64>, f64)]) -> Option<(Vec<f64>, f64)> {
    let (count, variables) = (samples.len(), samples.first()?.0.len());
    let terms = terms(variables, count / SAMPLES_PER_TERM);
    let spare = count
        .checked_sub(terms.len())
        .filter(|&spare| spare > variables)?;
    let mut moments = DMatrix::zeros(terms.len(), terms.len());
    let mut products = DVector::zeros(terms.len());
    let row = |at: &DVector<f64>| DVector::from_fn(terms.len(), |index, _| terms[index].at(at));
    for (at, value) in samples {
        let row = row(at);
        moments.syger(1.0, &row, &row, 1.0);
        products.axpy(*value, &row, 1.0);
    }
    let coefficients = moments.cholesky()?.solve(&products);
    let misfits = samples
        .iter()
        .map(|(at, value)| (value - row(at).dot(&coefficients)).powi(2));
    let unexplained = misfits.sum::<f64>() / spare as f64;
    let mut variances = vec![0.0; variables];
    for (&term, coefficient) in terms.iter().zip(&coefficients) {
        // What is unexplained lends every term a little by chance.
        let variance = coefficient * coefficient - unexplained / spare as f64;
        match term {
            Term::Mean => {}
            Term::Power(index, _) => variances[index] += variance,
            Term::Product(first, second) => {
                variances[first] += variance / 2.0;
                variances[second] += variance / 2.0;
            }
        }
    }
    variances.iter_mut().for_each(|own| *own = own.max(0.0));
    let whole = variances.iter().sum::<f64>() + unexplained;
    let shares = variances.iter().map(|own| own / whole).collect();
    (whole > NOISE * NOISE).then_some((shares, unexplained / whole))
}

/// The linear terms, and each further kind while there is `room` for all of it.
fn terms(variables: usize, room: usize) -> Vec<Term> {
    const MOST: usize = 400;
    let powers = |degree| Vec::from_iter((0..variables).map(|index| Term::Power(index, degree)));
    let products =
        (0..variables).flat_map(|one| (0..one).map(move |other| Term::Product(one, other)));
    let mut terms = [vec![Term::Mean], powers(1)].concat();
    for more in [powers(2), powers(3), products.collect()] {
        if terms.len() + more.len() <= room.min(MOST) {
            terms.extend(more);
        }
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::risk::space::Space;

    #[test]
    fn a_polynomial_has_its_exact_shares() {
        let space = Space {
            variables: 4,
            fields: 0,
            seed: 0,
        };
        // The terms' variances are 9, 2 and 4, and the last is shared.
        let sample = |index| {
            let u = space.plain(index).variables;
            let value = 7.0 + 3.0 * u[0] + u[1] * u[1] + 2.0 * u[0] * u[2];
            (u, value)
        };
        let (found, unexplained) = shares(&Vec::from_iter((0..200).map(sample))).unwrap();
        let expected = [11.0, 2.0, 2.0, 0.0].map(|own| own / 15.0);
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-9),
            "{found:?}"
        );
        assert!(unexplained < 1e-12);
    }
}
