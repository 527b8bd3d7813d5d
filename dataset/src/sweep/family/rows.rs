//! The dataset's columns.

use std::iter::repeat_n;

use scenarios::features::{Detail, FEATURES, details, features};
use scenarios::model::Probe;
use scenarios::study::{Case, Scenario};
use tables::{Column, Table};

use super::record::{DamRecord, ProbeRecord, WallRecord};

/// Each unit, and the columns in it besides the dam's details. The other numbers have none.
const UNITS: [(&str, &[&str]); 3] = [
    (
        "m",
        &["H", "Bc", "zs", "Wa", "Lt", "X", "Y", "Z", "La", "head"],
    ),
    ("m/s", &["km", "kf"]),
    ("m3/s", &["discharge", "baseline_discharge"]),
];

/// The details that stand before the results. The others follow them.
const LEADING_DETAILS: usize = 3;

/// A JSON object from column to unit. Any dam of the study will do.
pub(super) fn units(case: &Case) -> String {
    let pairs = UNITS
        .iter()
        .flat_map(|(unit, columns)| columns.iter().map(move |&column| (column.into(), *unit)));
    let details = details(case).into_iter().filter_map(|detail| match detail {
        (name, Detail::Number(_, unit)) if !unit.is_empty() => Some((name, unit)),
        _ => None,
    });
    (pairs.chain(details).collect::<serde_json::Value>()).to_string()
}

/// A column for each of the details of `dams`, which has one dam for each row.
pub(super) fn detail_columns(dams: &[&Case]) -> Vec<(String, Column)> {
    let runs: Vec<_> = (dams.chunk_by(|a, b| a.dam_id == b.dam_id))
        .map(|run| (details(run[0]), run.len()))
        .collect();
    let column = |(index, (name, first)): (usize, &(String, Detail))| {
        let cells = runs
            .iter()
            .flat_map(|(dam, rows)| repeat_n(&dam[index].1, *rows));
        let column = match first {
            Detail::Number(..) => Column::numbers(cells.map(Detail::number)),
            Detail::Label(_) => Column::texts(cells.map(|cell| cell.label().unwrap_or_default())),
        };
        (name.clone(), column)
    };
    let first = runs.iter().take(1).flat_map(|(dam, _)| dam);
    first.enumerate().map(column).collect()
}

/// `table` with these columns at its right.
pub(super) fn joined(table: Table, columns: impl IntoIterator<Item = (String, Column)>) -> Table {
    (columns.into_iter()).fold(table, |table, (name, column)| table.with(name, column))
}

struct Row<'a> {
    case: &'a Case,
    scenario: &'a Scenario,
    probe: &'a Probe,
    result: Result<(&'a WallRecord, &'a ProbeRecord), &'a str>,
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
    let found = |value: fn(&WallRecord, &ProbeRecord) -> Option<f64>| {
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
    let dams: Vec<&Case> = rows.iter().map(|row| row.case).collect();
    let mut details = detail_columns(&dams).into_iter();
    table = table.with("La", given(|row| row.scenario.length));
    table = joined(table, details.by_ref().take(LEADING_DETAILS))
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
        .with("contact_gradient", found(|solved, _| solved.contact.wall))
        .with("tip_gradient", found(|solved, _| solved.contact.tip))
        .with("exit_gradient", found(|solved, _| solved.contact.exit));
    joined(table, details)
}
