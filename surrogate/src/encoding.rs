//! From a table's columns to a network's inputs, and from its output back to the target.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::assess::{extent, mean_and_deviation};
use crate::dam::{self, Extra, Ratios};
use crate::{Samples, Scaling};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Encoding {
    scaling: Scaling,
    inputs: Vec<Scale>,
    target: Scale,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    extras: Vec<Extra>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Scale {
    origin: f64,
    unit: f64,
}

impl Scale {
    fn fit(values: impl Iterator<Item = f64> + Clone, scaling: Scaling) -> Self {
        let (origin, unit) = match scaling {
            Scaling::MinMax => {
                let (least, most) = extent(values);
                (least, most - least)
            }
            Scaling::Standard | Scaling::Dimensionless => mean_and_deviation(values),
        };
        // Rounding must not pass for variation in a constant column.
        let varies = unit > 1e-9 * origin.abs();
        Self {
            origin,
            unit: if varies { unit } else { origin.abs().max(1.0) },
        }
    }

    fn apply(self, value: f64) -> f32 {
        ((value - self.origin) / self.unit) as f32
    }
}

impl Encoding {
    pub fn fit(samples: &Samples, scaling: Scaling) -> Self {
        let width = samples.features().len();
        let extras = match scaling {
            Scaling::Dimensionless => Extra::all_of(samples),
            Scaling::MinMax | Scaling::Standard => Vec::new(),
        };
        let unscaled = unscaled(scaling, &extras, samples.inputs());
        let column = |index: usize| unscaled.chunks(width).map(move |row| row[index]);
        let targets = samples.rows().zip(samples.targets());
        Self {
            scaling,
            inputs: (0..width)
                .map(|index| Scale::fit(column(index), scaling))
                .collect(),
            target: Scale::fit(
                targets.map(|(row, target)| target / size(scaling, row)),
                scaling,
            ),
            extras,
        }
    }

    pub fn width(&self) -> usize {
        self.inputs.len()
    }

    /// Whether it can encode rows of `width` features.
    pub fn suits(&self, width: usize) -> bool {
        self.width() == width
            && (!self.is_dimensionless() || width == dam::FEATURES.len() + self.extras.len())
    }

    pub fn is_dimensionless(&self) -> bool {
        self.scaling == Scaling::Dimensionless
    }

    /// The network's inputs for row-major `rows`.
    pub fn inputs(&self, rows: &[f64]) -> Vec<f32> {
        let mut inputs = Vec::with_capacity(rows.len());
        for row in unscaled(self.scaling, &self.extras, rows).chunks(self.width()) {
            inputs.extend(
                row.iter()
                    .zip(&self.inputs)
                    .map(|(&value, scale)| scale.apply(value)),
            );
        }
        inputs
    }

    /// The output that the network should give for a row with this target.
    pub fn output(&self, row: &[f64], target: f64) -> f32 {
        self.target.apply(target / size(self.scaling, row))
    }

    /// The target that an output stands for.
    pub fn target(&self, row: &[f64], output: f32) -> f64 {
        (self.target.origin + self.target.unit * f64::from(output)) * size(self.scaling, row)
    }

    /// How much of the target one unit of output is worth in this row.
    pub fn unit(&self, row: &[f64]) -> f64 {
        self.target.unit * size(self.scaling, row)
    }
}

fn unscaled<'a>(scaling: Scaling, extras: &[Extra], rows: &'a [f64]) -> Cow<'a, [f64]> {
    if scaling != Scaling::Dimensionless {
        return rows.into();
    }
    let mut inputs = Vec::with_capacity(rows.len());
    for row in rows.chunks(dam::FEATURES.len() + extras.len()) {
        inputs.extend(Ratios::of(row).network_inputs());
        inputs.extend(Extra::network_inputs(extras, row));
    }
    inputs.into()
}

/// What the target is measured by.
fn size(scaling: Scaling, row: &[f64]) -> f64 {
    if scaling == Scaling::Dimensionless {
        row[dam::HEIGHT]
    } else {
        1.0
    }
}
