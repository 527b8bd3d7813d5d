//! `[[zone]]` and `[[probe]]`: what the user draws on the dam's section.

use super::parts::Parts;
use crate::dam::{Dam, Probe, Zone};
use crate::input::{InputError, Table, rounded, unique_names};
use crate::section::{Culprit, check_outlines, contains};

const MAX_ZONES: usize = 50;
const MAX_ZONE_POINTS: usize = 500;
const MAX_PROBES: usize = 1000;

const AXES: &str = "x runs downstream from the upstream toe, and y up from the ground";

pub(super) fn zones(root: &Table, parts: &Parts, dam: &Dam) -> Result<Vec<Zone>, InputError> {
    let tables = root.tables("zone", &["name", "outline", "soil"])?;
    let mut zones = Vec::new();
    let mut points = 0;
    for (table, name) in tables.iter().zip(unique_names(&tables)?) {
        let outline = table.required("outline")?.points(3)?;
        points += outline.len();
        if zones.len() == MAX_ZONES || points > MAX_ZONE_POINTS {
            return Err(table.error(format!(
                "the limit is {MAX_ZONES} zones, with {MAX_ZONE_POINTS} points in all"
            )));
        }
        zones.push(Zone {
            name,
            outline,
            soil: parts.soil(table)?,
        });
    }
    if zones.is_empty() {
        return Ok(zones);
    }
    let outlines: Vec<_> = zones
        .iter()
        .map(|zone| (zone.name.as_str(), &zone.outline[..]))
        .collect();
    check_outlines(&outlines).map_err(|error| match error.culprit {
        Culprit::Zone(index) => tables[index].place().error(error),
        _ => root.error(error),
    })?;
    match tables
        .iter()
        .zip(&zones)
        .find(|(_, zone)| !reaches_soil(dam, &zone.outline))
    {
        Some((table, zone)) => Err(table.error(format!(
            "\"{}\" lies outside the dam and its foundation; {AXES}",
            zone.name
        ))),
        None => Ok(zones),
    }
}

pub(super) fn probes(root: &Table, dam: &Dam) -> Result<Vec<Probe>, InputError> {
    let tables = root.tables("probe", &["name", "at"])?;
    if let Some(extra) = tables.get(MAX_PROBES) {
        return Err(extra.error(format!("the limit is {MAX_PROBES} probes")));
    }
    let standard = dam.all_probes();
    let read = |(table, name): (&Table, String)| {
        if standard.iter().any(|probe| probe.name == name) {
            return Err(table
                .required("name")?
                .error("s1p1 to s3p4 are the standard probes; choose another name"));
        }
        let value = table.required("at")?;
        let at @ [x, y, z] = value.point()?;
        if !in_soil(dam, [x, y]) {
            return Err(value.error(format!("must lie in the fill or the foundation; {AXES}")));
        }
        if !(0.0..=dam.length).contains(&z) {
            return Err(value.error(format!(
                "z must be from 0, at the spillway wall, to {} m",
                rounded(dam.length)
            )));
        }
        Ok(Probe { name, at })
    };
    tables
        .iter()
        .zip(unique_names(&tables)?)
        .map(read)
        .collect()
}

/// Whether a point of the section is in the fill or the foundation, or on their edge.
fn in_soil(dam: &Dam, [x, y]: [f64; 2]) -> bool {
    let slack = 1e-9 * dam.height;
    let between = |low: f64, value: f64, high: f64| (low - slack..=high + slack).contains(&value);
    let fill_ends = dam.toe() - (dam.downstream_slope * y).max(dam.drain.rockfill_width);
    let in_fill = between(0.0, y, dam.height) && between(dam.upstream_slope * y, x, fill_ends);
    let [left, right] = dam.extent();
    let in_foundation = between(dam.bedrock(), y, 0.0) && between(left, x, right);
    in_fill || (dam.foundation.is_some() && in_foundation)
}

/// Whether any of `outline` is in the soil, judged on a lattice over the part of its bounding box
/// that is near the dam.
fn reaches_soil(dam: &Dam, outline: &[[f64; 2]]) -> bool {
    const STEPS: usize = 400;
    let lattice = |axis: usize, least: f64, most: f64| {
        let along = outline.iter().map(move |point| point[axis]);
        let low = along.clone().fold(f64::INFINITY, f64::min).max(least);
        let high = along.fold(f64::NEG_INFINITY, f64::max).min(most);
        (0..STEPS).map(move |i| low + (high - low) * (i as f64 + 0.5) / STEPS as f64)
    };
    let [left, right] = dam.extent();
    lattice(1, dam.bedrock(), dam.height)
        .flat_map(|y| lattice(0, left, right).map(move |x| [x, y]))
        .any(|point| in_soil(dam, point) && contains(outline, point))
}
