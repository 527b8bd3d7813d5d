//! Measures of how good a fit is, and of what it depends on.

mod importance;
mod scores;

use progress::{Cancelled, Tally};
use rayon::prelude::*;
use serde::Serialize;

pub use importance::Importance;
pub(crate) use importance::{by_feature, by_physical_group};
pub use scores::Scores;
pub(crate) use scores::{extent, mean_and_deviation, quantile};

use crate::fit::Fit;
use crate::{Recipe, Samples};

/// The learning curve's smaller fits use the training dams divided by these.
pub(crate) const LEARNING_DIVISORS: [usize; 4] = [16, 8, 4, 2];

/// The scores of k networks, each on the fold that neither it nor its scaling saw.
#[derive(Clone, Debug, Serialize)]
pub struct CrossValidation {
    /// The mean R² of the folds.
    pub r2_mean: f64,
    /// Its standard deviation between them.
    pub r2_std: f64,
    /// Each fold's scores.
    pub folds: Vec<Scores>,
}

/// The scores of a network fitted to some of the training dams.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LearningPoint {
    /// The rows that it was fitted to.
    pub rows: usize,
    /// On those rows.
    pub train: Scores,
    /// On all the test rows.
    pub test: Scores,
}

pub(crate) fn cross_validate(
    samples: &Samples,
    recipe: &Recipe,
    folds: usize,
    fits: &Tally,
) -> Result<CrossValidation, Cancelled> {
    let score = |index| {
        let (train, held) = samples.fold(index, folds, recipe.seed.wrapping_add(1));
        Ok(Fit::new(&train, recipe, fits)?.score(&held))
    };
    let folds: Vec<Scores> = (0..folds)
        .into_par_iter()
        .map(score)
        .collect::<Result<_, _>>()?;
    let (r2_mean, r2_std) = mean_and_deviation(folds.iter().map(|fold| fold.r2));
    Ok(CrossValidation {
        r2_mean,
        r2_std,
        folds,
    })
}

pub(crate) fn learning_curve(
    train: &Samples,
    test: &Samples,
    recipe: &Recipe,
    fits: &Tally,
) -> Result<Vec<LearningPoint>, Cancelled> {
    let point = |divisor: usize| {
        let part = train.some_groups(train.group_count().div_ceil(divisor), recipe.seed);
        let fit = Fit::new(&part, recipe, fits)?;
        Ok(LearningPoint {
            rows: part.row_count(),
            train: fit.score(&part),
            test: fit.score(test),
        })
    };
    LEARNING_DIVISORS.into_par_iter().map(point).collect()
}
