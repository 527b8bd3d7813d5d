//! A dam file or a model file, read to the same thing.

use std::path::Path;

use crate::cases::{LoadCase, load_cases};
use crate::dam::Dam;
use crate::input::{Document, InputError, Setting};
use crate::model::Model;

/// The tables that dam files and model files write alike.
pub(crate) const COMMON_TABLES: [&str; 9] = [
    "criteria",
    "load_case",
    "line",
    "gap",
    "piping",
    "uncertain",
    "readings",
    "project",
    "report",
];

/// A dam file or a model file, read and checked.
#[derive(Clone, Debug)]
pub struct ModelFile {
    /// What the file describes outside its `[[load_case]]` tables.
    pub model: Model,
    /// That in steady flow with the file's `[criteria]`, and then each `[[load_case]]`.
    pub load_cases: Vec<LoadCase>,
    document: Document,
}

/// What a document describes, but for its criteria and load cases.
pub(crate) struct Described {
    pub model: Model,
    pub dam: Option<Dam>,
}

impl ModelFile {
    /// Reads the file at `path`, with `settings` in place of its own values.
    pub fn read(path: impl AsRef<Path>, settings: &[Setting]) -> Result<Self, InputError> {
        Self::from_document(&Document::read(path)?, settings)
    }

    /// The same for a file that has been parsed.
    pub fn from_document(original: &Document, settings: &[Setting]) -> Result<Self, InputError> {
        let document =
            (settings.iter()).try_fold(original.clone(), |so_far, own| so_far.with(own))?;
        let base = Described::read(&document, Dam::is_in(original), None)?;
        Ok(Self {
            load_cases: load_cases(&document, &base)?,
            model: base.model,
            document,
        })
    }

    /// The file, with its settings.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The dam that the model was made from, if it was.
    pub fn dam(&self) -> Option<&Dam> {
        self.load_cases.first()?.dam.as_ref()
    }
}

impl Described {
    /// A mesh file that `like` has read is not read again.
    pub fn read(
        document: &Document,
        is_dam: bool,
        like: Option<&Model>,
    ) -> Result<Self, InputError> {
        if is_dam {
            let (dam, model) = Dam::read(document)?;
            return Ok(Self {
                model,
                dam: Some(dam),
            });
        }
        let model = Model::parse(document, like)?;
        Ok(Self { model, dam: None })
    }
}
