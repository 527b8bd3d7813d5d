//! The boundary conditions, the run and the load cases.

use fem3d::{Boundary, Series, Start};
use scenarios::model::NamedBoundary;
use scenarios::{LoadCase, Model, ModelFile};

use super::{coordinate, pairs};
use crate::exhibits::checks::{bound, title};
use crate::exhibits::clock::Clock;
use crate::page::number::{count, optional, plain, significant};
use crate::page::{Facts, Listing, Report};

/// A longer series is a record, which the report draws and identifies by its file.
const MOST_POINTS: usize = 250;

pub fn add(report: &mut Report, file: &ModelFile) {
    let (model, clock) = (&file.model, Clock::of(&file.model));
    let remark = clock.map_or_default(|clock| {
        format!(
            " Pairs are ({}, value), with straight lines between them.",
            clock.label().to_lowercase()
        )
    });
    report.table(&boundaries(model), format!("Boundary conditions.{remark}"));
    if let Some((run, clock)) = model.transient.as_ref().zip(clock) {
        let mut facts = Facts::new();
        facts
            .add("Start", start(&run.start))
            .add("Output times", times(&run.times, clock));
        time_zero(file).inspect(|date| _ = facts.add("Time zero", date));
        report.facts(&facts);
    }
    if file.load_cases.len() > 1 || file.load_cases.iter().any(|case| !case.limits.is_empty()) {
        report.table(
            &load_cases(&file.load_cases),
            "The load cases and their limits.",
        );
    }
}

/// The date from which times count, if the run has one.
pub fn time_zero(file: &ModelFile) -> Option<String> {
    let date = file.document().time_zero().ok()??.to_string();
    Some(date.trim_end_matches("T00:00:00").replace('T', " "))
}

/// How a run starts, to follow "from".
pub fn start(start: &Start) -> String {
    match start {
        Start::Steady => "the steady flow under its first boundary values".to_owned(),
        Start::Hydrostatic(level) => format!("still water up to {} m", plain(*level)),
        Start::PressureHead(head) => format!("a pressure head of {} m everywhere", plain(*head)),
        Start::Heads(_) => "given heads".to_owned(),
    }
}

fn times(times: &[f64], clock: Clock) -> String {
    let is_even =
        (times.iter().zip(1..)).all(|(time, i)| (time / times[0] - f64::from(i)).abs() < 1e-6);
    let [first, end] = [times[0], clock.end].map(|time| clock.time(time));
    match is_even && times.len() > 2 {
        true => format!("every {first}, up to {end}"),
        false => {
            let earlier = times[..times.len() - 1]
                .iter()
                .map(|&time| clock.number(time));
            Vec::from_iter(earlier.chain([end])).join(", ")
        }
    }
}

fn boundaries(model: &Model) -> Listing {
    let mut table = Listing::new(["Boundary", "Condition", "Value"]);
    for NamedBoundary {
        name,
        condition,
        drain,
        ..
    } in &model.boundaries
    {
        let (kind, unit) = match condition {
            Boundary::Head(_) => ("head".to_owned(), "m"),
            Boundary::PressureHead(_) => ("pressure head".to_owned(), "m"),
            Boundary::WaterLevel(_) => ("water level".to_owned(), "m"),
            Boundary::Flux(_) => ("inflow".to_owned(), "m/s"),
            Boundary::Rain { driest, .. } => {
                (format!("rain, with driest = {} m", plain(*driest)), "m/s")
            }
            Boundary::SeepageFace => ("seepage face".to_owned(), ""),
            Boundary::FreeDrainage => ("free drainage".to_owned(), ""),
        };
        let value = optional(condition.value(), |own| series(own, unit, Clock::of(model)));
        table.row([
            name.clone(),
            kind + if *drain { ", a drain" } else { "" },
            value,
        ]);
    }
    table
}

fn series(series: &Series, unit: &str, clock: Option<Clock>) -> String {
    let number = if unit == "m" { coordinate } else { plain };
    match (series.points(), clock) {
        (points @ [_, _, ..], Some(clock)) if points.len() <= MOST_POINTS => {
            let each = points
                .iter()
                .map(|&[time, value]| [clock.number(time), number(value)]);
            format!("{} {unit}", pairs(each))
        }
        (points @ [_, _, ..], Some(_)) => {
            let ([low, high], size) = (series.range().map(number), count(points.len()));
            format!("a record of {size} points, between {low} and {high} {unit}")
        }
        _ => format!("{} {unit}", number(series.at(0.0))),
    }
}

fn load_cases(cases: &[LoadCase]) -> Listing {
    let mut table = Listing::new(["Load case", "Net head (m)", "Changes", "Limits"]);
    for case in cases {
        let limits =
            (case.limits.iter()).map(|&own| format!("{} {}", title(own.criterion), bound(own)));
        table.row([
            case.name.clone(),
            plain(case.model.net_head(0.0)),
            changes(case),
            Vec::from_iter(limits).join("; "),
        ]);
    }
    table
}

/// How a case differs from the file's own model, with what each drain conducts once clogged.
pub fn changes(case: &LoadCase) -> String {
    let mut all = case.changes.clone();
    if let Some(unclogged) = &case.unclogged {
        all.push("drains blocked".to_owned());
        let zones = unclogged.zones.iter().zip(&case.model.zones);
        let clogged = zones.filter(|(built, _)| built.is_drain());
        all.extend(clogged.map(|(_, zone)| {
            format!(
                "“{}” has Ks {} m/s",
                zone.name,
                significant(zone.soil.ks, 3)
            )
        }));
    }
    all.join("; ")
}
