use std::collections::HashMap;
use std::hash::Hash;

use crate::assess::mean_and_deviation;
use crate::cutoff::Cutoffs;
use crate::dam::{self, Ratios};
use crate::{Kind, TrainError};

/// Squares and sums of anything smaller cannot overflow.
const LARGEST_VALUE: f64 = 1e100;

/// Rows to learn from, each belonging to a group: its dam.
///
/// The rows are kept sorted, so that nothing made from them depends on the order they came in.
#[derive(Clone, Debug, PartialEq)]
pub struct Samples {
    features: Vec<String>,
    target: String,
    inputs: Vec<f64>,
    targets: Vec<f64>,
    /// Of each row's cutoff, where it is known.
    depths: Vec<Option<f64>>,
    /// Numbered from 0 in order of appearance.
    groups: Vec<usize>,
    are_dams: bool,
    kinds: Vec<Kind>,
    is_target_logarithmic: bool,
}

impl Samples {
    /// `inputs` is row-major. Without `groups`, rows are of one dam when they agree in every
    /// feature but `X`, `Y`, `Z`, `Rg` and `La`, or in those when there is no other.
    pub fn new(
        features: &[impl AsRef<str>],
        target: &str,
        inputs: &[f64],
        targets: &[f64],
        groups: Option<&[u32]>,
    ) -> Result<Self, TrainError> {
        let depths = vec![f64::NAN; targets.len()];
        Self::with_depths(features, target, inputs, targets, groups, &depths)
    }

    /// The same with each row's cutoff depth in metres: 0 for none, and NaN where it is not known.
    /// See [`Training`](crate::Training) for their use.
    ///
    /// # Panics
    /// Unless there is a depth for each target.
    pub fn with_depths(
        features: &[impl AsRef<str>],
        target: &str,
        inputs: &[f64],
        targets: &[f64],
        groups: Option<&[u32]>,
        depths: &[f64],
    ) -> Result<Self, TrainError> {
        assert_eq!(depths.len(), targets.len());
        let features: Vec<String> = features.iter().map(|name| name.as_ref().into()).collect();
        check(&features, target, inputs, targets, groups)?;
        let mut rows: Vec<_> = inputs
            .chunks(features.len())
            .zip(targets)
            .enumerate()
            .collect();
        rows.sort_by(|(i, a), (j, b)| {
            let order = a.partial_cmp(b).expect("the values are finite");
            order.then(depths[*i].total_cmp(&depths[*j]))
        });
        let depth = |index: usize| Some(depths[index]).filter(|depth| !depth.is_nan());

        let is_per_row = |name: &String| {
            dam::PER_ROW
                .iter()
                .any(|known| name.eq_ignore_ascii_case(known))
        };
        let has_dam_inputs = !features.iter().all(is_per_row);
        let dam_inputs = |row: &[f64]| -> Vec<u64> {
            let shared = row
                .iter()
                .zip(&features)
                .filter(|(_, name)| !(has_dam_inputs && is_per_row(name)));
            shared.map(|(value, _)| (value + 0.0).to_bits()).collect()
        };
        let groups = match groups {
            Some(ids) => numbered(rows.iter().map(|(index, _)| ids[*index])),
            None => numbered(rows.iter().map(|(_, (row, _))| dam_inputs(row))),
        };
        let are_dams = dam::are_paper_columns(&features, target)
            && rows
                .iter()
                .all(|(_, (row, _))| Ratios::of(row).is_possible());
        Ok(Self {
            inputs: rows
                .iter()
                .flat_map(|(_, (row, _))| *row)
                .copied()
                .collect(),
            targets: rows.iter().map(|(_, (_, target))| **target).collect(),
            depths: rows.iter().map(|(index, _)| depth(*index)).collect(),
            target: target.into(),
            kinds: vec![Kind::Plain; features.len()],
            is_target_logarithmic: false,
            features,
            groups,
            are_dams,
        })
    }

    /// The same rows, with a kind for each feature. The target is then learnt as a logarithm if it
    /// is above zero, and that leaves it less skewed.
    ///
    /// # Panics
    /// Unless there is a kind for each feature.
    pub fn with_kinds(mut self, mut kinds: Vec<Kind>) -> Self {
        assert_eq!(kinds.len(), self.features.len());
        for (index, kind) in kinds.iter_mut().enumerate() {
            if *kind == Kind::Logarithm && self.rows().any(|row| row[index] <= 0.0) {
                *kind = Kind::Plain;
            }
        }
        let targets = self.targets.iter().copied();
        self.is_target_logarithmic = targets.clone().all(|target| target > 0.0)
            && skewness(targets.clone().map(f64::ln)).abs() < skewness(targets).abs();
        Self {
            kinds,
            are_dams: false,
            ..self
        }
    }

    /// What each feature holds.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// Whether the network learns the target's logarithm.
    pub fn is_target_logarithmic(&self) -> bool {
        self.is_target_logarithmic
    }

    /// The number of a network's inputs, which is more than that of the features if any is a choice.
    pub fn network_inputs(&self) -> usize {
        self.kinds.iter().map(Kind::width).sum()
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.targets.len()
    }

    /// The number of dams.
    pub fn group_count(&self) -> usize {
        self.groups.iter().max().map_or(0, |last| last + 1)
    }

    /// The names of the inputs.
    pub fn features(&self) -> &[String] {
        &self.features
    }

    /// The name of the target.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The inputs, row-major.
    pub fn inputs(&self) -> &[f64] {
        &self.inputs
    }

    /// Each row's target.
    pub fn targets(&self) -> &[f64] {
        &self.targets
    }

    /// Each row's cutoff depth; NaN where it is not known.
    pub fn depths(&self) -> impl Iterator<Item = f64> + Clone {
        self.depths.iter().map(|depth| depth.unwrap_or(f64::NAN))
    }

    /// Whether the columns start with the paper's and every row is a possible dam, in the units and axes
    /// of the studies. Only then can they be made dimensionless.
    pub fn are_dams(&self) -> bool {
        self.are_dams
    }

    pub(crate) fn rows(&self) -> std::slice::Chunks<'_, f64> {
        self.inputs.chunks(self.features.len())
    }

    /// Each row's dam, counted from 0.
    pub(crate) fn groups(&self) -> &[usize] {
        &self.groups
    }

    /// The same rows as a network takes them, with the depth in place of `T`.
    pub(crate) fn fed(&self, cutoffs: &Cutoffs) -> Self {
        let mut fed = self.clone();
        let rows = fed.inputs.chunks_mut(self.features.len());
        for (row, depth) in rows.zip(self.depths()) {
            cutoffs.feed(row, depth);
        }
        fed
    }

    /// The same rows, each a group of its own.
    pub(crate) fn ungrouped(&self) -> Self {
        Self {
            groups: (0..self.row_count()).collect(),
            ..self.clone()
        }
    }

    /// The rows of the groups that `keep` accepts.
    pub(crate) fn select(&self, keep: impl Fn(usize) -> bool) -> Self {
        let kept = || (0..self.row_count()).filter(|&row| keep(self.groups[row]));
        let width = self.features.len();
        let inputs = kept().flat_map(|row| &self.inputs[row * width..][..width]);
        Self {
            features: self.features.clone(),
            target: self.target.clone(),
            inputs: inputs.copied().collect(),
            targets: kept().map(|row| self.targets[row]).collect(),
            depths: kept().map(|row| self.depths[row]).collect(),
            groups: numbered(kept().map(|row| self.groups[row])),
            are_dams: self.are_dams,
            kinds: self.kinds.clone(),
            is_target_logarithmic: self.is_target_logarithmic,
        }
    }
}

fn check(
    features: &[String],
    target: &str,
    inputs: &[f64],
    targets: &[f64],
    groups: Option<&[u32]>,
) -> Result<(), TrainError> {
    let rows = targets.len();
    let groups = groups.map_or(rows, <[u32]>::len);
    if features.is_empty() || inputs.len() != rows * features.len() || groups != rows {
        let (inputs, features) = (inputs.len(), features.len());
        return Err(TrainError::Shape {
            inputs,
            groups,
            rows,
            features,
        });
    }
    let names = || features.iter().map(String::as_str);
    for (index, name) in names().enumerate() {
        if names()
            .skip(index + 1)
            .chain([target])
            .any(|other| other.eq_ignore_ascii_case(name))
        {
            return Err(TrainError::RepeatedColumn(name.into()));
        }
    }
    let mut cells = inputs
        .iter()
        .zip(names().cycle())
        .chain(targets.iter().map(|v| (v, target)));
    match cells.find(|(value, _)| value.is_nan() || value.abs() >= LARGEST_VALUE) {
        Some((&value, column)) => Err(TrainError::Unusable {
            column: column.into(),
            value,
        }),
        None => Ok(()),
    }
}

fn skewness(values: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
    let (count, (mean, deviation)) = (values.len() as f64, mean_and_deviation(values.clone()));
    values
        .map(|value| ((value - mean) / deviation).powi(3))
        .sum::<f64>()
        / count
}

/// Numbers the distinct keys from 0, in order of appearance.
fn numbered<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut numbers = HashMap::new();
    keys.map(|key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    })
    .collect()
}
