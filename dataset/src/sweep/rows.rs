//! The dataset's columns.

use scenarios::dam::Probe;
use scenarios::features::{FEATURES, features};
use scenarios::study::{Case, Scenario};

use super::record::{DamRecord, Reading, Solved};
use crate::{Column, Table};

/// Each unit, and the columns in it. The other numbers have none.
const UNITS: [(&str, &[&str]); 3] = [
    (
        "m",
        &[
            "H",
            "Bc",
            "zs",
            "Wa",
            "Lt",
            "X",
            "Y",
            "Z",
            "La",
            "rockfill_width",
            "cutoff_depth",
            "head",
        ],
    ),
    ("m/s", &["km", "kf"]),
    ("m3/s", &["discharge", "baseline_discharge"]),
];

/// A JSON object from column to unit.
pub(super) fn units() -> String {
    let pairs = UNITS
        .iter()
        .flat_map(|(unit, columns)| columns.iter().map(move |column| (*column, *unit)));
    pairs.collect::<serde_json::Value>().to_string()
}

struct Row<'a> {
    case: &'a Case,
    scenario: &'a Scenario,
    probe: &'a Probe,
    result: Result<(&'a Solved, &'a Reading), &'a str>,
}

impl Row<'_> {
    fn status(&self) -> (&str, Result<f64, &str>) {
        match self.result.map(|(_, reading)| &reading.reduction) {
            Ok(Ok(reduction)) => ("ok", Ok(*reduction)),
            Ok(Err(reason)) => ("dry", Err(reason)),
            Err(reason) => ("failed", Err(reason)),
        }
    }
}

/// One row per scenario and probe of these dams.
pub(super) fn table(cases: &[Case], records: &[DamRecord]) -> Table {
    let probes: Vec<Vec<Probe>> = cases.iter().map(|case| case.dam.all_probes()).collect();
    let mut rows = Vec::new();
    for ((case, record), probes) in cases.iter().zip(records).zip(&probes) {
        for (scenario, result) in case.scenarios.iter().zip(&record.0) {
            rows.extend(probes.iter().enumerate().map(|(index, probe)| {
                let result = result
                    .as_ref()
                    .map(|solved| (solved, &solved.readings[index]))
                    .map_err(String::as_str);
                Row {
                    case,
                    scenario,
                    probe,
                    result,
                }
            }));
        }
    }

    let ids = |id: fn(&Row) -> u64| Column::integers(rows.iter().map(|row| id(row).cast_signed()));
    let given = |value: fn(&Row) -> f64| Column::numbers(rows.iter().map(value));
    let found = |value: fn(&Solved, &Reading) -> Option<f64>| {
        Column::numbers(rows.iter().map(|row| {
            row.result
                .ok()
                .and_then(|(solved, reading)| value(solved, reading))
        }))
    };
    let inputs: Vec<_> = rows
        .iter()
        .map(|row| {
            features(
                &row.case.dam,
                row.probe.at,
                row.status().1.unwrap_or(f64::NAN),
            )
        })
        .collect();

    let mut table = Table::new()
        .with("scenario_id", ids(|row| row.scenario.id))
        .with("dam_id", ids(|row| row.case.dam_id))
        .with(
            "probe",
            Column::texts(rows.iter().map(|row| &row.probe.name)),
        )
        .with(
            "status",
            Column::texts(rows.iter().map(|row| row.status().0)),
        )
        .with(
            "reason",
            Column::texts(
                rows.iter()
                    .map(|row| row.status().1.err().unwrap_or_default()),
            ),
        );
    for (index, name) in FEATURES.into_iter().enumerate() {
        table = table.with(
            name,
            Column::numbers(inputs.iter().map(|inputs| inputs[index])),
        );
    }
    table
        .with("La", given(|row| row.scenario.length))
        .with(
            "soil",
            Column::texts(rows.iter().map(|row| &row.case.soil_name)),
        )
        .with(
            "rockfill_width",
            given(|row| row.case.dam.drain.rockfill_width),
        )
        .with(
            "cutoff_depth",
            given(|row| {
                row.case
                    .dam
                    .foundation
                    .as_ref()
                    .map_or(0.0, |below| below.cutoff_depth)
            }),
        )
        .with("head", found(|_, reading| reading.head))
        .with("gradient", found(|_, reading| reading.gradient))
        .with(
            "baseline_gradient",
            found(|_, reading| reading.baseline_gradient),
        )
        .with("discharge", found(|solved, _| Some(solved.discharge)))
        .with(
            "baseline_discharge",
            found(|solved, _| Some(solved.baseline_discharge)),
        )
        .with("mass_balance", found(|solved, _| Some(solved.mass_balance)))
}
