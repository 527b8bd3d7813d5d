//! The options that choose a recipe and its assessment.

use clap::ValueEnum;
use surrogate::{Activation, Optimiser, Recipe, Split, Training};

#[derive(clap::Args)]
pub struct Options {
    /// The settings to start from
    #[arg(long, value_enum, ignore_case = true, default_value_t = RecipeName::Default)]
    recipe: RecipeName,
    /// The widths of the hidden layers [default: 30-20]
    #[arg(long, visible_alias = "architecture", value_name = "WIDTHS", value_parser = hidden_widths)]
    hidden: Option<Widths>,
    /// The hidden layers' activation [default: tanh]
    #[arg(long, value_enum, ignore_case = true)]
    activation: Option<ActivationName>,
    /// What fits the weights [default: the recipe's]
    #[arg(long, alias = "optimizer", value_enum, ignore_case = true)]
    optimiser: Option<OptimiserName>,
    /// The most steps of the optimiser; for Adam, passes over the rows [default: the recipe's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_iter: Option<u32>,
    /// Folds of the cross-validation; 0 skips it and the learning curve
    #[arg(long, value_name = "K", default_value_t = Training::default().folds)]
    folds: usize,
    /// What to keep together when holding rows back
    #[arg(long, value_enum, ignore_case = true, default_value_t = SplitName::Dams)]
    split: SplitName,
    /// Fixes the first weights and the splits: the same seed gives the same model
    #[arg(long, value_name = "N", default_value_t = Recipe::default().seed)]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum RecipeName {
    /// Dimensionless inputs and preconditioned L-BFGS
    Default,
    /// Min-max scaling and 2,000 iterations of L-BFGS
    Paper,
}

#[derive(Clone, Copy, ValueEnum)]
enum ActivationName {
    Relu,
    #[value(alias = "sigmoid")]
    Logistic,
    Tanh,
}

#[derive(Clone, Copy, ValueEnum)]
enum OptimiserName {
    Adam,
    #[value(alias = "l-bfgs")]
    Lbfgs,
    LmLbfgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum SplitName {
    /// Score on dams that the network never saw
    Dams,
    /// The paper's protocol, which is optimistic: each dam is on both sides
    Rows,
}

#[derive(Clone)]
struct Widths(Vec<usize>);

#[derive(Debug, thiserror::Error)]
#[error("give the hidden layers' widths, as in 30-20, or the whole network, as in A15-30-20-1")]
struct WidthsError;

fn hidden_widths(text: &str) -> Result<Widths, WidthsError> {
    let whole = text.strip_prefix(['A', 'a']);
    let widths = whole
        .unwrap_or(text)
        .split(['-', ','])
        .map(|width| width.trim().parse());
    let widths: Vec<usize> = widths.collect::<Result<_, _>>().map_err(|_| WidthsError)?;
    match (&widths[..], whole) {
        // Nobody means a hidden layer of one unit just before the output.
        ([_, hidden @ .., 1], _) if !hidden.is_empty() => Ok(Widths(hidden.to_vec())),
        (_, None) => Ok(Widths(widths)),
        (_, Some(_)) => Err(WidthsError),
    }
}

impl Options {
    pub fn training(&self) -> Training {
        let base = match self.recipe {
            RecipeName::Default => Recipe::default(),
            RecipeName::Paper => Recipe::paper(),
        };
        let recipe = Recipe {
            hidden: self.hidden.clone().map_or(base.hidden, |widths| widths.0),
            activation: self.activation.map_or(base.activation, |name| match name {
                ActivationName::Relu => Activation::Relu,
                ActivationName::Logistic => Activation::Logistic,
                ActivationName::Tanh => Activation::Tanh,
            }),
            optimiser: self.optimiser.map_or(base.optimiser, |name| match name {
                OptimiserName::Adam => Optimiser::Adam,
                OptimiserName::Lbfgs => Optimiser::Lbfgs,
                OptimiserName::LmLbfgs => Optimiser::LmLbfgs,
            }),
            max_iterations: self.iterations_or(base.max_iterations),
            scaling: base.scaling,
            seed: self.seed,
        };
        let split = match self.split {
            SplitName::Dams => Split::Dams,
            SplitName::Rows => Split::Rows,
        };
        Training {
            recipe,
            split,
            folds: self.folds,
        }
    }

    pub fn search_iterations(&self) -> usize {
        self.iterations_or(Recipe::paper().max_iterations)
    }

    fn iterations_or(&self, default: usize) -> usize {
        self.max_iter.map_or(default, |count| count as usize)
    }
}
