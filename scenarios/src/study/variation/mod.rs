//! A study of any dam or model file: `[study] base = FILE`, with `[vary]` on its paths.
//!
//! ```
//! use scenarios::dam::Dam;
//! use scenarios::input::Document;
//! use scenarios::study::Variation;
//! # let folder = tempfile::tempdir()?;
//!
//! std::fs::write(folder.path().join("dam.toml"), Dam::STARTER)?;
//! let text = r#"
//!     study = { base = "dam.toml", samples = 100 }
//!     vary = { "dam.soil.ks" = { min = 1e-8, max = 1e-6, log = true } }
//! "#;
//! let document = Document::parse(folder.path().join("study.toml"), text)?;
//! let study = Variation::from_document(&document, &[])?;
//! let values = study.values(17);
//! assert_eq!(study.file(&values)?.model.zones[0].soil.ks, values[0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod read;
mod record;
#[cfg(test)]
mod tests;

use super::MAX_SCENARIOS;
use super::factor::{Factor, Spread};
use super::hypercube::quantile;
use crate::ModelFile;
use crate::input::{Dimension, Document, InputError, Setting};

/// A file, and the values that its samples give to some of its paths.
#[derive(Clone, Debug)]
pub struct Variation {
    name: String,
    seed: u64,
    samples: usize,
    base: ModelFile,
    inputs: Vec<Varied>,
    document: Document,
}

/// One line of `[vary]`.
#[derive(Clone, Debug)]
pub struct Varied {
    /// As it was written.
    pub path: String,
    /// What its values are.
    pub kind: Values,
    factor: Factor,
}

/// What a path's values are.
#[derive(Clone, Debug)]
pub enum Values {
    /// Numbers, in SI units.
    Numbers(Dimension),
    /// Anything else, such as soils or outlines, each with its label. A value is a position among them.
    Choices(Vec<(String, Setting)>),
}

impl Varied {
    /// Whether its values are spread evenly in the logarithm, or are levels that span a decade.
    pub fn is_logarithmic(&self) -> bool {
        let [least, most] = meshing::extent(self.factor.landmarks().into_iter());
        least > 0.0
            && match self.factor.spread {
                Spread::Range { log, .. } => log,
                Spread::Levels(_) => most >= 10.0 * least,
            }
    }

    fn setting(&self, value: f64) -> Setting {
        match &self.kind {
            Values::Numbers(_) => Setting::number(&self.path, value),
            Values::Choices(choices) => choices[value as usize].1.clone(),
        }
    }
}

impl Variation {
    /// The same study with this many samples.
    pub fn with_samples(self, samples: usize) -> Result<Self, InputError> {
        let most = MAX_SCENARIOS / self.base.load_cases.len();
        if !(1..=most).contains(&samples) {
            return Err(self.document.place().error(format!(
                "the number of samples is {samples} but must be from 1 to {most}"
            )));
        }
        Ok(Self { samples, ..self })
    }

    /// The same study with another draw of its samples.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The name in the file, or else the file's own.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The seed of the draw.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many samples there are.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// The file that is varied.
    pub fn base(&self) -> &ModelFile {
        &self.base
    }

    /// What is varied, in the file's order.
    pub fn inputs(&self) -> &[Varied] {
        &self.inputs
    }

    /// A value for each input, for the sample with this number from 0.
    ///
    /// The samples are a Latin hypercube, unless they are enough for every combination of levels.
    pub fn values(&self, sample: usize) -> Vec<f64> {
        let factors = self.inputs.iter().map(|input| &input.factor);
        if self.combinations().is_some_and(|all| all <= self.samples) {
            let mut rest = sample;
            let next = |levels: Vec<f64>| {
                let level = levels[rest % levels.len()];
                rest /= levels.len();
                level
            };
            return factors.map(Factor::landmarks).map(next).collect();
        }
        (factors.zip(0..))
            .map(|(factor, column)| factor.at(quantile(self.seed, column, sample, self.samples)))
            .collect()
    }

    /// The middle value of each input.
    pub fn middle(&self) -> Vec<f64> {
        self.inputs.iter().map(|own| own.factor.at(0.5)).collect()
    }

    /// The base with these values, or why they do not go together.
    pub fn file(&self, values: &[f64]) -> Result<ModelFile, InputError> {
        let pairs = self.inputs.iter().zip(values);
        let mut settings: Vec<_> = pairs.map(|(own, &value)| own.setting(value)).collect();
        // A whole soil must not replace its own `ks`.
        settings.sort_by_key(|setting| setting.path().len());
        self.base.with(&settings)
    }

    /// How many different samples there are, if each is as likely as the next and they can be counted.
    fn combinations(&self) -> Option<usize> {
        self.inputs
            .iter()
            .try_fold(1_usize, |count, own| match &own.factor.spread {
                Spread::Levels(levels) if own.factor.none == 0.0 => count.checked_mul(levels.len()),
                _ => None,
            })
    }
}
