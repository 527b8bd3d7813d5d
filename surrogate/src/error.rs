use progress::Cancelled;
use thiserror::Error;

use crate::FORMAT_VERSION;

/// Why a model cannot be trained on these samples with these settings.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum TrainError {
    /// The target is also an input, or an input is listed twice.
    #[error("{0} is named twice among the features and the target; name each column once")]
    RepeatedColumn(String),
    /// The inputs, targets and groups describe different numbers of rows.
    #[error("{inputs} inputs and {groups} groups are not {rows} rows of {features} features")]
    Shape {
        /// The number of input values.
        inputs: usize,
        /// The number of group ids.
        groups: usize,
        /// The number of targets.
        rows: usize,
        /// The number of features.
        features: usize,
    },
    /// A value is not a number that can be scaled.
    #[error("column {column} holds {value:e}, but values must be finite and below 1e100")]
    Unusable {
        /// The column's name.
        column: String,
        /// The value.
        value: f64,
    },
    /// There is nothing to learn.
    #[error("{0} is the same in every row, so there is nothing to learn; check the target column")]
    ConstantTarget(String),
    /// Too few dams to hold some back.
    #[error(
        "the complete rows hold {found} {unit}, but at least {needed} are needed to hold some back \
         for testing; add data, or check the column that groups the rows"
    )]
    TooFewGroups {
        /// The number of dams, or of rows when splitting by row.
        found: usize,
        /// The least that will do.
        needed: usize,
        /// `dams` or `rows`.
        unit: &'static str,
    },
    /// One fold has nothing to train on, and each fold needs a dam.
    #[error("{folds} folds are not possible: use 2 to {most}, or 0 to skip cross-validation")]
    Folds {
        /// The number asked for.
        folds: usize,
        /// The most that these samples allow.
        most: usize,
    },
    /// A hidden layer has no units, or there is no hidden layer.
    #[error("a network needs at least one hidden layer, each of at least one unit, as in 30-20")]
    EmptyLayer,
    /// The network is too large for its optimiser.
    #[error(
        "the network has {parameters} parameters, but {optimiser} takes at most {most}; use \
         smaller layers"
    )]
    TooLarge {
        /// Its weights and biases.
        parameters: usize,
        /// The limit.
        most: usize,
        /// The optimiser that sets the limit.
        optimiser: crate::Optimiser,
    },
    /// The watcher stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl TrainError {
    /// Whether the samples or the settings are at fault.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Cancelled(_))
    }
}

/// Why a model file cannot be used. Each message reads on from the file's name.
#[derive(Debug, Error)]
pub enum ModelError {
    /// It is not a safetensors file, or is cut short.
    #[error("is not a whole safetensors file ({0}); give the model.safetensors from training")]
    NotSafetensors(#[from] safetensors::SafeTensorError),
    /// It is some other program's safetensors file.
    #[error("holds no seepwrap model; give the model.safetensors from training")]
    Foreign,
    /// A later release wrote it.
    #[error(
        "has format version {0}, but this release reads up to {FORMAT_VERSION}; update seepwrap, \
         or train the model again"
    )]
    Newer(u64),
    /// It has changed since it was written.
    #[error("is damaged: it is not as it was written; copy it again, or train the model again")]
    Damaged,
    /// Its description cannot be read.
    #[error("has a damaged description ({0}); train the model again")]
    Description(#[from] serde_json::Error),
    /// The parts of its description contradict each other.
    #[error("has a description that contradicts itself; train the model again")]
    Inconsistent,
    /// A tensor is missing or has the wrong shape.
    #[error("has damaged weights ({0}); train the model again")]
    Weights(#[from] candle_core::Error),
}
