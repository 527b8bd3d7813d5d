//! The trained model: its networks, its range and its record.

mod answers;
mod calibration;
mod conditions;
mod domain;
mod file;
mod remoteness;
mod spread;

use std::sync::LazyLock;

use nn::Mlp;
use serde::{Deserialize, Serialize};

pub use calibration::LEAST_INTERVAL_DAMS;
use calibration::{Calibration, Miss};
use domain::Domain;
pub use domain::OutOfRange;
pub(crate) use domain::rounded;
pub use file::FORMAT_VERSION;
use remoteness::Remoteness;

use crate::cutoff::Cutoffs;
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
    /// If the networks take the cutoff's depth in place of `T`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cutoffs: Option<Cutoffs>,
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
    /// On the same rows with only `T`, if the model [takes the depth](Predictor::takes_depth).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test_without_depth: Option<Scores>,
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
                cutoffs: None,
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

    /// Tells a model whose samples were [fed](Samples::fed) these `cutoffs` that its callers give
    /// rows like those of `train` and `test`.
    pub(crate) fn take_depth(&mut self, cutoffs: Cutoffs, train: &Samples, test: &Samples) {
        self.description.cutoffs = Some(cutoffs);
        self.description.domain = Domain::of(train, test);
        let answers = self.predict(test.inputs());
        let values = Vec::from_iter(answers.iter().map(|answer| answer.value));
        self.description.record.test_without_depth = Some(Scores::new(test.targets(), &values));
    }

    /// Whether its network sees the cutoff's depth in place of `T`. See
    /// [`predict_with_depths`](Self::predict_with_depths).
    pub fn takes_depth(&self) -> bool {
        self.description.cutoffs.is_some()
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
}
