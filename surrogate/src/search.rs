//! The paper's comparison of architectures, activations and optimisers.

use nn::Activation;
use progress::{Progress, Tally};
use rayon::prelude::*;
use serde::Serialize;

use crate::fit::Fit;
use crate::training::TEST_FOLDS;
use crate::{Optimiser, Recipe, Samples, Scores, TrainError, Training};

/// The most rows that each candidate is fitted to. The paper's had 1,326.
pub const SEARCH_ROWS: usize = 8000;

/// Largest first, so that no thread starts a long fit last.
const HIDDEN_LAYERS: [&[usize]; 7] = [
    &[100, 100],
    &[100, 50],
    &[50, 50],
    &[100],
    &[30, 20],
    &[10, 10],
    &[7, 7, 7],
];

/// One configuration and its scores.
#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    /// The configuration.
    #[serde(flatten)]
    pub recipe: Recipe,
    /// The steps that its optimiser took.
    pub iterations: usize,
    /// On the rows that it was fitted to.
    pub train: Scores,
    /// On a fifth of the training dams, held back. This ranks it.
    pub validation: Scores,
    /// On the test dams, which have no say in the ranking.
    pub test: Scores,
}

/// The paper's 42 configurations, with its scaling.
pub fn search_grid(max_iterations: usize, seed: u64) -> Vec<Recipe> {
    let mut grid = Vec::new();
    for optimiser in [Optimiser::Lbfgs, Optimiser::Adam] {
        for hidden in HIDDEN_LAYERS {
            for activation in [Activation::Relu, Activation::Logistic, Activation::Tanh] {
                let (hidden, paper) = (hidden.to_vec(), Recipe::paper());
                grid.push(Recipe {
                    hidden,
                    activation,
                    optimiser,
                    max_iterations,
                    seed,
                    ..paper
                });
            }
        }
    }
    grid
}

/// Fits each recipe in parallel, and ranks them, best first.
///
/// The test dams are those of `training`.
pub fn search(
    samples: &Samples,
    training: &Training,
    recipes: &[Recipe],
    progress: &Progress,
) -> Result<Vec<Candidate>, TrainError> {
    recipes
        .iter()
        .try_for_each(|recipe| recipe.check(samples.network_inputs()))?;
    let seed = training.recipe.seed;
    let (train, test) = training.train_and_test(&*training.grouped(samples)?);
    let (train, validation) = train.fold(0, TEST_FOLDS, seed);
    let train = train.ungrouped().some_groups(SEARCH_ROWS, seed);
    let fits = Tally::start(progress, "Ranking networks", recipes.len())?;
    let candidate = |recipe: &Recipe| {
        let fit = Fit::new(&train, recipe, &fits)?;
        Ok(Candidate {
            recipe: recipe.clone(),
            iterations: fit.iterations,
            train: fit.score(&train),
            validation: fit.score(&validation),
            test: fit.score(&test),
        })
    };
    let candidates = recipes.par_iter().with_max_len(1).map(candidate);
    let mut ranking = candidates.collect::<Result<Vec<_>, TrainError>>()?;
    ranking.sort_by(|a, b| a.validation.rmse.total_cmp(&b.validation.rmse));
    Ok(ranking)
}
