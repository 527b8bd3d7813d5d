//! The options that choose a recipe and its assessment.

use clap::ValueEnum;
use surrogate::{Activation, FEATURES, Optimiser, Recipe, Split, Training};

#[derive(clap::Args)]
pub struct Options {
    /// The settings to start from
    #[arg(long, value_enum, ignore_case = true, default_value_t = RecipeName::Default)]
    recipe: RecipeName,
    /// The widths of the hidden layers [default: 30-20]
    #[arg(long, visible_alias = "architecture", value_name = "WIDTHS", value_parser = Widths::parse)]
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
    /// Min-max scaling and L-BFGS, started and stopped as in scikit-learn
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

/// Layers as typed, which may include the inputs and the output.
#[derive(Clone)]
struct Widths {
    text: String,
    widths: Vec<usize>,
    /// Whether it has the paper's A, as in A15-30-20-1.
    is_whole: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum WidthsError {
    #[error("give the hidden layers' widths, as in 30-20, or the whole network, as in A15-30-20-1")]
    Unreadable,
    #[error(
        "--hidden {text} is a network of {given} inputs, but there are {inputs}; \
         give only the hidden layers' widths, as in 30-20"
    )]
    OtherInputs {
        text: String,
        given: usize,
        inputs: usize,
    },
}

impl Widths {
    fn parse(text: &str) -> Result<Self, WidthsError> {
        let whole = text.trim().strip_prefix(['A', 'a']);
        let widths = whole.unwrap_or(text).split(['-', ',']);
        let widths: Result<Vec<usize>, _> = widths.map(|width| width.trim().parse()).collect();
        match (widths, whole) {
            (Ok(widths), _) if whole.is_none() || matches!(widths[..], [_, _, .., 1]) => Ok(Self {
                text: text.into(),
                widths,
                is_whole: whole.is_some(),
            }),
            _ => Err(WidthsError::Unreadable),
        }
    }

    /// A last 1 is the output, since nobody means a hidden layer of one unit just before it.
    /// The first width is then the inputs, if it is their number or the paper's.
    fn hidden(&self, inputs: usize) -> Result<Vec<usize>, WidthsError> {
        match self.widths[..] {
            [given, _, .., 1] if given == inputs => {
                Ok(self.widths[1..self.widths.len() - 1].into())
            }
            [given, _, .., 1] if self.is_whole || given == FEATURES.len() => {
                let text = self.text.clone();
                Err(WidthsError::OtherInputs {
                    text,
                    given,
                    inputs,
                })
            }
            [_, .., 1] => Ok(self.widths[..self.widths.len() - 1].into()),
            _ => Ok(self.widths.clone()),
        }
    }
}

impl Options {
    /// For rows of so many `inputs`.
    pub fn training(&self, inputs: usize) -> Result<Training, WidthsError> {
        let base = match self.recipe {
            RecipeName::Default => Recipe::default(),
            RecipeName::Paper => Recipe::paper(),
        };
        let recipe = Recipe {
            hidden: (self.hidden.as_ref())
                .map_or(Ok(base.hidden), |widths| widths.hidden(inputs))?,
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
        Ok(Training {
            recipe,
            split,
            folds: self.folds,
        })
    }

    pub fn search_iterations(&self) -> usize {
        self.iterations_or(Recipe::paper().max_iterations)
    }

    fn iterations_or(&self, default: usize) -> usize {
        self.max_iter.map_or(default, |count| count as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(text: &str, inputs: usize) -> Result<Vec<usize>, WidthsError> {
        Widths::parse(text)?.hidden(inputs)
    }

    #[test]
    fn every_way_to_write_a_network_gives_its_hidden_layers() {
        for text in [
            "30-20",
            "30,20",
            "30-20-1",
            "15-30-20-1",
            "A15-30-20-1",
            "a15, 30, 20, 1",
        ] {
            assert_eq!(hidden(text, 15), Ok(vec![30, 20]), "{text}");
        }
        assert_eq!(hidden("7-7-7-1", 15), Ok(vec![7, 7, 7]));
        assert_eq!(hidden("100-1", 15), Ok(vec![100]));
        assert_eq!(hidden("15-30-20", 15), Ok(vec![15, 30, 20]));
        assert_eq!(hidden("1", 15), Ok(vec![1]));
    }

    #[test]
    fn a_network_for_other_inputs_is_refused() {
        for (text, inputs) in [("A30-20-1", 15), ("A15-30-20-1", 2), ("15-30-20-1", 16)] {
            let error = hidden(text, inputs).unwrap_err();
            assert!(matches!(error, WidthsError::OtherInputs { .. }), "{text}");
        }
        for text in ["A15-30-20", "A15-1", "30-", ""] {
            assert_eq!(hidden(text, 15), Err(WidthsError::Unreadable), "{text}");
        }
    }
}
