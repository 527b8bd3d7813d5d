//! The columns that a stored dataset lacks, from the study in its metadata.

use std::collections::HashMap;

use scenarios::features::{DAM_FEATURES, FEATURES, features};
use scenarios::input::{Document, InputError};
use scenarios::study::{Case, Study};
use tables::{Table, TableError};

use super::{DAMS_KEY, HEIGHTS_KEY, rows};
use crate::Input;
use crate::sweep::{SEED_KEY, STUDY_KEY};

/// The first column that the earliest datasets lack.
const FIRST_ADDED: &str = "dam.length";

/// Why a dataset's dams cannot be drawn again.
#[derive(Debug, thiserror::Error)]
pub enum RecallError {
    /// Its study is no longer a valid one.
    #[error(transparent)]
    Study(#[from] InputError),
    /// It lacks a column that a sweep writes.
    #[error(transparent)]
    Table(#[from] TableError),
    /// It has been edited.
    #[error("its rows are not the dams of the study in its metadata")]
    OtherDams,
}

/// The earliest datasets have no column for most of a dam's [details](scenarios::features::details).
/// For one of those, this draws its study again and gives the dataset with those columns.
pub fn recall_details(dataset: &Table) -> Result<Option<Table>, RecallError> {
    let Some(text) = dataset
        .metadata(STUDY_KEY)
        .filter(|_| !dataset.has(FIRST_ADDED) && Input::all_of(dataset).is_none())
    else {
        return Ok(None);
    };
    let cases = Study::from_document(&Document::parse("its study", text)?)?
        .with_heights(&setting::<Vec<f64>>(dataset, HEIGHTS_KEY)?)?
        .with_dams(setting(dataset, DAMS_KEY)?)?
        .with_seed(setting(dataset, SEED_KEY)?)
        .cases()?;
    let by_id: HashMap<u64, &Case> = cases.iter().map(|case| (case.dam_id, case)).collect();
    let found = dataset.complete_rows(&[&["dam_id"], &FEATURES[..DAM_FEATURES]].concat())?;
    let dams = found.values.chunks(1 + DAM_FEATURES).map(|row| {
        let case = *by_id.get(&(row[0] as u64))?;
        let inputs = features(&case.dam, [0.0; 3], 0.0);
        let is_same = |(a, b): (&f64, f64)| (a - b).abs() <= 1e-9 * b.abs();
        row[1..].iter().zip(inputs).all(is_same).then_some(case)
    });
    match dams.collect::<Option<Vec<_>>>() {
        Some(dams) if found.dropped == 0 => Ok(Some(rows::joined(
            dataset.clone(),
            rows::detail_columns(&dams),
        ))),
        _ => Err(RecallError::OtherDams),
    }
}

fn setting<T: serde::de::DeserializeOwned>(dataset: &Table, key: &str) -> Result<T, RecallError> {
    let value = serde_json::from_str(dataset.metadata(key).unwrap_or_default());
    value.map_err(|_| RecallError::OtherDams)
}
