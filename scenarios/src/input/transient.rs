//! The `[transient]` table of dam and model files.

use fem3d::Start;

use super::{Dimension, Fields, InputError};

/// The most output times that a run may have.
pub const MAX_OUTPUTS: usize = 1000;

const DEFAULT_OUTPUTS: usize = 10;

/// How a transient run starts, and when it reports.
///
/// ```toml
/// [transient]
/// start = "steady"    # or { water_table = 0.65 }, or { pressure_head = -10 }
/// end = "30 days"     # with `outputs` equal intervals; or times = ["1 day", "30 days"]
/// date = 2024-01-31   # of time zero, in dated records
/// ```
#[derive(Clone, Debug)]
pub struct Transient {
    /// The state at time zero.
    pub start: Start,
    /// The output times in seconds: rising, and all above zero.
    pub times: Vec<f64>,
}

impl Transient {
    /// The keys that [`read`](Self::read) reads. A file format may allow more in the same table.
    pub const KEYS: [&str; 5] = ["start", "end", "outputs", "times", "date"];

    /// Reads the table.
    pub fn read(table: &Fields) -> Result<Self, InputError> {
        table.optional("date", |date| date.date())?;
        Ok(Self {
            start: start(table)?,
            times: times(table)?,
        })
    }
}

fn start(table: &Fields) -> Result<Start, InputError> {
    match table.get("start") {
        None => Ok(Start::Steady),
        Some(value) if value.is_table() => {
            let keys = ["water_table", "pressure_head"];
            match value.table(&keys)?.one_of(&keys)? {
                ("water_table", level) => level.quantity(Dimension::Length).map(Start::Hydrostatic),
                (_, head) => head.quantity(Dimension::Suction).map(Start::PressureHead),
            }
        }
        Some(value) => value
            .choice(&["steady"])
            .map(|_| Start::Steady)
            .map_err(|_| {
                value.error(
                    "must be \"steady\", or { water_table = LEVEL }, or { pressure_head = HEAD }",
                )
            }),
    }
}

fn times(table: &Fields) -> Result<Vec<f64>, InputError> {
    let (key, value) = table.one_of(&["end", "times"])?;
    if key == "end" {
        let end = value.positive(Dimension::Time)?;
        let outputs = table.optional("outputs", |value| value.count(1..=MAX_OUTPUTS))?;
        let outputs = outputs.unwrap_or(DEFAULT_OUTPUTS);
        return Ok((1..=outputs)
            .map(|i| end * i as f64 / outputs as f64)
            .collect());
    }
    if let Some(outputs) = table.get("outputs") {
        return Err(outputs.problem("this goes with `end`; remove it, since `times` is given"));
    }
    let mut times: Vec<f64> = Vec::new();
    for item in value.list()? {
        let time = item.non_negative(Dimension::Time)?;
        if times.last().is_some_and(|&last| time <= last) {
            return Err(item.error("must be later than the time before it"));
        }
        times.push(time);
    }
    // The start is always reported.
    times.retain(|&time| time > 0.0);
    if !(1..=MAX_OUTPUTS).contains(&times.len()) {
        return Err(value.error(format!(
            "must list 1 to {MAX_OUTPUTS} times after the start"
        )));
    }
    Ok(times)
}
