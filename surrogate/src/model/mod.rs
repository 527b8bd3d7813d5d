//! The trained model: its networks, its range and its record.

mod domain;
mod file;
mod spread;

use std::sync::LazyLock;

use candle_core::{Device, Module, Tensor};
use nn::Mlp;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use domain::Domain;
pub use domain::OutOfRange;
pub use file::FORMAT_VERSION;

use crate::assess::quantile;
use crate::encoding::Encoding;
use crate::fit::{Fit, TILE_ROWS};
use crate::{Recipe, Samples, Scores, Split};

/// The share of unseen rows that the interval is made to cover.
const CONFIDENCE: f64 = 0.9;

/// A trained network, with a 90% interval and the range in which it can be trusted.
#[derive(Clone, Debug)]
pub struct Model {
    network: Mlp,
    /// Gives the logarithm of the error to expect of `network`.
    spread: Mlp,
    description: Description,
}

/// Everything but the weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Description {
    format_version: u64,
    features: Vec<String>,
    target: String,
    record: Record,
    domain: Domain,
    encoding: Encoding,
    /// The interval's half-width over the expected error.
    interval_factor: f64,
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
    /// The share of rows inside their interval, on the half of the test dams that did not
    /// calibrate it.
    pub coverage: f64,
    /// The interval's mean width on those rows.
    pub mean_interval: f64,
}

/// A model's answer for one row. The numbers are NaN where the inputs allow none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The target.
    pub value: f64,
    /// The lower end of its 90% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// Why the numbers are not to be trusted, if so. [`Model::explain`] puts it in words.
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

    /// Whether the interval holds `truth`.
    pub fn covers(&self, truth: f64) -> bool {
        (self.low..=self.high).contains(&truth)
    }

    /// Whether the row is like those that the model was trained on.
    pub fn in_range(&self) -> bool {
        self.out_of_range.is_none()
    }
}

impl Model {
    /// The model of wraparound lengths that ships with this crate. Its inputs are
    /// [`FEATURES`](crate::FEATURES).
    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../../model.safetensors"))
                .expect("the built-in model is sound")
        });
        &MODEL
    }

    /// Calibrates the interval on half the `test` dams, and records how it does on the others.
    pub(crate) fn new(fit: &Fit, train: &Samples, test: &Samples, record: Record) -> Self {
        let seed = record.recipe.seed;
        let module = |network| Mlp::from_network(network).expect("a network fits its own shape");
        let mut model = Self {
            network: module(&fit.network),
            spread: module(&spread::fit(fit, train, seed)),
            description: Description {
                format_version: FORMAT_VERSION,
                features: train.features().to_vec(),
                target: train.target().into(),
                record,
                domain: Domain::of(train, test),
                encoding: fit.encoding.clone(),
                interval_factor: 1.0,
            },
        };
        let (calibration, check) = test.fold(0, 2, seed);
        let answers = |model: &Self, samples: &Samples| -> Vec<(Prediction, f64)> {
            model
                .predict(samples.inputs())
                .into_iter()
                .zip(samples.targets().to_vec())
                .collect()
        };
        let mut factors: Vec<f64> = answers(&model, &calibration)
            .iter()
            .map(|(answer, truth)| (answer.value - truth).abs() / (answer.high - answer.value))
            .collect();
        model.description.interval_factor = quantile(&mut factors, CONFIDENCE);

        let checked = answers(&model, &check);
        let covered = checked
            .iter()
            .filter(|(answer, truth)| answer.covers(*truth));
        let widths: f64 = checked
            .iter()
            .map(|(answer, _)| answer.high - answer.low)
            .sum();
        model.description.record.coverage = covered.count() as f64 / checked.len() as f64;
        model.description.record.mean_interval = widths / checked.len() as f64;
        model
    }

    /// The names of its inputs, in the order that it takes them.
    pub fn features(&self) -> &[String] {
        &self.description.features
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
        self.description.domain.ranges()
    }

    /// Says why a row is out of range.
    pub fn explain(&self, reason: OutOfRange) -> String {
        self.description.domain.explain(reason)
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
        let Description {
            encoding,
            domain,
            interval_factor,
            ..
        } = &self.description;
        let [outputs, spreads] = self
            .outputs(rows)
            .expect("the shapes were checked on loading");
        let answer = |((row, output), spread): ((&[f64], f32), f32)| {
            let value = encoding.target(row, output);
            let margin = interval_factor * encoding.unit(row) * f64::from(spread.exp());
            let out_of_range = domain.check(row, value);
            Prediction {
                value,
                low: value - margin,
                high: value + margin,
                out_of_range,
            }
        };
        rows.chunks(encoding.width())
            .zip(outputs)
            .zip(spreads)
            .map(answer)
            .collect()
    }

    fn outputs(&self, rows: &[f64]) -> candle_core::Result<[Vec<f32>; 2]> {
        let width = self.features().len();
        let inputs = self.description.encoding.inputs(rows);
        let inputs = Tensor::from_vec(inputs, (rows.len() / width, width), &Device::Cpu)?;
        let run = |module: &Mlp| module.forward(&inputs)?.flatten_all()?.to_vec1();
        Ok([run(&self.network)?, run(&self.spread)?])
    }
}
