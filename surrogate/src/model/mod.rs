//! The trained model: its networks, its range and its record.

mod calibration;
mod conditions;
mod domain;
mod file;
mod remoteness;
mod spread;

use std::sync::LazyLock;

use candle_core::{Device, Module, Tensor};
use nn::Mlp;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use calibration::LEAST_INTERVAL_DAMS;
use calibration::{Calibration, Miss};
use domain::Domain;
pub use domain::OutOfRange;
pub(crate) use domain::rounded;
pub use file::FORMAT_VERSION;
use remoteness::Remoteness;

use crate::encoding::Encoding;
use crate::fit::{Fit, TILE_ROWS};
use crate::values::Condition;
use crate::{Kind, Recipe, Samples, Scores, Split};

/// A trained network, with the range in which it can be trusted and, given enough dams, a 90% interval.
#[derive(Clone, Debug)]
pub struct Predictor {
    network: Mlp,
    /// Gives the logarithm of the error to expect of `network`.
    spread: Mlp,
    description: Description,
}

/// Everything but the weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Description {
    features: Vec<String>,
    target: String,
    record: Record,
    domain: Domain,
    encoding: Encoding,
    /// The interval's half-width over the expected error; `None` without an interval.
    interval_factor: Option<f64>,
    /// The first format has none.
    remoteness: Option<Remoteness>,
    #[serde(default)]
    conditions: Vec<Condition>,
    /// The one that all its rows were of, if they were a study's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    load_case: Option<String>,
}

/// Where a model came from, and how good it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// The data that it was trained and tested on.
    pub dataset: String,
    /// Their rows.
    pub rows: usize,
    /// Their dams.
    pub dams: usize,
    /// How it was made.
    pub recipe: Recipe,
    /// How the test rows were held back.
    pub split: Split,
    /// On the training rows.
    pub train: Scores,
    /// On the test rows.
    pub test: Scores,
    /// The share of rows inside their interval, on held-back dams that did not calibrate it.
    /// `None` with fewer than [`LEAST_INTERVAL_DAMS`], since there is then no interval.
    pub coverage: Option<f64>,
    /// The interval's mean width on held-back dams.
    pub mean_interval: Option<f64>,
    /// How many dams calibrated it. `None` too in the first format, which counted rows.
    pub interval_dams: Option<usize>,
}

/// A model's answer for one row. The numbers are NaN where the inputs allow none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The target.
    pub value: f64,
    /// The lower end of its 90% interval. There is none out of range, or from too few dams.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// Why the numbers are not to be trusted, if so. [`Predictor::explain`] puts it in words.
    pub out_of_range: Option<OutOfRange>,
}

impl Prediction {
    /// The answer for a row that lacks an input.
    pub const MISSING: Self = Self {
        value: f64::NAN,
        low: f64::NAN,
        high: f64::NAN,
        out_of_range: Some(OutOfRange::Missing),
    };

    /// Whether it has an interval.
    pub fn has_interval(&self) -> bool {
        (self.high - self.low).is_finite()
    }

    /// Whether the interval holds `truth`.
    pub fn covers(&self, truth: f64) -> bool {
        (self.low..=self.high).contains(&truth)
    }

    /// Whether the row is like those that the model was trained on.
    pub fn in_range(&self) -> bool {
        self.out_of_range.is_none()
    }

    /// The same value, out of range. No data say how far wrong it may be.
    #[must_use]
    pub fn outside(self, reason: OutOfRange) -> Self {
        Self {
            value: self.value,
            out_of_range: Some(reason),
            ..Self::MISSING
        }
    }
}

impl Predictor {
    /// The model of wraparound lengths that ships with this crate. Its inputs are
    /// [`FEATURES`](crate::FEATURES).
    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<Predictor> = LazyLock::new(|| {
            Predictor::from_bytes(include_bytes!("../../model.safetensors"))
                .expect("the built-in model is sound")
        });
        &MODEL
    }

    /// A model with no interval yet.
    pub(crate) fn new(fit: &Fit, train: &Samples, test: &Samples, record: Record) -> Self {
        let module = |network| Mlp::from_network(network).expect("a network fits its own shape");
        Self {
            network: module(&fit.network),
            spread: module(&spread::fit(fit, train, record.recipe.seed)),
            description: Description {
                features: train.features().to_vec(),
                target: train.target().into(),
                record,
                domain: Domain::of(train, test),
                encoding: fit.encoding.clone(),
                interval_factor: None,
                remoteness: Some(Remoteness::of(train, &fit.encoding)),
                conditions: Vec::new(),
                load_case: None,
            },
        }
    }

    /// Its errors on the rows of each of these dams.
    pub(crate) fn misses(&self, held: &Samples) -> Vec<Vec<Miss>> {
        let tiles = held.inputs().chunks(TILE_ROWS * self.features().len());
        let outputs = tiles.flat_map(|tile| self.values_and_scales(tile));
        let mut dams = vec![Vec::new(); held.group_count()];
        for (([value, scale], truth), &dam) in outputs.zip(held.targets()).zip(held.groups()) {
            let error = (value - truth).abs();
            dams[dam].push(Miss { error, scale });
        }
        dams
    }

    /// Gives it the interval that the [`misses`](Self::misses) of models like it support, if any.
    pub(crate) fn calibrate(&mut self, dams: &[Vec<Miss>]) {
        if let Some(calibration) = Calibration::new(dams) {
            self.description.interval_factor = Some(calibration.factor);
            let record = &mut self.description.record;
            record.coverage = Some(calibration.coverage);
            record.mean_interval = Some(calibration.mean_width);
            record.interval_dams = Some(dams.len());
        }
    }

    /// The names of its inputs, in the order that it takes them.
    pub fn features(&self) -> &[String] {
        &self.description.features
    }

    /// What the feature at this place holds.
    pub fn kind(&self, feature: usize) -> &Kind {
        self.description.encoding.kind(feature)
    }

    /// See [`Samples::network_inputs`].
    pub fn network_inputs(&self) -> usize {
        self.description.encoding.width()
    }

    /// The name of what it predicts.
    pub fn target(&self) -> &str {
        &self.description.target
    }

    /// Where it came from, and how good it is.
    pub fn record(&self) -> &Record {
        &self.description.record
    }

    /// Each quantity that must be in range, with the least and the most that it was trained on.
    pub fn ranges(&self) -> impl Iterator<Item = (&str, f64, f64)> {
        let is_number = |&(index, _): &(usize, _)| !matches!(self.kind(index), Kind::Choice(_));
        let ranges = self.description.domain.ranges().enumerate();
        ranges.filter(is_number).map(|(_, range)| range)
    }

    /// Answers for one row.
    ///
    /// # Panics
    /// Unless it has a value for each of the model's features.
    pub fn predict_one(&self, row: &[f64]) -> Prediction {
        assert_eq!(row.len(), self.features().len());
        self.predict_tile(row)[0]
    }

    /// Answers for each of the row-major `rows`, in parallel.
    ///
    /// # Panics
    /// If the values are not whole rows.
    pub fn predict(&self, rows: &[f64]) -> Vec<Prediction> {
        let width = self.features().len();
        assert!(rows.len().is_multiple_of(width));
        let tiles = rows.par_chunks(TILE_ROWS * width);
        tiles
            .flat_map_iter(|tile| self.predict_tile(tile))
            .collect()
    }

    fn predict_tile(&self, rows: &[f64]) -> Vec<Prediction> {
        let factor = self.description.interval_factor.unwrap_or(f64::NAN);
        let least = match self.description.encoding.is_target_logarithmic() {
            true => 0.0,
            false => f64::MIN,
        };
        let answer = |(row, [value, scale]): (&[f64], [f64; 2])| {
            let answer = Prediction {
                value,
                low: (value - factor * scale).clamp(least, f64::MAX),
                high: value + factor * scale,
                out_of_range: None,
            };
            let reason = self.description.domain.check(row, value);
            reason.map_or(answer, |reason| answer.outside(reason))
        };
        let each = rows.chunks(self.features().len());
        each.zip(self.values_and_scales(rows)).map(answer).collect()
    }

    /// Each row's target, and its interval's half-width before calibration.
    fn values_and_scales(&self, rows: &[f64]) -> Vec<[f64; 2]> {
        let Description {
            encoding,
            remoteness,
            ..
        } = &self.description;
        let inputs = encoding.inputs(rows);
        let [outputs, spreads] = self
            .outputs(&inputs)
            .expect("the shapes were checked on loading");
        let rows = rows
            .chunks(encoding.features())
            .zip(inputs.chunks(encoding.width()));
        rows.zip(outputs.into_iter().zip(spreads))
            .map(|((row, inputs), (output, spread))| {
                let widening = remoteness
                    .as_ref()
                    .map_or(1.0, |far| far.widening(row, inputs));
                let value = encoding.target(row, output);
                [
                    value,
                    widening * encoding.unit(row, value) * f64::from(spread.exp()),
                ]
            })
            .collect()
    }

    fn outputs(&self, inputs: &[f32]) -> candle_core::Result<[Vec<f32>; 2]> {
        let width = self.network_inputs();
        let inputs = Tensor::from_slice(inputs, (inputs.len() / width, width), &Device::Cpu)?;
        let run = |module: &Mlp| module.forward(&inputs)?.flatten_all()?.to_vec1();
        Ok([run(&self.network)?, run(&self.spread)?])
    }
}
