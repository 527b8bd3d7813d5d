//! Fits a model's uncertain values to its readings, and judges each instrument.
//!
//! The unknowns are the standard normal variables of `[uncertain]`. `forward` computes the
//! readings and their derivatives; `regression` weighs them, with each instrument's own
//! `noise` and systematic errors; `judge` finds those that have gone wrong; and `fit` goes
//! round until nothing changes.
//!
//! ```
//! use analysis::Options;
//! use analysis::calibrate::calibrate;
//! use scenarios::ModelFile;
//! use scenarios::input::Document;
//! use scenarios::readings::Readings;
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("readings.csv");
//!
//! let text = r#"
//!     zone = [{ name = "sand", outline = [[0, 0], [10, 0], [10, 1], [0, 1]], soil = "sand" }]
//!     boundary = [
//!         { name = "pool", along = [[0, 0], [0, 1]], head = 12 },
//!         { name = "toe", along = [[10, 0], [10, 1]], head = 2 },
//!     ]
//!     uncertain = { "zone.sand.soil.ks" = { factor = 3 } }"#;
//! let file = ModelFile::from_document(&Document::parse("block.toml", text)?, &[])?;
//! std::fs::write(&path, "date,pool,outflow_toe (L/s/m)\n2024-01-31,7,0.1\n")?;
//! let found = calibrate(&file, &Readings::read(&file, &path)?, None, &Options::default())?;
//! assert!((found.parameters[0].value / 2e-4 - 1.0).abs() < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dry;
mod error;
mod fit;
mod forward;
mod judge;
mod noise;
mod outcome;
mod regression;
mod summary;
mod track;
mod unknowns;
mod weights;

pub use error::CalibrationError;
pub use forward::SOLVES;
pub use outcome::{Calibration, Comparison, Flag, Parameter, Posterior, Sight, Status, Verdict};
use scenarios::ModelFile;
use scenarios::readings::Readings;
use unknowns::Unknowns;

use crate::Options;

/// Fits every value in the file's `[uncertain]`. With `until`, only so many of the record's rows are
/// fitted, and the rest are judged against what those predict.
pub fn calibrate(
    file: &ModelFile,
    readings: &Readings,
    until: Option<usize>,
    options: &Options,
) -> Result<Calibration, CalibrationError> {
    let unknowns = Unknowns::new(file)?;
    unknowns.refuse_geometry()?;
    fit::fit(&unknowns, readings, until, options)
}

/// The same on the whole record, except that a value that moves the geometry keeps its prior.
pub fn posterior(
    file: &ModelFile,
    readings: &Readings,
    options: &Options,
) -> Result<Calibration, CalibrationError> {
    fit::fit(&Unknowns::new(file)?, readings, None, options)
}

/// The root of the mean square; 0 of none.
fn rms(values: impl IntoIterator<Item = f64>) -> f64 {
    let sums = |(sum, count): (f64, f64), own: f64| (sum + own * own, count + 1.0);
    let (sum, count) = values.into_iter().fold((0.0, 0.0), sums);
    (sum / count.max(1.0)).sqrt()
}
