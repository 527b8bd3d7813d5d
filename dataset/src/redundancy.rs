//! Damage in a dataset that has no checksum, found from the values that its rows repeat.

use std::collections::HashMap;

use tables::{Table, TableError};

use crate::format::FORMAT_KEY;

/// Columns that pick out some rows, and the columns that have one value in those rows.
const REPEATED: [(&[&str], &[&str]); 3] = [
    (
        &["dam_id"],
        &[
            "km",
            "H",
            "im",
            "ij",
            "Bc",
            "zs",
            "Wa",
            "Lt",
            "E",
            "kf",
            "T",
            "rockfill_width",
            "cutoff_depth",
        ],
    ),
    (&["dam_id", "probe"], &["X", "Y", "Z"]),
    (&["scenario_id"], &["dam_id", "La", "discharge"]),
];

/// The first place where a sweep's dataset contradicts itself. Other tables have none.
pub(crate) fn contradiction(table: &Table) -> Option<String> {
    table.metadata(FORMAT_KEY)?;
    let found = wrong_reduction(table).and_then(|found| match found {
        None => changed_value(table),
        found => Ok(found),
    });
    found.unwrap_or_else(|error| Some(error.fault.to_string()))
}

fn wrong_reduction(table: &Table) -> Result<Option<String>, TableError> {
    let statuses = table.texts("status")?;
    let reductions = table.numbers("Rg")?;
    let (with, without) = (
        table.numbers("gradient")?,
        table.numbers("baseline_gradient")?,
    );
    // The sweep did this very arithmetic, so the two agree to the last bit.
    let is_wrong = |&row: &usize| {
        let gradients = with[row].zip(without[row]);
        let gradients = gradients.filter(|_| statuses[row].as_deref() == Some("ok"));
        reductions[row] != gradients.map(|(with, without)| 1.0 - with / without)
    };
    let row = (0..table.row_count()).find(is_wrong);
    Ok(row.map(|row| format!("in {}, Rg disagrees with the gradients", table.place(row))))
}

fn changed_value(table: &Table) -> Result<Option<String>, TableError> {
    for (keys, names) in REPEATED {
        let groups = keys.iter().map(|key| table.groups(key));
        let groups = groups.collect::<Result<Vec<_>, _>>()?;
        let mut seen = HashMap::new();
        let firsts = (0..table.row_count()).map(|row| {
            let group: Vec<_> = groups.iter().map(|groups| groups[row]).collect();
            *seen.entry(group).or_insert(row)
        });
        let firsts: Vec<usize> = firsts.collect();
        for name in names {
            let values = table.numbers(name)?;
            if let Some(row) = (0..values.len()).find(|&row| values[row] != values[firsts[row]]) {
                let (place, keys) = (table.place(row), keys.join(" and "));
                return Ok(Some(format!(
                    "in {place}, {name} changes within one {keys}"
                )));
            }
        }
    }
    Ok(None)
}
