use std::borrow::Cow;
use std::ops::Range;

use progress::{Cancelled, Progress, Tally};
use rayon::prelude::*;

use crate::assess::{self, LEARNING_DIVISORS};
use crate::cutoff::Cutoffs;
use crate::fit::Fit;
use crate::{
    Checkpoint, CrossValidation, Importance, LEAST_INTERVAL_DAMS, LearningPoint, Predictor, Recipe,
    Record, Samples, Scaling, Split, Stop, TrainError,
};

/// One dam in this many is a test dam.
pub(crate) const TEST_FOLDS: usize = 5;
/// Two test dams are the least that can be scored.
const LEAST_GROUPS: usize = TEST_FOLDS + 1;
const MOST_FOLDS: usize = 100;
/// With fewer test dams than this, networks are fitted to other folds to calibrate the interval.
const ENOUGH_HELD_DAMS: usize = 60;

/// A recipe, and how to assess what it makes.
///
/// Where the samples [have cutoff depths](Samples::with_depths) that vary and agree with `T`, the
/// network takes them in its place. With the paper's scaling it keeps the paper's flag.
///
/// ```
/// use progress::Progress;
/// use surrogate::{Samples, Training};
///
/// let x: Vec<f64> = (0..200).map(|row| f64::from(row) / 50.0).collect();
/// let y: Vec<f64> = x.iter().map(|x| x.sin()).collect();
/// let samples = Samples::new(&["x"], "y", &x, &y, None)?;
///
/// let mut training = Training { folds: 0, ..Training::default() };
/// training.recipe.hidden = vec![6];
/// let trained = training.run(&samples, "a sine", &Progress::NONE)?;
/// assert!((trained.model.predict_one(&[1.0]).value - 1f64.sin()).abs() < 0.01);
/// # Ok::<(), surrogate::TrainError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Training {
    /// How to make the network.
    pub recipe: Recipe,
    /// What is kept together when rows are held back.
    pub split: Split,
    /// The folds of the cross-validation. 0 skips it and the learning curve.
    pub folds: usize,
}

/// A model and its assessment.
#[derive(Debug)]
pub struct Trained {
    /// Fitted to four fifths of the dams. Its [record](Predictor::record) has the scores.
    pub model: Predictor,
    /// The other fifth.
    pub test: Samples,
    /// The steps that the optimiser took.
    pub iterations: usize,
    /// The step whose weights the model has.
    pub kept_iteration: usize,
    /// Why the optimiser stopped.
    pub stop: Stop,
    /// The time that the model's own fit took.
    pub fit_seconds: f64,
    /// The errors during that fit.
    pub history: Vec<Checkpoint>,
    /// `None` with 0 folds.
    pub cross_validation: Option<CrossValidation>,
    /// From the fewest rows to the model's own.
    pub learning_curve: Vec<LearningPoint>,
    /// Of each input on the test rows, largest first.
    pub importance: Vec<Importance>,
    /// Of each physical group of inputs; empty unless the rows are [dams](Samples::are_dams).
    pub group_importance: Vec<Importance>,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            recipe: Recipe::default(),
            split: Split::Dams,
            folds: 5,
        }
    }
}

impl Training {
    /// The recipe's scaling, unless it is dimensionless and the samples are not dams.
    pub fn scaling_for(&self, samples: &Samples) -> Scaling {
        match self.recipe.scaling {
            Scaling::Dimensionless if !samples.are_dams() => Scaling::Standard,
            scaling => scaling,
        }
    }

    /// Trains and assesses a model that records `dataset` as its source. `progress` counts the
    /// networks fitted. The result depends on neither the rows' order nor the number of threads.
    pub fn run(
        &self,
        samples: &Samples,
        dataset: &str,
        progress: &Progress,
    ) -> Result<Trained, TrainError> {
        let is_papers = self.recipe.scaling == Scaling::MinMax;
        let Some(cutoffs) = Cutoffs::of(samples).filter(|_| !is_papers) else {
            return self.run_on(samples, dataset, progress);
        };
        let mut trained = self.run_on(&samples.fed(&cutoffs), dataset, progress)?;
        let (train, test) = self.train_and_test(&*self.grouped(samples)?);
        trained.model.take_depth(cutoffs, &train, &test);
        Ok(Trained { test, ..trained })
    }

    /// The rows to fit and those to hold back, of samples that are [grouped](Self::grouped).
    pub(crate) fn train_and_test(&self, grouped: &Samples) -> (Samples, Samples) {
        grouped.fold(0, TEST_FOLDS, self.recipe.seed)
    }

    /// For rows as the network takes them.
    fn run_on(
        &self,
        samples: &Samples,
        dataset: &str,
        progress: &Progress,
    ) -> Result<Trained, TrainError> {
        let grouped = self.grouped(samples)?;
        let recipe = Recipe {
            scaling: self.scaling_for(samples),
            ..self.recipe.clone()
        };
        let fits = Tally::start(progress, "Fitting networks", self.fit_count(samples))?;
        let (train, test) = self.train_and_test(&grouped);
        let fit = Fit::new(&train, &recipe, &fits)?;
        let (cross_validation, mut learning_curve) = match self.folds {
            0 => (None, Vec::new()),
            folds => {
                let (validation, curve) = rayon::join(
                    || assess::cross_validate(&grouped, &recipe, folds, &fits),
                    || assess::learning_curve(&train, &test, &recipe, &fits),
                );
                (Some(validation?), curve?)
            }
        };
        let record = Record {
            dataset: dataset.into(),
            rows: samples.row_count(),
            dams: samples.group_count(),
            split: self.split,
            train: fit.score(&train),
            test: fit.score(&test),
            test_without_depth: None,
            coverage: None,
            mean_interval: None,
            interval_dams: None,
            recipe,
        };
        let (rows, seed) = (train.row_count(), record.recipe.seed);
        learning_curve.push(LearningPoint {
            rows,
            train: record.train,
            test: record.test,
        });
        let mut model = Predictor::new(&fit, &train, &test, record);
        self.calibrate(&mut model, samples, &test, &fits)?;
        Ok(Trained {
            model,
            iterations: fit.iterations,
            kept_iteration: fit.kept_iteration,
            stop: fit.stop,
            fit_seconds: fit.seconds,
            history: fit.history(&train, &test),
            cross_validation,
            learning_curve,
            importance: assess::by_feature(&fit, &test, seed),
            group_importance: assess::by_physical_group(&fit, &test, seed),
            test,
        })
    }

    fn fit_count(&self, samples: &Samples) -> usize {
        let assessing = match self.folds {
            0 => 0,
            folds => folds + LEARNING_DIVISORS.len(),
        };
        let calibrating = interval_folds(samples).filter(|&fold| !self.is_tested_on(fold));
        1 + assessing + calibrating.count()
    }

    /// Whether the model's own test rows are the dams of this fold.
    fn is_tested_on(&self, fold: usize) -> bool {
        fold == 0 && self.split == Split::Dams
    }

    /// Calibrates the interval on whole dams, whatever the split.
    fn calibrate(
        &self,
        model: &mut Predictor,
        samples: &Samples,
        test: &Samples,
        fits: &Tally,
    ) -> Result<(), Cancelled> {
        let misses = |fold: usize| {
            if self.is_tested_on(fold) {
                return Ok(model.misses(test));
            }
            let record = model.record().clone();
            let (train, held) = samples.fold(fold, TEST_FOLDS, record.recipe.seed);
            let fit = Fit::new(&train, &record.recipe, fits)?;
            Ok(Predictor::new(&fit, &train, &held, record).misses(&held))
        };
        let folds = interval_folds(samples).into_par_iter().map(misses);
        let held: Vec<_> = folds.collect::<Result<_, Cancelled>>()?;
        if !held.is_empty() {
            model.calibrate(&Vec::from_iter(held.into_iter().flatten()));
        }
        Ok(())
    }

    /// The samples in the groups that the split keeps together, if these settings suit them.
    pub(crate) fn grouped<'a>(&self, samples: &'a Samples) -> Result<Cow<'a, Samples>, TrainError> {
        self.recipe.check(samples.network_inputs())?;
        let samples = match self.split {
            Split::Dams => Cow::Borrowed(samples),
            Split::Rows => Cow::Owned(samples.ungrouped()),
        };
        let found = samples.group_count();
        if found < LEAST_GROUPS {
            let unit = self.split.unit();
            return Err(TrainError::TooFewGroups {
                found,
                needed: LEAST_GROUPS,
                unit,
            });
        }
        let most = found.min(MOST_FOLDS);
        if self.folds == 1 || self.folds > most {
            return Err(TrainError::Folds {
                folds: self.folds,
                most,
            });
        }
        if samples
            .targets()
            .iter()
            .all(|&target| target == samples.targets()[0])
        {
            return Err(TrainError::ConstantTarget(samples.target().into()));
        }
        Ok(samples)
    }
}

/// The folds whose dams calibrate the interval.
fn interval_folds(samples: &Samples) -> Range<usize> {
    match samples.group_count() {
        ..LEAST_INTERVAL_DAMS => 0..0,
        dams => {
            0..(ENOUGH_HELD_DAMS * TEST_FOLDS)
                .div_ceil(dams)
                .min(TEST_FOLDS)
        }
    }
}
