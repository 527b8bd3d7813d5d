//! What the readings say of the unknowns, where the model is linear in them.
//!
//! An instrument's error is its noise, and an offset and a gain that no number of readings averages
//! away: the mesh's error, and all that the model lacks. Those two are integrated out, which leaves
//! a small normal matrix for each instrument.

use nalgebra::{DMatrix, DVector};

use super::noise::{Filter, Noise};
use super::outcome::Posterior;
use super::track::{FLOW_OVER_HEAD, Trace, Track};

/// The offset and the gain.
const SYSTEMATIC: usize = 2;
/// The share of the offsets' floor by which the mesh may be out in any other pattern.
const FLOOR_IN_SHAPE: f64 = 0.1;

/// To judge instruments, the prior is taken to be this much wider: a poor guess at a soil is no fault.
pub(super) const PLAUSIBLE: f64 = 2.5;
/// The sizes that the model's imperfection may have.
const IMPERFECTIONS: [f64; 13] = [
    0.0, 1e-4, 2e-4, 4e-4, 8e-4, 1.6e-3, 3.2e-3, 6.4e-3, 0.0125, 0.025, 0.05, 0.1, 0.2,
];
/// It must gain this much deviance.
const PRICE_OF_IMPERFECTION: f64 = 2.0;

/// One instrument's part.
pub(super) struct Evidence {
    /// For every reading, a column for each systematic error.
    shapes: DMatrix<f64>,
    /// The products of those, the slopes and the readings, with the noise whitened.
    products: DMatrix<f64>,
    /// The sizes that they have even in a perfect model, on its mesh.
    floors: [f64; SYSTEMATIC],
}

/// A deviance that is quadratic in the unknowns. Its last row and column are the readings'.
#[derive(Clone)]
pub(super) struct Normal(DMatrix<f64>);

impl Evidence {
    /// From the `used` readings, with the unknowns near `z`.
    pub fn new(
        (track, trace): (&Track, &Trace),
        z: &DVector<f64>,
        used: &[usize],
        noise: Noise,
        floor: f64,
    ) -> Self {
        let computed = trace.at(z);
        let mean = match used.is_empty() {
            true => computed.mean(),
            false => computed.select_rows(used).mean(),
        };
        let shapes = DMatrix::from_columns(&[
            DVector::repeat(computed.len(), 1.0),
            FLOW_OVER_HEAD * computed.add_scalar(-mean),
        ]);
        // The mesh may be out in any pattern, which weighs as noise that does not average away.
        let in_shape = trace.error.shape.hypot(FLOOR_IN_SHAPE * floor);
        let noise = noise.with_white(in_shape * (used.len() as f64).sqrt());
        let value = |index: usize, column: usize| match column.checked_sub(SYSTEMATIC) {
            None => shapes[(index, column)],
            Some(unknown) if unknown < z.len() => trace.slopes[(index, unknown)],
            Some(_) => track.measured[index] - trace.intercepts[index],
        };
        let mut columns = DMatrix::from_fn(used.len(), SYSTEMATIC + z.len() + 1, |row, column| {
            value(used[row], column) / noise.sd
        });
        let filter = Filter::new(noise, &track.times_of(used));
        (columns.as_mut_slice().chunks_mut(used.len().max(1))).for_each(|own| filter.whiten(own));
        Self {
            products: columns.tr_mul(&columns),
            shapes,
            floors: [floor.hypot(trace.error.offset), floor],
        }
    }

    /// With the systematic errors integrated out.
    pub fn normal(&self, imperfection: f64) -> Normal {
        let (_, root, coupling) = self.factor(imperfection);
        let size = coupling.ncols();
        let own = self.products.view((SYSTEMATIC, SYSTEMATIC), (size, size));
        let mut normal = own - coupling.tr_mul(&coupling);
        normal[(size - 1, size - 1)] += 2.0 * root.diagonal().map(f64::ln).sum();
        Normal(normal)
    }

    /// The mean and the variance of every reading, less its noise, with the instrument's
    /// systematic errors as its fitted readings show them.
    pub fn predict(
        &self,
        trace: &Trace,
        imperfection: f64,
        posterior: &Posterior,
    ) -> [DVector<f64>; 2] {
        let (sizes, root, coupling) = self.factor(imperfection);
        let mut shapes = sizes * self.shapes.transpose();
        root.solve_lower_triangular_unchecked_mut(&mut shapes);
        let (learnt, count) = (shapes.tr_mul(&coupling), posterior.mean.len());
        let slopes = &trace.slopes - learnt.columns(0, count);
        let by_unknowns = (&slopes * &posterior.covariance).component_mul(&slopes);
        [
            &trace.intercepts + learnt.column(count) + slopes * &posterior.mean,
            by_unknowns.column_sum() + shapes.map(|own| own * own).row_sum_tr(),
        ]
    }

    /// The systematic errors' sizes, the root of their precision, and the other columns in its terms.
    fn factor(&self, imperfection: f64) -> (DMatrix<f64>, DMatrix<f64>, DMatrix<f64>) {
        let sizes = self.floors.map(|floor| floor.hypot(imperfection));
        let sizes = DMatrix::from_partial_diagonal(SYSTEMATIC, SYSTEMATIC, &sizes);
        let rows = &sizes * self.products.rows(0, SYSTEMATIC);
        let root = root(rows.columns(0, SYSTEMATIC) * &sizes, 1.0);
        let mut coupling = rows.columns_range(SYSTEMATIC..).into_owned();
        root.solve_lower_triangular_unchecked_mut(&mut coupling);
        (sizes, root, coupling)
    }
}

impl Normal {
    /// That of several instruments.
    pub fn sum<'a>(unknowns: usize, parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let zeros = DMatrix::zeros(unknowns + 1, unknowns + 1);
        Self(parts.into_iter().fold(zeros, |sum, own| sum + &own.0))
    }

    /// With one part replaced by another.
    pub fn exchange(&self, old: &Self, new: &Self) -> Self {
        Self(&self.0 - &old.0 + &new.0)
    }

    /// Each unknown's precision from the readings, if all the others were known.
    pub fn information(&self) -> DVector<f64> {
        self.0.diagonal().remove_row(self.0.nrows() - 1)
    }

    /// Under a prior that is `width` times the stated one.
    pub fn posterior(&self, width: f64) -> Posterior {
        let (root, pull) = self.factor(width);
        let mut inverse = DMatrix::identity(pull.len(), pull.len());
        root.solve_lower_triangular_unchecked_mut(&mut inverse);
        Posterior {
            mean: inverse.tr_mul(&pull),
            covariance: inverse.tr_mul(&inverse),
        }
    }

    /// Minus twice the logarithm of the readings' likelihood over all plausible unknowns.
    pub fn deviance(&self) -> f64 {
        let (root, pull) = self.factor(PLAUSIBLE);
        self.0[(pull.len(), pull.len())] - pull.norm_squared()
            + 2.0 * root.diagonal().map(f64::ln).sum()
    }

    fn factor(&self, width: f64) -> (DMatrix<f64>, DVector<f64>) {
        let count = self.0.nrows() - 1;
        let root = root(self.0.view((0, 0), (count, count)).into(), width.powi(-2));
        let mut pull: DVector<f64> = self.0.column(count).rows(0, count).into();
        root.solve_lower_triangular_unchecked_mut(&mut pull);
        (root, pull)
    }
}

/// Cholesky's factor of `matrix` with `prior` added to its diagonal, and more if rounding needs it.
fn root(matrix: DMatrix<f64>, prior: f64) -> DMatrix<f64> {
    let identity = DMatrix::identity(matrix.nrows(), matrix.nrows());
    let mut priors = std::iter::successors(Some(prior), |own| Some(4.0 * own)).take(60);
    let root = priors.find_map(|prior| (&matrix + prior * &identity).cholesky());
    root.map_or(identity, |own| own.unpack())
}

/// Each instrument's normal matrix, for each size that the model's imperfection may have.
pub(super) struct Candidates(pub Vec<(f64, Vec<Normal>)>);

impl Candidates {
    pub fn new(evidence: &[Evidence], least: f64) -> Self {
        let at = |size: f64| (size, evidence.iter().map(|own| own.normal(size)).collect());
        Self(
            (IMPERFECTIONS
                .into_iter()
                .filter(|&size| size >= least)
                .map(at))
            .collect(),
        )
    }

    /// The likeliest size with its deviance, given how its instruments' parts are to be added up.
    pub fn best(&self, total: impl Fn(usize, &[Normal]) -> Normal) -> (usize, f64) {
        let judged = self.0.iter().enumerate().map(|(index, (size, parts))| {
            let price = if *size > 0.0 {
                PRICE_OF_IMPERFECTION
            } else {
                0.0
            };
            (index, total(index, parts).deviance() + price)
        });
        (judged.min_by(|a, b| a.1.total_cmp(&b.1))).expect("there are sizes")
    }
}
