//! `[uncertain]`: what is known of the values that are not known exactly.
//!
//! Each is a function of a standard normal variable of its own, and those are independent.
//!
//! ```
//! use scenarios::input::Document;
//! use scenarios::{ModelFile, dam::Dam};
//!
//! let text = format!("{}\n[uncertain]\n'foundation.soil.ks' = {{ factor = 3 }}", Dam::STARTER);
//! let file = ModelFile::from_document(&Document::parse("dam.toml", &text)?, &[])?;
//! let looser = file.with(&file.uncertain()?.settings(&[2.0]))?;
//! assert_eq!(looser.model.zones[1].soil.ks, 9.0 * file.model.zones[1].soil.ks);
//! # Ok::<(), scenarios::input::InputError>(())
//! ```

mod law;
mod read;
mod scatter;

pub use law::Law;
pub use scatter::Scatter;

use crate::input::{Dimension, Setting};

/// A file's uncertain values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Uncertain {
    /// In the file's order.
    pub inputs: Vec<Input>,
}

/// One uncertain value.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// Its path, as it was written.
    pub path: String,
    /// What it measures.
    pub dimension: Dimension,
    /// Its distribution; for a field, that at any one place.
    pub law: Law,
    /// If it is a conductivity that varies from place to place.
    pub field: Option<Field>,
}

/// The distances in metres over which the correlation of a field's logarithm falls by a factor of e.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    /// In any level direction.
    pub level: f64,
    /// Up and down.
    pub upright: f64,
}

impl Uncertain {
    /// The inputs' values where their standard normal variables are `z`.
    pub fn settings(&self, z: &[f64]) -> Vec<Setting> {
        let setting = |(input, &z): (&Input, _)| Setting::number(&input.path, input.law.at(z));
        self.inputs.iter().zip(z).map(setting).collect()
    }
}
