//! The rows that a model can be trusted on: those like the rows that it was trained on.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::assess::extent;
use crate::dam::{self, Extra, Ratios};
use crate::{Kind, Samples};

/// How far past its range an input may lie, as a share of that range, for rounded values.
const INPUT_MARGIN: f64 = 0.01;
/// The same for the prediction, whose error may carry it past the end of the range.
const TARGET_MARGIN: f64 = 0.04;
/// How far from a trained probe a point may lie, in each of its ratios.
const PROBE_MARGIN: f64 = 0.02;
/// With more distinct probes than this, they are taken to fill their range.
const MOST_PROBES: usize = 64;

/// The quantities of a dam: its ratios, then the run.
const DAM_QUANTITIES: [&str; 16] = [
    "km",
    "H",
    "im",
    "ij",
    "Bc/H",
    "zs/H",
    "Wa/H",
    "Lt/H",
    "E",
    "kf",
    "T",
    "X as a share of the way from the axis to the drain",
    "Y/zs (below ground, Y/H)",
    "Z/H",
    "Rg",
    "the distance from the axis to the drain over H",
];

/// Why a row is out of a model's range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OutOfRange {
    /// An input is missing or not finite.
    Missing,
    /// The quantity at this place in [`Predictor::ranges`](crate::Predictor::ranges) is outside its range.
    Input(usize),
    /// The point is none of the probes that the model was trained on.
    Probe,
    /// Each input is in range, but together they ask for a target that is not.
    Target,
    /// A column of the row's table shows a dam unlike those that the model was trained on.
    Column(usize),
    /// The row is of another load case than the model's one.
    LoadCase,
    /// `T` and the depth disagree on whether there is a cutoff.
    Contradiction,
    /// The cutoff is shallower or deeper than those that the model was trained on.
    Depth,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Domain {
    /// Whether the bounds are on [`DAM_QUANTITIES`] and La/H, or on the columns themselves.
    are_dams: bool,
    inputs: Vec<Bound>,
    target: Bound,
    /// Empty when any point will do.
    probes: Vec<[f64; 3]>,
    /// A dam's inputs after the paper's, whose bounds follow the [`DAM_QUANTITIES`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    extras: Vec<Extra>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Bound {
    name: String,
    least: f64,
    most: f64,
    /// Whether it is only ever 0 or 1.
    is_flag: bool,
    /// Whether its margin is a share of the range of its logarithm.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_logarithmic: bool,
}

impl Bound {
    fn of(name: &str, mut values: impl Iterator<Item = f64> + Clone) -> Self {
        let (least, most) = extent(values.clone());
        let is_flag = values.all(|value| value == 0.0 || value == 1.0);
        Self {
            name: name.into(),
            least,
            most,
            is_flag,
            is_logarithmic: false,
        }
    }

    fn span(&self) -> String {
        format!("{} to {}", rounded(self.least), rounded(self.most))
    }

    fn admits_input(&self, value: f64) -> bool {
        // A conductivity spans decades, so a share of its range would dwarf its least value.
        let is_far_below = !self.is_logarithmic && self.least > 0.0 && value < 0.9 * self.least;
        let is_between_flags = self.is_flag && value != 0.0 && value != 1.0;
        self.admits(value, INPUT_MARGIN) && !is_far_below && !is_between_flags
    }

    fn admits(&self, value: f64, share: f64) -> bool {
        if self.is_logarithmic {
            let factor = (self.most / self.least).powf(share) + 1e-9;
            return (self.least / factor..=self.most * factor).contains(&value);
        }
        let margin = share * (self.most - self.least) + 1e-9 * self.most.abs();
        (self.least - margin..=self.most + margin).contains(&value)
    }
}

impl Domain {
    /// The range of the rows that a model was trained and tested on.
    pub fn of(train: &Samples, test: &Samples) -> Self {
        let are_dams = train.are_dams();
        let rows = || train.rows().chain(test.rows());
        let extras = Extra::all_of(train);
        let extra_names = train
            .features()
            .iter()
            .skip(dam::FEATURES.len())
            .zip(&extras);
        let extra_names = extra_names.map(|(name, extra)| match extra.is_size {
            true => format!("{name}/H"),
            false => name.clone(),
        });
        let names: Vec<String> = match are_dams {
            true => DAM_QUANTITIES
                .map(String::from)
                .into_iter()
                .chain(extra_names)
                .collect(),
            false => train.features().to_vec(),
        };
        let values: Vec<_> = rows()
            .map(|row| quantities(are_dams, &extras, row))
            .collect();
        let bound = |(index, name)| Bound {
            is_logarithmic: train.kinds().get(index) == Some(&Kind::Logarithm),
            ..Bound::of(name, values.iter().map(|row| row[index]))
        };
        let targets = rows().zip(train.targets().iter().chain(test.targets()));
        let target = if are_dams { "La/H" } else { train.target() };
        Self {
            are_dams,
            inputs: names
                .iter()
                .map(String::as_str)
                .enumerate()
                .map(bound)
                .collect(),
            target: Bound {
                is_logarithmic: train.is_target_logarithmic(),
                ..Bound::of(
                    target,
                    targets.map(|(row, &value)| relative(are_dams, row, value)),
                )
            },
            probes: if are_dams {
                distinct_probes(&values)
            } else {
                Vec::new()
            },
            extras,
        }
    }

    pub fn are_dams(&self) -> bool {
        self.are_dams
    }

    /// Whether it can judge rows of `width` features.
    pub fn suits(&self, width: usize) -> bool {
        match self.are_dams {
            true => {
                width == dam::FEATURES.len() + self.extras.len()
                    && self.inputs.len() == DAM_QUANTITIES.len() + self.extras.len()
            }
            false => width == self.inputs.len() && self.probes.is_empty(),
        }
    }

    pub fn check(&self, row: &[f64], predicted: f64) -> Option<OutOfRange> {
        if !row.iter().all(|value| value.is_finite()) {
            return Some(OutOfRange::Missing);
        }
        let values = quantities(self.are_dams, &self.extras, row);
        let mut bounded = self.inputs.iter().zip(values.iter());
        if let Some(index) = bounded.position(|(bound, &value)| !bound.admits_input(value)) {
            Some(OutOfRange::Input(index))
        } else if !self.probes.is_empty() && !is_among(&self.probes, &values) {
            Some(OutOfRange::Probe)
        } else if !self
            .target
            .admits(relative(self.are_dams, row, predicted), TARGET_MARGIN)
        {
            Some(OutOfRange::Target)
        } else {
            None
        }
    }

    pub fn ranges(&self) -> impl Iterator<Item = (&str, f64, f64)> {
        let bounds = self.inputs.iter().chain([&self.target]);
        bounds.map(|bound| (bound.name.as_str(), bound.least, bound.most))
    }

    /// Says that the quantity at this place is out of range.
    pub fn explain_input(&self, index: usize) -> String {
        match &self.inputs[index] {
            bound if bound.is_flag && bound.least < bound.most => {
                format!("{} is neither 0 nor 1", bound.name)
            }
            bound => format!("{} is outside the trained {}", bound.name, bound.span()),
        }
    }

    pub fn explain_probe(&self) -> String {
        let count = self.probes.len();
        format!("X, Y, Z is none of the {count} probes that it was trained on")
    }

    pub fn explain_target(&self) -> String {
        let (name, span) = (&self.target.name, self.target.span());
        format!("{name} would be outside the trained {span}")
    }
}

fn quantities<'a>(are_dams: bool, extras: &[Extra], row: &'a [f64]) -> Cow<'a, [f64]> {
    if !are_dams {
        return row.into();
    }
    let ratios = Ratios::of(row);
    let own = ratios.0.into_iter().chain([ratios.run()]);
    own.chain(Extra::ratios(extras, row)).collect()
}

fn relative(are_dams: bool, row: &[f64], target: f64) -> f64 {
    if are_dams {
        target / row[dam::HEIGHT]
    } else {
        target
    }
}

fn is_among(probes: &[[f64; 3]], quantities: &[f64]) -> bool {
    let point = &quantities[dam::POSITION];
    probes.iter().any(|probe| {
        probe
            .iter()
            .zip(point)
            .all(|(a, b)| (a - b).abs() <= PROBE_MARGIN)
    })
}

fn distinct_probes(rows: &[Cow<'_, [f64]>]) -> Vec<[f64; 3]> {
    let mut probes = Vec::new();
    for row in rows {
        if !is_among(&probes, row) {
            probes.push(std::array::from_fn(|axis| row[dam::POSITION][axis]));
        }
        if probes.len() > MOST_PROBES {
            return Vec::new();
        }
    }
    probes
}

/// To three significant figures.
pub(crate) fn rounded(value: f64) -> String {
    let value: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    if value == 0.0 || value.abs() >= 0.01 {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}
