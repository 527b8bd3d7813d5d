//! A network that predicts the length of a wraparound wall, or any result of a study.
//!
//! [`Predictor::built_in`] is trained on finite-element solutions, and gives the length that reduces
//! the gradient at a probe by a given share. [`Training`] makes and assesses a model from any
//! [`Samples`], and [`search`] ranks the paper's 42 configurations.
//!
//! ```
//! use surrogate::Predictor;
//!
//! // km, H, im, ij, Bc, zs, Wa, Lt, E, kf, T, X, Y, Z, Rg
//! let mut row = [
//!     8.25e-5, 30.0, 2.5, 2.0, 10.0, 26.0, 2.0, 25.0, 1.0, 1e-3, 0.0, 93.3, 0.0, 0.0, 0.8,
//! ];
//! let length = Predictor::built_in().predict_one(&row);
//! assert!(length.in_range());
//! println!("{:.0} m, within {:.0} to {:.0} m", length.value, length.low, length.high);
//!
//! // With a cutoff, its depth narrows the interval.
//! row[10] = 1.0;
//! let flagged = Predictor::built_in().predict_one(&row);
//! let measured = Predictor::built_in().predict_with_depths(&row, &[8.0])[0];
//! assert!(measured.high - measured.low < flagged.high - flagged.low);
//!
//! row[1] = 300.0;
//! assert!(!Predictor::built_in().predict_one(&row).in_range());
//! ```

mod assess;
mod cutoff;
mod dam;
mod encoding;
mod error;
mod fit;
mod input;
mod model;
mod recipe;
mod samples;
mod search;
mod split;
mod training;
mod values;

pub use assess::{CrossValidation, Importance, LearningPoint, Scores};
pub use cutoff::CUTOFF_DEPTH;
pub use dam::{FEATURES, TARGET};
pub use error::{ModelError, TrainError};
pub use fit::Checkpoint;
pub use input::Kind;
pub use model::{FORMAT_VERSION, LEAST_INTERVAL_DAMS, OutOfRange, Prediction, Predictor, Record};
pub use nn::{Activation, Stop};
pub use recipe::{Optimiser, Recipe, Scaling};
pub use samples::Samples;
pub use search::{Candidate, SEARCH_ROWS, search, search_grid};
pub use split::Split;
pub use training::{Trained, Training};
pub use values::{Cells, DAM_VALUES, DamColumns, DamValue, Role};
