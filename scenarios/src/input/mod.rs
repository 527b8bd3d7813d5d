//! Reading TOML files as people write them.
//!
//! Dam, model and study files all go through [`Document`]. Every [`Value`] knows its file, line
//! and key, so that an error can name the place, the value and the fix.
//!
//! ```
//! use scenarios::input::{Dimension, Document};
//!
//! let document = Document::parse("dam.toml", "height = \"100 ft\"\nlength = -2")?;
//! let root = document.root(&["height", "length"])?;
//! assert_eq!(root.required("height")?.positive(Dimension::Length)?, 30.48);
//!
//! let error = root.required("length")?.positive(Dimension::Length).unwrap_err();
//! assert_eq!(error.to_string(), "dam.toml:2: length is -2 but must be above 0");
//! # Ok::<(), scenarios::input::InputError>(())
//! ```

mod document;
mod error;
mod fields;
pub(crate) mod foreign;
mod record;
mod rewrite;
mod setting;
mod shapes;
mod slope;
pub(crate) mod soil;
mod soil_curve;
#[cfg(test)]
mod tests;
mod transient;
mod units;
mod value;

pub use document::{Document, MAX_FILE_BYTES};
pub use error::{InputError, Place, suggestion};
pub use fields::{Fields, unique_names};
pub use record::{MISSING_CODES, RECORD_KEYS};
pub use setting::Setting;
pub use soil::soil_property;
pub use transient::{MAX_OUTPUTS, Transient};
pub use units::{Dimension, UnitError};
pub use value::Value;

/// A number as messages show it: six significant digits, without trailing zeros.
pub fn rounded(number: f64) -> String {
    exactly(format!("{number:.5e}").parse().unwrap_or(number))
}

/// A number with all the digits that it needs to be read back.
pub(crate) fn exactly(number: f64) -> String {
    if number == 0.0 || (1e-3..1e9).contains(&number.abs()) {
        format!("{number}")
    } else {
        format!("{number:e}")
    }
}
