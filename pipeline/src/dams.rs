//! The columns of a table that describe its dams.

use std::collections::{HashMap, HashSet};

use fem3d::Soil;
use scenarios::features::{Detail, soil_details};
use surrogate::{Cells, DamColumns, DamValue};
use tables::{Table, TableError};

/// What the name of a preset tells. A soil seldom keeps the name with another curve.
const OF_PRESET: [&str; 3] = ["dam.soil.curve", "dam.soil.alpha", "dam.soil.n"];
const PRESET: &str = "soil";

/// The column that stands for `name`: its own or, for a value of a dam, one of its other names.
pub fn column_for(table: &Table, name: &str) -> String {
    let others = DamValue::named(name).into_iter().flat_map(DamValue::names);
    let mut names = std::iter::once(name.to_owned()).chain(others);
    names.find(|name| table.has(name)).unwrap_or(name.into())
}

/// Adds these `rows` of `table` to `dams`.
pub fn read_into(dams: &mut DamColumns, table: &Table, rows: &[usize]) -> Result<(), TableError> {
    let read = |value: &DamValue| {
        let name = column_for(table, value.name);
        if !table.has(&name) {
            return Ok(of_preset(table, value, rows));
        }
        Ok(Some(if value.is_label() {
            let cells = table.texts(&name)?;
            let label = |&row: &usize| cells[row].as_deref().unwrap_or_default().trim().into();
            Cells::Labels(rows.iter().map(label).collect())
        } else {
            let cells = table.numbers(&name)?;
            Cells::Numbers(
                rows.iter()
                    .map(|&row| cells[row].unwrap_or(f64::NAN))
                    .collect(),
            )
        }))
    };
    dams.extend(rows.len(), read)
}

/// The value for each row whose soil is a preset, if any is. Other names are the user's own.
fn of_preset(table: &Table, value: &DamValue, rows: &[usize]) -> Option<Cells> {
    let names = (OF_PRESET
        .contains(&value.name)
        .then(|| table.texts(PRESET))?)
    .ok()?;
    let of_soil = |name: Option<&str>| {
        let soil = Soil::preset(name?)?;
        let found = soil_details("dam", Some(&soil)).find(|(name, _)| name == value.name);
        Some(found?.1)
    };
    let names = || rows.iter().map(|&row| names[row].as_deref());
    let known = HashSet::<_>::from_iter(names()).into_iter();
    let known = HashMap::<_, _>::from_iter(known.map(|name| (name, of_soil(name))));
    let details = || names().map(|name| known[&name].as_ref());
    let label = |cell: Option<&Detail>| cell.and_then(Detail::label).unwrap_or_default().into();
    let number = |cell: Option<&Detail>| cell.and_then(Detail::number).unwrap_or(f64::NAN);
    details()
        .any(|cell| cell.is_some())
        .then(|| match value.is_label() {
            true => Cells::Labels(details().map(label).collect()),
            false => Cells::Numbers(details().map(number).collect()),
        })
}
