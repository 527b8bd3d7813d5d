//! The cases' model files, which double as examples.

use fem3d::Flow;

use super::CaseError;
use crate::input::{Document, InputError};
use crate::model::Model;

/// A model file that is built into the library.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// Its file name.
    pub name: &'static str,
    /// Its text.
    pub text: &'static str,
}

macro_rules! examples {
    ($($constant:ident = $name:literal,)*) => {
        $(pub(super) const $constant: Example = Example { name: $name, text: include_str!(concat!("../../models/", $name)) };)*
        /// The model files of the published cases.
        pub const EXAMPLES: &[Example] = &[$($constant),*];
    };
}

examples! {
    RECTANGULAR_DAM = "rectangular-dam.toml",
    CLEMENT = "clement.toml",
    FLOOR_WITH_CUTOFF = "floor-with-cutoff.toml",
    BOWLES = "bowles.toml",
    FREDLUND_DRAIN = "fredlund-drain.toml",
    FREDLUND_ANISOTROPIC = "fredlund-anisotropic.toml",
    FREDLUND_NO_DRAIN = "fredlund-no-drain.toml",
    THIEM = "thiem.toml",
    VAUCLIN = "vauclin.toml",
    DRAWDOWN_SLOW = "drawdown-slow.toml",
    DRAWDOWN_INSTANT = "drawdown-instant.toml",
    CELIA = "celia.toml",
}

impl Example {
    /// The model that the file describes.
    pub fn model(&self) -> Result<Model, InputError> {
        Model::from_document(&Document::parse(self.name, self.text)?)
    }

    pub(super) fn steady(&self, refine: f64) -> Result<Flow, CaseError> {
        Ok(self.model()?.problem(refine)?.solve_steady()?)
    }

    /// The flow at the start, then at each of the file's output times.
    pub(super) fn history(&self, refine: f64) -> Result<Vec<Flow>, CaseError> {
        let model = self.model()?;
        let problem = model.problem(refine)?;
        let Some(transient) = model.transient else {
            return Ok(vec![problem.solve_steady()?]);
        };
        let mut run = problem.transient(transient.start)?;
        std::iter::once(0.0)
            .chain(transient.times)
            .map(|time| Ok(run.advance_to(time)?))
            .collect()
    }
}
