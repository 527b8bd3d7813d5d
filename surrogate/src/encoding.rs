//! From a table's columns to a network's inputs, and from its output back to the target.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::assess::{extent, mean_and_deviation};
use crate::dam::{self, Extra, Ratios};
use crate::{Kind, Samples, Scaling};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Encoding {
    scaling: Scaling,
    inputs: Vec<Scale>,
    target: Scale,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    extras: Vec<Extra>,
    /// Of each feature; empty if all are plain.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    kinds: Vec<Kind>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_target_logarithmic: bool,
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
        let is_plain = samples.kinds().iter().all(|kind| *kind == Kind::Plain);
        let mut encoding = Self {
            scaling,
            inputs: Vec::new(),
            target: Scale {
                origin: 0.0,
                unit: 1.0,
            },
            extras: match scaling {
                Scaling::Dimensionless => Extra::all_of(samples),
                Scaling::MinMax | Scaling::Standard => Vec::new(),
            },
            kinds: if is_plain {
                Vec::new()
            } else {
                samples.kinds().into()
            },
            is_target_logarithmic: samples.is_target_logarithmic(),
        };
        let (unscaled, width) = (
            encoding.unscaled(samples.inputs()),
            samples.network_inputs(),
        );
        let column = |index: usize| unscaled.chunks(width).map(move |row| row[index]);
        encoding.inputs = (0..width)
            .map(|index| Scale::fit(column(index), scaling))
            .collect();
        let targets = samples.rows().zip(samples.targets());
        let targets = targets.map(|(row, &target)| encoding.unscaled_output(row, target));
        encoding.target = Scale::fit(targets, scaling);
        encoding
    }

    /// The number of the network's inputs.
    pub fn width(&self) -> usize {
        self.inputs.len()
    }

    /// The number of values in a row.
    pub fn features(&self) -> usize {
        if self.kinds.is_empty() {
            self.width()
        } else {
            self.kinds.len()
        }
    }

    pub fn kind(&self, feature: usize) -> &Kind {
        self.kinds.get(feature).unwrap_or(&Kind::Plain)
    }

    pub fn is_target_logarithmic(&self) -> bool {
        self.is_target_logarithmic
    }

    /// Whether it can encode rows of so many `features`.
    pub fn suits(&self, features: usize) -> bool {
        let width: usize = (0..features).map(|index| self.kind(index).width()).sum();
        (self.features(), self.width()) == (features, width)
            && (!self.is_dimensionless() || width == dam::FEATURES.len() + self.extras.len())
    }

    pub fn is_dimensionless(&self) -> bool {
        self.scaling == Scaling::Dimensionless
    }

    /// The network's inputs for row-major `rows`.
    pub fn inputs(&self, rows: &[f64]) -> Vec<f32> {
        let mut inputs = Vec::with_capacity(rows.len());
        for row in self.unscaled(rows).chunks(self.width()) {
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
        self.target.apply(self.unscaled_output(row, target))
    }

    /// The target that an output stands for.
    pub fn target(&self, row: &[f64], output: f32) -> f64 {
        let unscaled = self.target.origin + self.target.unit * f64::from(output);
        match self.is_target_logarithmic {
            true => unscaled.exp(),
            false => unscaled * self.size(row),
        }
    }

    /// How much one unit of output counts for in this row: in the target's unit or, if that is
    /// learnt as a logarithm, as a share of it.
    pub fn weight(&self, row: &[f64]) -> f64 {
        self.target.unit * self.size(row)
    }

    /// How much of the target one unit of output is worth in this row, near that `target`.
    pub fn unit(&self, row: &[f64], target: f64) -> f64 {
        self.weight(row)
            * if self.is_target_logarithmic {
                target
            } else {
                1.0
            }
    }

    fn unscaled<'a>(&self, rows: &'a [f64]) -> Cow<'a, [f64]> {
        if !self.kinds.is_empty() {
            let values = rows.iter().zip(self.kinds.iter().cycle());
            return values.flat_map(|(&value, kind)| kind.seen(value)).collect();
        }
        if !self.is_dimensionless() {
            return rows.into();
        }
        let mut inputs = Vec::with_capacity(rows.len());
        for row in rows.chunks(dam::FEATURES.len() + self.extras.len()) {
            inputs.extend(Ratios::of(row).network_inputs());
            inputs.extend(Extra::network_inputs(&self.extras, row));
        }
        inputs.into()
    }

    fn unscaled_output(&self, row: &[f64], target: f64) -> f64 {
        match self.is_target_logarithmic {
            true => target.ln(),
            false => target / self.size(row),
        }
    }

    /// What the target is measured by.
    fn size(&self, row: &[f64]) -> f64 {
        if self.is_dimensionless() {
            row[dam::HEIGHT]
        } else {
            1.0
        }
    }
}
