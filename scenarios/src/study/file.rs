//! Reading a study file.

use std::ops::RangeInclusive;

use super::factor::{Factor, Measure, Spread, items};
use super::family::{Column, Family, Soils};
use super::{MAX_DAMS, Study, check_heights};
use crate::dam::{HEIGHTS, InvalidDam, TABLES};
use crate::input::Dimension::{Length, Ratio};
use crate::input::{Document, Fields, InputError, Place, Value, rounded, soil};

const LENGTHS_PER_DAM: RangeInclusive<usize> = 1..=100;

/// The keys that a table must have, if it is there.
const REQUIRED: [(&str, &[&str]); 3] = [
    (
        "dam",
        &[
            "length",
            "crest_width",
            "upstream_slope",
            "downstream_slope",
            "soil",
            "reservoir_level",
        ],
    ),
    ("foundation", &["thickness", "soil"]),
    ("wraparound", &["length", "width"]),
];

/// Where each factor was written, under its table and key, with its full name.
#[derive(Clone, Debug)]
pub(super) struct Places {
    pub study: Place,
    fields: Vec<((&'static str, &'static str), String, Place)>,
}

impl Places {
    fn add(&mut self, table: &'static str, key: &'static str, value: &Value) {
        self.fields
            .push(((table, key), value.key().to_owned(), value.place()));
    }

    /// The error for a value that no dam of the study can have.
    pub fn locate(&self, error: &InvalidDam) -> InputError {
        match self
            .fields
            .iter()
            .find(|(field, ..)| *field == (error.table, error.key))
        {
            Some((_, name, place)) => place.error(format!(
                "{name} is {} but must be {}",
                rounded(error.value),
                error.requirement
            )),
            None => self.study.error(error),
        }
    }
}

pub(super) fn read(document: &Document) -> Result<Study, InputError> {
    if !document.has("study") {
        return Err(document
            .place()
            .error("a study file needs a [study] table; `seepwrap init study` prints one"));
    }
    let root = document.root(
        &[
            &["study", "feasible", "zone"],
            &TABLES.map(|(name, _)| name)[..],
        ]
        .concat(),
    )?;
    let header =
        root.required("study")?
            .table(&["name", "seed", "heights", "dams", "reference_height"])?;
    let given = header.required("heights")?;
    let heights: Result<Vec<_>, _> = items(&given)?
        .iter()
        .map(|item| item.quantity(Length))
        .collect();
    let heights = check_heights(&heights?).map_err(|problem| given.problem(problem))?;
    let reference = header.required("reference_height")?;
    let reference_height = reference.positive(Length)?;
    if !HEIGHTS.contains(&reference_height) {
        return Err(reference.error(format!(
            "must be from {} to {} m",
            HEIGHTS.start(),
            HEIGHTS.end()
        )));
    }
    let mut places = Places {
        study: header.place(),
        fields: Vec::new(),
    };
    let (name, seed) = name_and_seed(document, &header)?;
    Ok(Study {
        name,
        seed,
        dams: header.required("dams")?.count(1..=MAX_DAMS)?,
        heights,
        family: family(&root, reference_height, &mut places)?,
        places,
        text: document.text().to_owned(),
    })
}

/// What the `[study]` table of either kind of study has.
pub(super) fn name_and_seed(
    document: &Document,
    header: &Fields,
) -> Result<(String, u64), InputError> {
    let stem = document.path().file_stem().unwrap_or_default();
    let name = header.optional("name", |value| value.name())?;
    let seed = header.optional("seed", |value| value.count(0..=u32::MAX as usize))?;
    Ok((
        name.unwrap_or_else(|| stem.to_string_lossy().into_owned()),
        seed.unwrap_or(1) as u64,
    ))
}

fn family(root: &Fields, reference_height: f64, places: &mut Places) -> Result<Family, InputError> {
    root.required("dam")?;
    root.required("wraparound")?;
    let mut family = Family {
        reference_height,
        columns: Vec::new(),
        fills: Vec::new(),
        foundations: Vec::new(),
        zones: Vec::new(),
        lengths: (Factor::levels(Vec::new()), 0),
        min_run: 0.0,
        rockfill_within_blanket: false,
    };
    for (name, keys) in TABLES {
        let Some(table) = root.optional(name, |value| value.table(keys))? else {
            continue;
        };
        for key in REQUIRED
            .iter()
            .filter(|(table, _)| *table == name)
            .flat_map(|(_, keys)| *keys)
        {
            table.required(key)?;
        }
        for (key, value) in keys.iter().filter_map(|&key| Some((key, table.get(key)?))) {
            places.add(name, key, &value);
            let measure = match (name, key) {
                (_, "height") => {
                    return Err(value.problem("list the heights in [study], and remove this"));
                }
                (_, "gauge" | "cutoff_soil" | "base") => {
                    return Err(value.problem("a study does not use this; remove it"));
                }
                (_, "soil") => {
                    let mut note = |key, value: &Value| places.add(name, key, value);
                    let soils = soils(name, &value, &mut family.columns, &mut note)?;
                    *(if name == "dam" {
                        &mut family.fills
                    } else {
                        &mut family.foundations
                    }) = soils;
                    continue;
                }
                ("wraparound", "length") => {
                    family.lengths = lengths(&value, reference_height)?;
                    continue;
                }
                (_, "upstream_slope" | "downstream_slope") => Measure::Slope,
                (_, "factor") => Measure::Of(Ratio),
                _ => Measure::Of(Length),
            };
            // The contact layer is a matter of workmanship, whatever the dam's size.
            let scales = matches!(measure, Measure::Of(Length)) && name != "contact";
            family.columns.push(Column {
                table: name,
                zone: None,
                key,
                factor: Factor::read(&value, measure, "none")?,
                scales,
            });
        }
    }
    family.read_zones(root)?;
    if let Some(table) = root.optional("feasible", |value| {
        value.table(&["min_run", "rockfill_within_blanket"])
    })? {
        if let Some(value) = table.get("min_run") {
            places.add("feasible", "min_run", &value);
            family.min_run = value.non_negative(Length)?;
        }
        family.rockfill_within_blanket =
            table.optional("rockfill_within_blanket", |value| value.flag())? == Some(true);
    }
    Ok(family)
}

/// Reads a list of soils, or one soil whose properties are factors, and adds its columns.
/// `note` is told where each property stands.
pub(super) fn soils(
    table: &'static str,
    value: &Value,
    columns: &mut Vec<Column>,
    note: &mut dyn FnMut(&'static str, &Value),
) -> Result<Soils, InputError> {
    let mut add = |key, factor| {
        columns.push(Column {
            table,
            zone: None,
            key,
            factor,
            scales: false,
        })
    };
    if value.is_table() {
        let properties = value.soil_table()?;
        for (key, dimension) in soil::PROPERTIES {
            if let Some(value) = properties.get(key) {
                note(key, &value);
                add(key, Factor::read(&value, Measure::Of(dimension), "none")?);
            }
        }
        return Ok(vec![(value.soil_name()?, soil::blank(&properties)?)]);
    }
    let mut soils = Vec::new();
    for item in items(value)? {
        let soil = (item.soil_name()?, item.soil()?);
        if soils.contains(&soil) {
            return Err(item.error("that soil is already listed"));
        }
        soils.push(soil);
    }
    add(
        "soil",
        Factor::levels((0..soils.len()).map(|index| index as f64).collect()),
    );
    Ok(soils)
}

/// The wraparound's lengths, and how many each dam gets.
fn lengths(value: &Value, reference_height: f64) -> Result<(Factor, usize), InputError> {
    let mut factor = Factor::read(value, Measure::Of(Length), "count")?;
    let shortest = reference_height / 1000.0;
    if factor.landmarks().iter().any(|&length| length < shortest) {
        let reason = "every dam is also solved without a wraparound";
        return Err(value.problem(format!(
            "each length must be at least {} m; {reason}",
            rounded(shortest)
        )));
    }
    let count = match &mut factor.spread {
        Spread::Levels(levels) => {
            levels.sort_by(f64::total_cmp);
            levels.len()
        }
        Spread::Range { .. } => value
            .table(&["min", "max", "log", "count"])?
            .required("count")?
            .count(LENGTHS_PER_DAM)?,
    };
    Ok((factor, count))
}
