//! Training and assessing a surrogate on tables.
//!
//! ```
//! use pipeline::train::{DataOptions, TrainOptions, train};
//! use progress::Progress;
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("wells.csv");
//! # let rows = (0..200).map(|row| format!("{row},{}\n", f64::from(row + 50).sqrt()));
//! # std::fs::write(&path, format!("depth,flow\n{}", String::from_iter(rows)))?;
//!
//! let source = DataOptions {
//!     tables: vec![path],
//!     features: vec!["depth".into()],
//!     target: Some("flow".into()),
//!     ..DataOptions::default()
//! };
//! let data = source.read(&Progress::NONE, |event| eprintln!("{event:?}"))?;
//! let mut options = TrainOptions::default();
//! options.training.recipe.hidden = vec![6];
//!
//! let assessment = train(data, &options, &Progress::NONE)?;
//! let model = &assessment.trained.model;
//! assert!(model.record().test.r2 > 0.999);
//! assert!((model.predict_one(&[50.0]).value - 10.0).abs() < 0.05);
//! tables::write_file(&folder.path().join("model.safetensors"), model.to_bytes())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod choices;
mod data;
mod error;
mod inputs;
mod pool;
mod study;

use progress::Progress;
use serde::{Serialize, Serializer};
use surrogate::{
    Candidate, Checkpoint, CrossValidation, Importance, Kind, LearningPoint, Record, Scores,
    TrainError, Trained, Training, search, search_grid,
};

pub use data::{DataEvent, DataOptions, TrainingData};
pub use error::DataError;
pub use inputs::LeftOut;
pub(crate) use study::inputs_of;

/// How to train, and how far to assess.
#[derive(Clone, Debug, Default)]
pub struct TrainOptions {
    /// The recipe, the split and the folds.
    pub training: Training,
    /// To rank the paper's 42 configurations too: the most steps that each may take.
    pub search_iterations: Option<usize>,
}

/// A model, and all that is known of how good it is.
pub struct Assessment {
    /// What it was trained on.
    pub data: TrainingData,
    /// The model and its scores.
    pub trained: Trained,
    /// The paper's configurations, best first; empty unless they were asked for.
    pub search: Vec<Candidate>,
}

/// How well a model does on the test rows of one load case.
#[derive(Debug, Serialize)]
pub struct CaseScores<'a> {
    /// The case's name.
    pub name: &'a str,
    /// Its scores.
    #[serde(flatten)]
    pub scores: Scores,
}

impl Assessment {
    /// The inputs, and then the target, that the network sees as logarithms.
    pub fn logarithms(&self) -> Vec<&str> {
        let samples = &self.data.samples;
        let inputs = samples.features().iter().zip(samples.kinds());
        let inputs = inputs.filter(|(_, kind)| **kind == Kind::Logarithm);
        let target = samples.is_target_logarithmic().then(|| samples.target());
        inputs
            .map(|(name, _)| name.as_str())
            .chain(target)
            .collect()
    }

    /// Empty unless it learnt several. The differences between the cases flatter the R² of them all.
    pub fn by_load_case(&self) -> Vec<CaseScores<'_>> {
        let (model, test) = (&self.trained.model, &self.trained.test);
        let (Some(Kind::Choice(names)), Some(last)) = (test.kinds().last(), test.features().last())
        else {
            return Vec::new();
        };
        let answers = model.predict(test.inputs());
        let cases = names.iter().zip(0..).filter(|_| last == dataset::LOAD_CASE);
        let scores = cases.filter_map(|(name, case)| {
            let rows = test.inputs().chunks(test.features().len());
            let (truth, predicted): (Vec<f64>, Vec<f64>) = (rows
                .zip(test.targets().iter().zip(&answers)))
            .filter(|(row, _)| row.last() == Some(&f64::from(case)))
            .map(|(_, (truth, answer))| (*truth, answer.value))
            .unzip();
            (!truth.is_empty()).then(|| CaseScores {
                name,
                scores: Scores::new(&truth, &predicted),
            })
        });
        scores.collect()
    }
}

/// Fits a model that knows the range of its dams, and assesses it.
pub fn train(
    mut data: TrainingData,
    options: &TrainOptions,
    progress: &Progress,
) -> Result<Assessment, TrainError> {
    let training = &options.training;
    let mut trained = training.run(&data.samples, &data.description, progress)?;
    trained.model.record_dams(&data.dams);
    if trained.model.takes_depth() {
        data.left_out.retain(|value| !value.is_depth);
    }
    if let Some(name) = &data.load_case {
        trained.model.record_load_case(name);
    }
    let search = match options.search_iterations {
        Some(iterations) => {
            let grid = search_grid(iterations, training.recipe.seed);
            search(&data.samples, training, &grid, progress)?
        }
        None => Vec::new(),
    };
    Ok(Assessment {
        data,
        trained,
        search,
    })
}

impl Serialize for Assessment {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
            #[serde(flatten)]
            record: &'a Record,
            dropped: usize,
            features: &'a [String],
            left_out: &'a [LeftOut],
            logarithms: Vec<&'a str>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            load_cases: Vec<CaseScores<'a>>,
            iterations: usize,
            stop: String,
            fit_seconds: f64,
            cross_validation: Option<&'a CrossValidation>,
            importance: &'a [Importance],
            group_importance: &'a [Importance],
            learning_curve: &'a [LearningPoint],
            history: &'a [Checkpoint],
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            search: &'a [Candidate],
        }
        let Self {
            data,
            trained,
            search,
        } = self;
        let keys = Keys {
            record: trained.model.record(),
            dropped: data.dropped,
            features: trained.model.features(),
            left_out: &data.left_out,
            logarithms: self.logarithms(),
            load_cases: self.by_load_case(),
            iterations: trained.iterations,
            stop: trained.stop.to_string(),
            fit_seconds: trained.fit_seconds,
            cross_validation: trained.cross_validation.as_ref(),
            importance: &trained.importance,
            group_importance: &trained.group_importance,
            learning_curve: &trained.learning_curve,
            history: &trained.history,
            search,
        };
        keys.serialize(to)
    }
}
