//! One number of a study, and the values that it takes.

use crate::input::{Dimension, InputError, Value};

const MAX_LEVELS: usize = 100;

/// How to read one level of a factor.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    Slope,
    Of(Dimension),
}

/// The values of a factor, as a function of a quantile from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Factor {
    pub spread: Spread,
    /// The share of dams in which the factor is 0.
    pub none: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Spread {
    Levels(Vec<f64>),
    Range { min: f64, max: f64, log: bool },
}

impl Measure {
    fn read(self, value: &Value) -> Result<f64, InputError> {
        match self {
            Self::Slope => value.slope(),
            Self::Of(dimension) => value.quantity(dimension),
        }
    }
}

impl Factor {
    pub fn levels(levels: Vec<f64>) -> Self {
        Self {
            spread: Spread::Levels(levels),
            none: 0.0,
        }
    }

    /// Reads a number, a list of levels, or a table that may also hold the key `extra`.
    pub fn read(value: &Value, measure: Measure, extra: &str) -> Result<Self, InputError> {
        if !value.is_table() {
            return levels(value, measure).map(Self::levels);
        }
        let table = value.table(&["levels", "min", "max", "log", extra])?;
        let none = table.optional("none", |value| {
            match value.non_negative(Dimension::Ratio)? {
                share if share < 1.0 => Ok(share),
                _ => Err(value.error("must be below 1: it is the share of dams without this part")),
            }
        })?;
        let spread = match table.one_of(&["levels", "min"])? {
            ("levels", list) => match ["max", "log", "count"]
                .iter()
                .find_map(|key| table.get(key))
            {
                Some(stray) => {
                    return Err(stray.problem("this goes with `min`, not `levels`; remove it"));
                }
                None => Spread::Levels(levels(&list, measure)?),
            },
            (_, low) => {
                let high = table.required("max")?;
                let (min, max) = (measure.read(&low)?, measure.read(&high)?);
                let log = table
                    .optional("log", |value| value.flag())?
                    .unwrap_or(false);
                if max <= min {
                    return Err(high.error("must be above `min`"));
                }
                if log && min <= 0.0 {
                    return Err(low.error("must be above 0 when `log` is true"));
                }
                Spread::Range { min, max, log }
            }
        };
        Ok(Self {
            spread,
            none: none.unwrap_or(0.0),
        })
    }

    pub fn at(&self, quantile: f64) -> f64 {
        if quantile < self.none {
            return 0.0;
        }
        let share = (quantile - self.none) / (1.0 - self.none);
        match self.spread {
            Spread::Levels(ref levels) => {
                levels[((share * levels.len() as f64) as usize).min(levels.len() - 1)]
            }
            Spread::Range {
                min,
                max,
                log: true,
            } => (min * (max / min).powf(share)).clamp(min, max),
            Spread::Range {
                min,
                max,
                log: false,
            } => (min + (max - min) * share).clamp(min, max),
        }
    }

    /// Every level, or both ends of the range.
    pub fn landmarks(&self) -> Vec<f64> {
        let mut landmarks = match self.spread {
            Spread::Levels(ref levels) => levels.clone(),
            Spread::Range { min, max, .. } => vec![min, max],
        };
        landmarks.extend((self.none > 0.0).then_some(0.0));
        landmarks
    }

    /// Whether `value` lies between the factor's extremes, give or take the rounding of a drawing.
    pub fn spans(&self, value: f64) -> bool {
        const SLACK: f64 = 0.02;
        let landmarks = self.landmarks();
        if value == 0.0 {
            return landmarks.contains(&0.0);
        }
        // A factor that is either absent or large does not span the small values between.
        let is_gap = |landmark: f64| landmark == 0.0 && self.none > 0.0;
        landmarks
            .iter()
            .any(|&low| !is_gap(low) && low <= value * (1.0 + SLACK))
            && landmarks.iter().any(|&high| high >= value * (1.0 - SLACK))
    }
}

fn levels(value: &Value, measure: Measure) -> Result<Vec<f64>, InputError> {
    let mut levels = Vec::new();
    for item in items(value)? {
        let level = measure.read(&item)?;
        if levels.contains(&level) {
            return Err(item.error("that level is already listed"));
        }
        levels.push(level);
    }
    Ok(levels)
}

/// The items of a list of levels, or a lone value as a list of one.
pub(super) fn items<'a>(value: &Value<'a>) -> Result<Vec<Value<'a>>, InputError> {
    let items = if value.is_list() {
        value.list()?
    } else {
        vec![value.clone()]
    };
    if !(1..=MAX_LEVELS).contains(&items.len()) {
        return Err(value.error(format!("must list 1 to {MAX_LEVELS} levels")));
    }
    Ok(items)
}
