//! The dam file: a dam, and what to do with it.

mod cases;
mod parts;
#[cfg(test)]
mod tests;
mod zones;

use std::path::Path;

use fem3d::{Series, Start};

use super::Dam;
use crate::design::LoadCase;
use crate::input::{Dimension, Document, InputError, Table, Transient, rounded};
pub(crate) use parts::TABLES;

/// A dam file, read and checked.
///
/// ```
/// use scenarios::dam::DamFile;
/// use scenarios::input::Document;
///
/// let file = DamFile::from_document(&Document::parse("dam.toml", DamFile::STARTER)?)?;
/// assert_eq!(file.dam.height, 30.0);
/// # Ok::<(), scenarios::input::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct DamFile {
    /// The dam as it is built and normally loaded.
    pub dam: Dam,
    /// That dam with the file's `[criteria]`, and then each `[[load_case]]`.
    pub load_cases: Vec<LoadCase>,
    /// The `[transient]` table.
    pub transient: Option<DamTransient>,
}

/// Water levels that change with time.
#[derive(Clone, Debug)]
pub struct DamTransient {
    /// The reservoir level.
    pub reservoir: Series,
    /// The tailwater level.
    pub tailwater: Series,
    /// The state at time zero.
    pub start: Start,
    /// The output times in seconds: rising, and all above zero.
    pub times: Vec<f64>,
}

impl DamFile {
    /// A commented file to start from.
    pub const STARTER: &str = include_str!("../../../starters/dam.toml");

    /// Reads the file at `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, InputError> {
        Self::from_document(&Document::read(path)?)
    }

    /// Whether `document` is meant as a dam file. Any of its own tables will do, so that a file with
    /// one misspelt is still told so.
    pub fn is_one(document: &Document) -> bool {
        TABLES.iter().any(|(table, _)| document.has(table))
    }

    /// Interprets a parsed file.
    pub fn from_document(document: &Document) -> Result<Self, InputError> {
        if !Self::is_one(document) {
            let problem = "a dam file needs a [dam] table; `seepwrap init dam` prints one";
            return Err(document.place().error(problem));
        }
        let others = ["zone", "probe", "criteria", "load_case", "transient"];
        let root = document.root(&[&TABLES.map(|(name, _)| name)[..], &others].concat())?;
        let parts = parts::Parts::open(&root)?;
        let mut dam = parts.dam()?;
        zones::add_zones(&root, &parts, &mut dam)?;
        dam.probes = zones::probes(&root, &dam)?;
        Ok(Self {
            load_cases: cases::load_cases(&root, &dam)?,
            transient: transient(&root, &dam)?,
            dam,
        })
    }
}

fn transient(root: &Table, dam: &Dam) -> Result<Option<DamTransient>, InputError> {
    let Some(value) = root.get("transient") else {
        return Ok(None);
    };
    let table = value.table(
        &[
            &Transient::KEYS[..],
            &["reservoir_level", "tailwater_level"],
        ]
        .concat(),
    )?;
    let levels = |key: &str, constant: f64| {
        let Some(value) = table.get(key) else {
            return Ok(Series::constant(constant));
        };
        let series = value.series(Dimension::Length)?;
        match series
            .points()
            .iter()
            .find(|[_, level]| !(0.0..=dam.height).contains(level))
        {
            None => Ok(series),
            Some(&[_, level]) => Err(value.problem(format!(
                "a level is {} m but must be from 0 to the dam's height, {} m",
                rounded(level),
                rounded(dam.height)
            ))),
        }
    };
    let Transient { start, times } = Transient::read(&table)?;
    let reservoir = levels("reservoir_level", dam.reservoir_level)?;
    let tailwater = levels("tailwater_level", dam.tailwater_level)?;
    Ok(Some(DamTransient {
        reservoir,
        tailwater,
        start,
        times,
    }))
}
