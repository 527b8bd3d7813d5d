//! What a model of a study of one file asks of a table.

use dataset::LOAD_CASE;
use scenarios::LoadCase;
use surrogate::{Kind, OutOfRange, Prediction, Predictor};
use tables::{Column, Table, TableError};

use super::PredictWarning;
use crate::train::{choices, inputs_of};

/// The table with a number for each label, if the model takes any. With no load case, a row is of the base case.
pub(super) fn with_choices(model: &Predictor, table: &Table) -> Result<Option<Table>, TableError> {
    let mut changed: Option<Table> = None;
    for (index, name) in model.features().iter().enumerate() {
        let kind @ Kind::Choice(labels) = model.kind(index) else {
            continue;
        };
        let base = choices::position(labels, LoadCase::BASE)
            .filter(|_| name == LOAD_CASE && !table.has(name));
        let values = match base {
            Some(base) => vec![Some(base as f64); table.row_count()],
            None => choices::values(table, name, kind)?,
        };
        let own = table.names().find(|own| own.eq_ignore_ascii_case(name));
        let so_far = changed.unwrap_or_else(|| table.clone());
        changed = Some(so_far.with(own.unwrap_or(name), Column::numbers(values)));
    }
    Ok(changed)
}

/// Holds a table to the one load case of a model, and warns of any path that it is blind to.
pub(super) fn check(
    model: &Predictor,
    table: &Table,
    answers: &mut [Prediction],
    warnings: &mut Vec<PredictWarning>,
) -> Result<(), TableError> {
    if let Some(known) = model.load_case().filter(|_| table.has(LOAD_CASE)) {
        let known = [known.to_owned()];
        for (answer, case) in answers.iter_mut().zip(table.texts(LOAD_CASE)?) {
            if answer.in_range()
                && case.is_some_and(|case| choices::position(&known, &case).is_none())
            {
                *answer = answer.outside(OutOfRange::LoadCase);
            }
        }
    }
    let known = || {
        model
            .features()
            .iter()
            .map(String::as_str)
            .chain([model.target()])
    };
    let paths = inputs_of(table)
        .into_iter()
        .flatten()
        .map(|input| input.path);
    let unseen: Vec<String> = paths
        .filter(|path| !known().any(|own| own.eq_ignore_ascii_case(path)))
        .collect();
    if !unseen.is_empty() {
        warnings.push(PredictWarning::Blind(unseen));
    }
    Ok(())
}
