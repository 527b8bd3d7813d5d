//! `[criteria]` and `[[load_case]]`.

use crate::dam::Dam;
use crate::design::{Criterion, Limit, LoadCase};
use crate::input::Dimension::{Length, Ratio};
use crate::input::{InputError, Table, unique_names};

const MAX_LOAD_CASES: usize = 50;

const KEYS: [&str; 7] = [
    "name",
    "reservoir_level",
    "tailwater_level",
    "drain_blocked",
    "contact_factor",
    "contact_thickness",
    "criteria",
];

/// The base case, and then the file's own.
pub(super) fn load_cases(root: &Table, dam: &Dam) -> Result<Vec<LoadCase>, InputError> {
    let tables = root.tables("load_case", &KEYS)?;
    if let Some(extra) = tables.get(MAX_LOAD_CASES) {
        return Err(extra.error(format!("the limit is {MAX_LOAD_CASES} load cases")));
    }
    let common = limits(root, &[])?;
    let mut cases = vec![LoadCase {
        name: LoadCase::BASE.into(),
        dam: dam.clone(),
        limits: common.clone(),
    }];
    for (table, name) in tables.iter().zip(unique_names(&tables)?) {
        if name == LoadCase::BASE {
            let reason =
                "that name is taken by the dam as the rest of the file gives it; choose another";
            return Err(table.required("name")?.error(reason));
        }
        cases.push(LoadCase {
            name,
            dam: loaded(table, dam.clone())?,
            limits: limits(table, &common)?,
        });
    }
    Ok(cases)
}

/// `dam` with the changes of one load case.
fn loaded(table: &Table, mut dam: Dam) -> Result<Dam, InputError> {
    for (key, dimension, number) in [
        ("reservoir_level", Length, &mut dam.reservoir_level),
        ("tailwater_level", Length, &mut dam.tailwater_level),
        ("contact_factor", Ratio, &mut dam.contact.factor),
        ("contact_thickness", Length, &mut dam.contact.thickness),
    ] {
        *number = table
            .optional(key, |value| value.quantity(dimension))?
            .unwrap_or(*number);
    }
    if let Some(value) = table.get("drain_blocked")
        && value.flag()?
    {
        if !dam.has_drain() {
            return Err(value.error(
                "the dam has no drain; add [drain], or drain = true to the zone that is one, or remove this",
            ));
        }
        dam = dam.with_drains_blocked();
    }
    dam.validate().map_err(|error| {
        match table
            .get(error.key)
            .or(table.get(&format!("{}_{}", error.table, error.key)))
        {
            Some(value) => value.error(format!("must be {}", error.requirement)),
            None => table.error(error),
        }
    })?;
    Ok(dam)
}

/// The limits in the `criteria` of `parent`, and those of `inherited` that it does not replace.
fn limits(parent: &Table, inherited: &[Limit]) -> Result<Vec<Limit>, InputError> {
    let table = parent.optional("criteria", |value| {
        value.table(&Criterion::ALL.map(Criterion::key))
    })?;
    let mut limits = Vec::new();
    for criterion in Criterion::ALL {
        let Some(given) = table.as_ref().and_then(|table| table.get(criterion.key())) else {
            limits.extend(inherited.iter().find(|limit| limit.criterion == criterion));
            continue;
        };
        let value = given.positive(Ratio)?;
        if criterion == Criterion::GradientReduction && value >= 1.0 {
            return Err(given.error("must be below 1; write 0.6 or \"60%\" for sixty per cent"));
        }
        limits.push(Limit { criterion, value });
    }
    Ok(limits)
}
