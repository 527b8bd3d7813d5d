//! The cases' model files, which double as examples.

use fem3d::Flow;
use scenarios::input::{Document, InputError};
use scenarios::{Model, ModelFile};

use super::CaseError;
use crate::{Options, solve, solve_visiting};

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
    FREE_DRAINAGE = "free-drainage.toml",
    EVAPORATION = "evaporation.toml",
    TILTED_BEDDING = "tilted-bedding.toml",
    WELL = "well.toml",
    THEIS = "theis.toml",
    BURIED_DRAIN = "buried-drain.toml",
    BLANKET = "blanket.toml",
    LEVEE = "levee.toml",
    GAP = "gap.toml",
    FLOOR_ON_SAND = "floor-on-sand.toml",
    FLOOR_ON_DEEP_GROUND = "floor-on-deep-ground.toml",
}

impl Example {
    /// The model that the file describes.
    pub fn model(&self) -> Result<Model, InputError> {
        Ok(ModelFile::from_document(&Document::parse(self.name, self.text)?, &[])?.model)
    }

    pub(super) fn steady(&self, refine: f64) -> Result<Flow, CaseError> {
        steady(&self.model()?, refine)
    }

    /// The flow at the start, then at each of the file's output times.
    pub(super) fn history(&self, refine: f64) -> Result<Vec<Flow>, CaseError> {
        let mut flows = Vec::new();
        solve_visiting(&self.model()?, &Options::unstated(refine), |moment| {
            flows.push(moment.flow.clone());
            Ok::<_, CaseError>(())
        })?;
        Ok(flows)
    }
}

pub(super) fn steady(model: &Model, refine: f64) -> Result<Flow, CaseError> {
    Ok(solve(model, &Options::unstated(refine))?.flow)
}
