//! A dam file or a model file, read to the same thing.

use std::path::Path;

use crate::cases::{LoadCase, load_cases};
use crate::dam::Dam;
use crate::input::{Dimension, Document, InputError, Setting, Value, soil_property};
use crate::model::Model;
use crate::presentation::Presentation;
use crate::uncertain::Uncertain;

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
    /// Its title block, and what its drawings show.
    pub presentation: Presentation,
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
        if original.has("study") {
            let problem = "this is a study, not one dam or model; give it to `sweep`";
            return Err(original.place().error(problem));
        }
        let document = changed(original, settings)?;
        let base = Described::read(&document, Dam::is_in(original), None)?;
        let file = Self {
            load_cases: load_cases(&document, &base, |_, _| Vec::new())?,
            presentation: Presentation::read(&document, &base.model)?,
            model: base.model,
            document,
        };
        file.uncertain()?;
        Ok(file)
    }

    /// The same file with more settings. Its mesh file is not read again.
    pub fn with(&self, settings: &[Setting]) -> Result<Self, InputError> {
        self.with_by_case(settings, |_, _| Vec::new())
    }

    /// The same, with more again for each `[[load_case]]`, given its position and its document.
    pub(crate) fn with_by_case(
        &self,
        settings: &[Setting],
        by_case: impl FnMut(usize, &Document) -> Vec<Setting>,
    ) -> Result<Self, InputError> {
        let document = changed(&self.document, settings)?;
        let base = Described::read(&document, self.dam().is_some(), Some(&self.model))?;
        Ok(Self {
            load_cases: load_cases(&document, &base, by_case)?,
            presentation: self.presentation.clone(),
            model: base.model,
            document,
        })
    }

    /// Its `[uncertain]` table, which is empty if it has none.
    pub fn uncertain(&self) -> Result<Uncertain, InputError> {
        Uncertain::read(self)
    }

    /// What the number at `path` measures, whether or not the file states it.
    pub fn dimension(&self, path: &str) -> Result<Dimension, InputError> {
        self.dimension_of(Setting::new(path, "…")?)
    }

    /// The same for the path of a setting, whose place is that of any error.
    pub(crate) fn dimension_of(&self, setting: Setting) -> Result<Dimension, InputError> {
        let (question, answer) = setting.into_question();
        let outcome = self.with(std::slice::from_ref(&question));
        let path = question.path();
        match (answer.get(), outcome, self.document.at(path)) {
            (Some(&dimension), ..) => Ok(dimension),
            (_, Err(error), None) => Err(error),
            (.., stated) => {
                let fix = match stated.is_some_and(|own| own.soil().is_ok()) {
                    true => format!("name one of the soil's, as in {path}.ks"),
                    false => "name one".to_owned(),
                };
                let place = question.place(&self.document);
                Err(place.error(format!("{path} is not one number; {fix}")))
            }
        }
    }

    /// The number at `path`, in SI units: as stated, or else its soil's or the default.
    pub fn number(&self, path: &str) -> Result<f64, InputError> {
        self.number_in(path, self.dimension(path)?).ok_or_else(|| {
            let problem = format!("{path} has no one value in the file; give it one");
            self.document.place().error(problem)
        })
    }

    pub(crate) fn number_in(&self, path: &str, dimension: Dimension) -> Option<f64> {
        let default = || match path.to_ascii_lowercase().as_str() {
            "contact.factor" => Some(self.model.contact_factor()),
            "contact.thickness" => Some(self.model.contact_thickness()),
            "contact.gauge" => Some(self.model.gauge()),
            _ => {
                let zeroed = self.with(&[Setting::number(path, 0.0)]).ok()?;
                (self.document.at(path).is_none() && zeroed.dam()? == self.dam()?).then_some(0.0)
            }
        };
        self.document.number(path, dimension).or_else(default)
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

fn changed(document: &Document, settings: &[Setting]) -> Result<Document, InputError> {
    (settings.iter()).try_fold(document.clone(), |so_far, own| so_far.with(own))
}

impl Value<'_> {
    /// A quantity, or a slope in any of its forms.
    pub(crate) fn number(&self, dimension: Dimension) -> Result<f64, InputError> {
        (self.quantity(dimension)).or_else(|error| self.slope().map_err(|_| error))
    }
}

impl Document {
    /// The number that is written at `path`, or that the soil there has.
    pub(crate) fn number(&self, path: &str, dimension: Dimension) -> Option<f64> {
        if let Some(value) = self.at(path) {
            return value.number(dimension).ok();
        }
        let (soil, key) = path.rsplit_once('.')?;
        soil_property(&self.at(soil)?.soil().ok()?, &key.to_ascii_lowercase())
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
