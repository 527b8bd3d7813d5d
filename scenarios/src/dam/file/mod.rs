//! The dam file.

mod parts;
#[cfg(test)]
mod tests;
mod zones;

use fem3d::Series;

use super::Dam;
use crate::file::COMMON_TABLES;
use crate::input::{Dimension, Document, Fields, InputError, Transient, rounded};
use crate::model::{Model, Parts, SafetyChecks};
pub(crate) use parts::TABLES;

impl Dam {
    /// Whether `document` is meant as a dam file. Any table will do that a model file cannot have,
    /// or that it has without a boundary, so that a file with one misspelt is still told so.
    pub(crate) fn is_in(document: &Document) -> bool {
        let has_any = |keys: &[&str]| keys.iter().any(|key| document.has(key));
        has_any(&["dam", "foundation", "drain"])
            || (has_any(&["wraparound", "contact"]) && !has_any(&["section", "mesh", "boundary"]))
    }

    /// The dam of a dam file, and its model with the file's `[transient]`.
    pub(crate) fn read(document: &Document) -> Result<(Self, Model), InputError> {
        let others = [&["zone", "probe", "transient"][..], &COMMON_TABLES].concat();
        let root = document.root(&[&TABLES.map(|(name, _)| name)[..], &others].concat())?;
        let tables = parts::DamTables::open(&root)?;
        let mut dam = tables.dam()?;
        zones::add_zones(&root, &tables, &mut dam)?;
        dam.probes = zones::probes(&root, &dam)?;
        let model = match transient(&root, &dam)? {
            Some(parts) => Model::at(parts, document.place())?,
            None => dam.model_at(document.place())?,
        };
        Ok((dam, model.with_checks(&SafetyChecks::read(&root)?)?))
    }
}

/// The dam under water levels that change with time, if they do.
fn transient(root: &Fields, dam: &Dam) -> Result<Option<Parts>, InputError> {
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
    let transient = Some(Transient::read(&table)?);
    let reservoir = levels("reservoir_level", dam.reservoir_level)?;
    let tailwater = levels("tailwater_level", dam.tailwater_level)?;
    Ok(Some(Parts {
        transient,
        ..dam.parts([reservoir, tailwater])
    }))
}
