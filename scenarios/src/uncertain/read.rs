//! From the table to an [`Uncertain`].

use super::{Field, Input, Law, Uncertain};
use crate::ModelFile;
use crate::input::Dimension::{self, Length, Ratio};
use crate::input::{Fields, InputError, Value, rounded};

const MAX_INPUTS: usize = 100;

/// Beyond this, samples leave the range of any soil.
const GREATEST_FACTOR: f64 = 1000.0;

const KEYS: [&str; 6] = ["factor", "sd", "min", "max", "log", "correlation_length"];

const FORMS: &str = "{ factor = 3 }, { sd = 0.5 } or { min = 1, max = 100 }";

impl Uncertain {
    pub(crate) fn read(file: &ModelFile) -> Result<Self, InputError> {
        let Some(table) = file.document().top().get("uncertain") else {
            return Ok(Self::default());
        };
        if !table.is_table() {
            return Err(table.error("must be one table, [uncertain], with a line for each path"));
        }
        let entries = table.tables_by_path();
        if let Some((_, extra)) = entries.get(MAX_INPUTS) {
            return Err(extra.problem(format!("the limit is {MAX_INPUTS} uncertain values")));
        }
        let mut inputs: Vec<Input> = Vec::new();
        for (path, value) in entries {
            if (inputs.iter()).any(|other| other.path.eq_ignore_ascii_case(&path)) {
                return Err(value.problem("this path is given twice; keep one"));
            }
            inputs.push(Input::read(file, path, &value)?);
        }
        Ok(Self { inputs })
    }
}

impl Input {
    fn read(file: &ModelFile, path: String, value: &Value) -> Result<Self, InputError> {
        if !value.is_table() {
            return Err(value.error(format!("must be a table such as {FORMS}")));
        }
        let table = value.table(&KEYS)?;
        let dimension = file.dimension_of(value.setting(&path))?;
        let centre = || {
            file.number_in(&path, dimension).ok_or_else(|| {
                value.problem("the file has no one value for this to scatter about; give it one")
            })
        };
        let (key, given) = table.one_of(&["factor", "sd", "min"])?;
        let stray = ["max", "log"].iter().find_map(|key| table.get(key));
        let law = match (key, stray) {
            ("min", _) => range(file, &path, dimension, &table)?,
            (_, Some(stray)) => {
                return Err(stray.problem(format!("this goes with `min`, not `{key}`; remove it")));
            }
            ("sd", _) => Law::Normal {
                sd: given.positive(dimension)?,
                mean: centre()?,
            },
            _ => lognormal(&given, centre()?)?,
        };
        let is_conductivity = path.to_ascii_lowercase().ends_with("soil.ks");
        let field = table.optional("correlation_length", |lengths| {
            if !is_conductivity || key != "factor" {
                let only = "only a soil's `ks`, with a `factor`, can vary from place to place";
                return Err(lengths.problem(only));
            }
            Field::read(&lengths)
        })?;
        Ok(Self {
            path,
            dimension,
            law,
            field,
        })
    }
}

fn lognormal(given: &Value, median: f64) -> Result<Law, InputError> {
    let factor = given.quantity(Ratio)?;
    if factor <= 1.0 || factor > GREATEST_FACTOR {
        return Err(given.error(format!(
            "must be above 1, and at most {GREATEST_FACTOR}: 3 means that one standard deviation multiplies or divides by 3"
        )));
    }
    if median <= 0.0 {
        return Err(given.problem(format!(
            "a factor needs a value above 0, and the file's is {}; use `sd`, or `min` and `max`",
            rounded(median)
        )));
    }
    Ok(Law::Lognormal { median, factor })
}

/// The file must take both of its ends.
fn range(
    file: &ModelFile,
    path: &str,
    dimension: Dimension,
    table: &Fields,
) -> Result<Law, InputError> {
    let (low, high) = (table.required("min")?, table.required("max")?);
    let end = |end: &Value| {
        let number = end.number(dimension)?;
        file.with(&[end.setting(path)]).map(|_| number)
    };
    let (min, max) = (end(&low)?, end(&high)?);
    let log = table.optional("log", |own| own.flag())?.unwrap_or(false);
    if max <= min {
        return Err(high.error("must be above `min`"));
    }
    if log && min <= 0.0 {
        return Err(low.error("must be above 0 when `log` is true"));
    }
    Ok(Law::Uniform { min, max, log })
}

impl Field {
    fn read(value: &Value) -> Result<Self, InputError> {
        let [level, upright] = match value.is_list() {
            true => value.row([Length; 2], "level, upright")?,
            false => [value.quantity(Length)?; 2],
        };
        if level.min(upright) < 1e-6 {
            return Err(value.error("must be at least a micrometre"));
        }
        Ok(Self { level, upright })
    }
}
