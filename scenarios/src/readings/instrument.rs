//! A column of an instrument's readings.

use fem3d::Point;
use tables::Entry;

use super::sheet::Sheet;
use crate::input::{Dimension, InputError, Value};
use crate::model::Geometry;

/// What logbooks write for a standpipe or a weir without water.
const DRY: [&str; 9] = [
    "dry", "sec", "seco", "seca", "secco", "asciutto", "trocken", "droog", "torr",
];
/// So many readings at the very tip are a standpipe's way of saying that it is dry.
const FEWEST_AT_TIP: usize = 3;

/// A piezometer or a weir, and its readings.
#[derive(Clone, Debug)]
pub struct Instrument {
    /// Its probe's name, or `outflow_NAME`.
    pub name: String,
    /// What it measures.
    pub sensor: Sensor,
    /// The standard deviation of one reading, if it is stated.
    pub noise: Option<Noise>,
    /// Oldest first.
    pub readings: Vec<Measurement>,
    /// Its column's unit, if it has one.
    pub unit: Option<String>,
    /// What one of that unit comes to in the model.
    pub unit_size: f64,
}

/// What an instrument measures.
#[derive(Clone, Debug, PartialEq)]
pub enum Sensor {
    /// Total head, m.
    Piezometer {
        /// Its tip.
        at: Point,
    },
    /// Outflow, m³/s, or that per metre of a plane section.
    Weir {
        /// Those that drain to it.
        boundaries: Vec<String>,
    },
}

/// The standard deviation of a reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noise {
    /// In the model's units.
    Fixed(f64),
    /// As a share of a weir's flow.
    Share(f64),
}

/// One reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measurement {
    /// Its place in the [`Clock`](super::Clock).
    pub row: usize,
    /// In the model's units.
    pub value: f64,
    /// Whether a piezometer was dry. The value is then its tip, which the head does not exceed.
    pub is_dry: bool,
}

/// An instrument, before its column is read.
#[derive(Clone, Debug)]
pub(super) struct Mount {
    pub name: String,
    pub sensor: Sensor,
    /// The elevation from which a standpipe is dipped, if its readings are depths.
    pub top: Option<f64>,
}

impl Mount {
    pub fn new(name: &str, sensor: Sensor) -> Self {
        let (name, top) = (name.to_owned(), None);
        Self { name, sensor, top }
    }
}

impl Instrument {
    pub(super) fn read(
        sheet: &Sheet,
        column: usize,
        mount: Mount,
        notes: &mut Vec<String>,
    ) -> Result<Self, InputError> {
        let tip = match (&mount.sensor, &sheet.file.model.geometry) {
            (Sensor::Piezometer { at }, Geometry::Mesh { mesh, .. }) => {
                Some(at[mesh.up() as usize])
            }
            (Sensor::Piezometer { at }, _) => Some(at[1]),
            (Sensor::Weir { .. }, _) => None,
        };
        let [zero, size] = match tip {
            Some(tip) => head_scale(sheet, column, tip, mount.top)?,
            None => [0.0, flow_scale(sheet, column, notes)?],
        };
        let (mut readings, mut words) = (Vec::new(), Vec::new());
        for (row, entry) in sheet.entries(column)?.into_iter().enumerate() {
            let mut add = |value, is_dry| readings.push(Measurement { row, value, is_dry });
            match entry {
                Entry::Number(number) => add(zero + size * number, false),
                Entry::Text(word) if says_dry(&word) => add(tip.unwrap_or(0.0), tip.is_some()),
                Entry::Text(word) => words.push((row, word)),
                Entry::Missing => {}
            }
        }
        notes.extend(sheet.note_on_words(column, &words));
        let is_at_tip = |own: &Measurement| tip.is_some_and(|tip| (own.value - tip).abs() < 1e-9);
        if readings.iter().filter(|own| is_at_tip(own)).count() >= FEWEST_AT_TIP {
            (readings.iter_mut()).for_each(|own| own.is_dry = is_at_tip(own));
        }
        Ok(Self {
            name: mount.name,
            sensor: mount.sensor,
            noise: None,
            readings,
            unit: sheet.header(column).unit.clone(),
            unit_size: size.abs(),
        })
    }

    /// Whether it measures a flow.
    pub fn is_weir(&self) -> bool {
        matches!(self.sensor, Sensor::Weir { .. })
    }

    /// A bare number is in the column's unit.
    fn read_noise(&self, value: &Value, length: f64) -> Result<Noise, InputError> {
        let text = value.text().unwrap_or_default();
        Ok(match self.is_weir() {
            _ if !value.is_text() => {
                Noise::Fixed(value.positive(Dimension::Ratio)? * self.unit_size)
            }
            true if text.ends_with('%') => Noise::Share(value.positive(Dimension::Ratio)?),
            true if is_per_length(text) => Noise::Fixed(value.positive(Dimension::Discharge)?),
            true => Noise::Fixed(value.positive(Dimension::Discharge)? / length),
            false => Noise::Fixed(value.positive(Dimension::Suction)?),
        })
    }
}

/// From `noise`: one value for every piezometer, or a table by instrument.
pub(super) fn set_noises(sheet: &Sheet, instruments: &mut [Instrument]) -> Result<(), InputError> {
    let Some(noise) = sheet.get("noise") else {
        return Ok(());
    };
    let probes = sheet.file.model.probes.iter().map(|own| &own.name);
    let mut names: Vec<&str> = (instruments.iter().map(|own| &own.name).chain(probes))
        .map(String::as_str)
        .collect();
    names.sort_unstable();
    names.dedup();
    let table = noise.is_table().then(|| noise.table(&names)).transpose()?;
    let length = drained_length(sheet)?.unwrap_or(1.0);
    for instrument in instruments {
        let stated = match &table {
            Some(table) => table.get(&instrument.name),
            None => (!instrument.is_weir()).then(|| noise.clone()),
        };
        instrument.noise = (stated.map(|own| instrument.read_noise(&own, length))).transpose()?;
    }
    Ok(())
}

fn says_dry(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphabetic());
    DRY.iter().any(|own| word.eq_ignore_ascii_case(own))
}

/// The head at a reading of 0, and its rise for each unit.
fn head_scale(
    sheet: &Sheet,
    column: usize,
    tip: f64,
    top: Option<f64>,
) -> Result<[f64; 2], InputError> {
    let unit = sheet.unit(column).replace(' ', "").replace('₂', "2");
    let of_water = ["h2o", "wc"].iter().find_map(|end| unit.strip_suffix(end));
    let pressure = Dimension::Suction.unit(of_water.unwrap_or(&unit)).ok();
    match (sheet.metres(column).filter(|_| of_water.is_none()), top) {
        (Some(metres), Some(top)) => Ok([top - sheet.datum, -metres]),
        (Some(metres), None) => Ok([-sheet.datum, metres]),
        (None, Some(_)) => Err(sheet.column_error(column, "holds depths; give them in m or ft")),
        (None, None) => pressure.map(|size| [tip, size]).ok_or_else(|| {
            let fix = "give a level in m or ft, or a pressure in kPa, psi or mH2O";
            sheet.column_error(column, format!("has the unknown unit {unit:?}; {fix}"))
        }),
    }
}

/// The model's flow for each unit that a weir reads.
fn flow_scale(sheet: &Sheet, column: usize, notes: &mut Vec<String>) -> Result<f64, InputError> {
    let (unit, header) = (
        sheet.unit(column).replace(" per ", "/"),
        sheet.header(column),
    );
    let size = (Dimension::Discharge.unit(&unit))
        .map_err(|error| sheet.column_error(column, format!("is a flow, so {error}")))?;
    let is_section = is_per_metre(sheet);
    match drained_length(sheet)? {
        _ if is_per_length(&unit) && !is_section => Err(sheet.column_error(
            column,
            "is a flow for each metre, but the model's flows are totals; give the weir's whole flow",
        )),
        _ if is_per_length(&unit) => Ok(size),
        Some(length) => Ok(size / length),
        None => {
            notes.extend(is_section.then(|| format!(
                "column {:?} is taken as the flow for each metre of the section; if it is a total, give in [readings] the `length` that drains to the weir",
                header.written
            )));
            Ok(size)
        }
    }
}

fn is_per_length(unit: &str) -> bool {
    unit.matches('/').count() == 2
}

fn is_per_metre(sheet: &Sheet) -> bool {
    sheet.file.model.is_plane() && !sheet.file.model.is_axisymmetric()
}

/// How much of a plane section's dam drains to its weirs.
fn drained_length(sheet: &Sheet) -> Result<Option<f64>, InputError> {
    let read = |value: Value| match is_per_metre(sheet) {
        true => value.positive(Dimension::Length),
        false => Err(value.problem("this model's flows are totals already; remove it")),
    };
    sheet.get("length").map(read).transpose()
}
