//! Either kind of study.

use std::path::{self, Path, PathBuf};

use super::{Study, Variation, document};
use crate::input::{Document, InputError, Setting};

/// What a sweep solves.
#[derive(Clone, Debug)]
pub enum AnyStudy {
    /// Dams of many heights, each with several wraparound lengths.
    Family(Box<Study>),
    /// Samples of one dam or model file.
    Variation(Box<Variation>),
}

impl AnyStudy {
    /// A built-in study, or else the one in the file of that name. `settings` are for its base.
    pub fn load(name: impl AsRef<Path>, settings: &[Setting]) -> Result<Self, InputError> {
        Self::from_document(&document(name.as_ref())?, settings)
    }

    /// The same for a file that has been parsed.
    pub fn from_document(document: &Document, settings: &[Setting]) -> Result<Self, InputError> {
        if Variation::is_in(document) {
            return Variation::from_document(document, settings).map(Self::from);
        }
        let study = Study::from_document(document)?;
        match settings.first() {
            None => Ok(study.into()),
            Some(setting) => Err(document.place().error(format!(
                "this study has no `base` in which to set {}; edit the study",
                setting.path()
            ))),
        }
    }

    /// The name in the file, or else the file's own.
    pub fn name(&self) -> &str {
        match self {
            Self::Family(study) => study.name(),
            Self::Variation(study) => study.name(),
        }
    }

    /// The other files that were read for it: its base, and those that the base names.
    pub fn other_files(&self) -> Vec<PathBuf> {
        let Self::Variation(study) = self else {
            return Vec::new();
        };
        let (base, document) = (study.base(), study.base().document());
        let named = base.model.mesh_file().into_iter().chain([document.path()]);
        named
            .map(Path::to_owned)
            .chain(document.record_files())
            .collect()
    }

    /// A file that gives the same study from any folder, whatever becomes of this one and its base.
    pub fn portable_text(&self) -> std::io::Result<String> {
        Ok(match self {
            Self::Family(study) => study.text().to_owned(),
            Self::Variation(study) => {
                let base = path::absolute(study.base().document().path())?;
                study.self_contained(base.parent().unwrap_or(&base))
            }
        })
    }
}

impl From<Study> for AnyStudy {
    fn from(study: Study) -> Self {
        Self::Family(study.into())
    }
}

impl From<Variation> for AnyStudy {
    fn from(study: Variation) -> Self {
        Self::Variation(study.into())
    }
}
