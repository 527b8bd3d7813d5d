//! `[[zone]]` and `[[probe]]`: what the user draws on the dam's section.

use meshing::{Culprit, check_outlines, contains};

use super::parts::DamTables;
use crate::dam::Dam;
use crate::dam::regions::Regions;
use crate::input::{Fields, InputError, rounded, unique_names};
use crate::model::{Probe, Zone};

const MAX_ZONES: usize = 50;
const MAX_ZONE_POINTS: usize = 500;
const MAX_PROBES: usize = 1000;

const AXES: &str = "x runs downstream from the upstream toe, and y up from the ground";

pub(super) fn add_zones(root: &Fields, parts: &DamTables, dam: &mut Dam) -> Result<(), InputError> {
    let tables = root.tables("zone", &["name", "outline", "soil", "drain"])?;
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
            drain: table.optional("drain", |value| value.flag())?,
            ..Zone::new(name, outline, parts.soil(&table.required("soil")?)?)
        });
    }
    if zones.is_empty() {
        return Ok(());
    }
    let outlines: Vec<_> = zones
        .iter()
        .map(|zone| (zone.name.as_str(), &zone.outline[..]))
        .collect();
    check_outlines(&outlines).map_err(|error| match error.culprit {
        Culprit::Zone(index) => tables[index].place().error(error),
        _ => root.error(error),
    })?;
    dam.zones = zones;
    let (regions, extent) = (Regions::new(dam), dam.widest_extent());
    for (table, Zone { name, outline, .. }) in tables.iter().zip(&dam.zones) {
        let mut inside = soil_within(dam, extent, outline).peekable();
        if inside.peek().is_none() {
            let axes = axes(dam, extent);
            return Err(table.error(format!(
                "\"{name}\" lies outside the dam and its foundation; {axes}"
            )));
        }
        if inside.all(|point| regions.is_in_trench(point)) {
            return Err(table.error(format!(
                "\"{name}\" lies within the cutoff trench, which cuts through zones; remove it \
                 and give its soil as foundation.cutoff_soil, or remove cutoff_depth"
            )));
        }
    }
    Ok(())
}

pub(super) fn probes(root: &Fields, dam: &Dam) -> Result<Vec<Probe>, InputError> {
    let tables = root.tables("probe", &["name", "at"])?;
    if let Some(extra) = tables.get(MAX_PROBES) {
        return Err(extra.error(format!("the limit is {MAX_PROBES} probes")));
    }
    let (standard, extent) = (dam.all_probes(), dam.widest_extent());
    let read = |(table, name): (&Fields, String)| {
        if standard.iter().any(|probe| probe.name == name) {
            return Err(table
                .required("name")?
                .error("s1p1 to s3p4 are the standard probes; choose another name"));
        }
        let value = table.required("at")?;
        let at @ [x, y, z] = value.point()?;
        if !dam.holds(extent, [x, y]) {
            let axes = axes(dam, extent);
            return Err(value.error(format!("must lie in the fill or the foundation; {axes}")));
        }
        if !(0.0..=dam.length).contains(&z) {
            return Err(value.error(format!(
                "z must be from 0, at the spillway wall, to {} m",
                rounded(dam.length)
            )));
        }
        Ok(Probe {
            name,
            at,
            gauge: None,
        })
    };
    tables
        .iter()
        .zip(unique_names(&tables)?)
        .map(read)
        .collect()
}

/// Where the soil is, for a message.
fn axes(dam: &Dam, extent: [f64; 2]) -> String {
    let [left, right] = extent.map(|x| rounded(x.round()));
    match dam.foundation.as_ref().and_then(|ground| ground.extent) {
        Some(_) => format!(
            "{AXES}. With this foundation.extent, the ground runs from x = {left} to {right} m"
        ),
        None => AXES.to_owned(),
    }
}

/// The points of soil inside `outline`, from a lattice over the part of its bounding box that is
/// near the dam.
fn soil_within(
    dam: &Dam,
    extent: [f64; 2],
    outline: &[[f64; 2]],
) -> impl Iterator<Item = [f64; 2]> {
    const STEPS: usize = 400;
    let lattice = move |axis: usize, least: f64, most: f64| {
        let along = outline.iter().map(move |point| point[axis]);
        let low = along.clone().fold(f64::INFINITY, f64::min).max(least);
        let high = along.fold(f64::NEG_INFINITY, f64::max).min(most);
        (0..STEPS).map(move |i| low + (high - low) * (i as f64 + 0.5) / STEPS as f64)
    };
    lattice(1, dam.bedrock(), dam.height)
        .flat_map(move |y| lattice(0, extent[0], extent[1]).map(move |x| [x, y]))
        .filter(move |&point| contains(outline, point) && dam.holds(extent, point))
}
