//! Solving a study into a dataset, here or on a cluster.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use pipeline::sweep::SweepOptions;
//! use progress::Progress;
//! # let folder = tempfile::tempdir()?;
//!
//! let options = SweepOptions {
//!     heights: Some(vec![30.0]),
//!     dams: Some(2),
//!     refine: 0.5,
//!     out: Some(folder.path().join("two-dams.parquet")),
//!     ..SweepOptions::default()
//! };
//! let progress = Progress::new(|step| {
//!     println!("{}: {} of {:?}", step.task, step.done, step.total);
//!     ControlFlow::Continue(()) // Breaking cancels, and keeps the dams solved so far.
//! });
//! let outcome = options.sweep()?.run(&progress, |event| println!("{event:?}"))?;
//! outcome.check()?;
//! assert_eq!(outcome.solved, 14);
//! assert_eq!(dataset::read(&outcome.out)?.row_count(), outcome.rows);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod naming;
pub mod slurm;

use std::path::PathBuf;

use dataset::{Sweep, SweepError};
use scenarios::input::{Document, InputError, Place, Setting};
use scenarios::study::AnyStudy;

/// The study of a sweep with default options.
pub const DEFAULT_STUDY: &str = "paper";

/// Where a sweep with default options writes.
pub const DEFAULT_DATASET: &str = "data/paper.parquet";

/// What to sweep, and where to.
#[derive(Clone, Debug)]
pub struct SweepOptions {
    /// A study file, or the name of a built-in study.
    pub study: PathBuf,
    /// A study that is in no file, in place of that.
    pub document: Option<Document>,
    /// Dam heights in metres, in place of the study's.
    pub heights: Option<Vec<f64>>,
    /// Dams per height, in place of the study's.
    pub dams: Option<usize>,
    /// For a study with a base: the number of samples, in place of its own.
    pub samples: Option<usize>,
    /// For the same: values in place of the base's, each as `PATH=VALUE`.
    pub set: Vec<String>,
    /// The seed of the draw, in place of the study's.
    pub seed: Option<u64>,
    /// Divides every element size.
    pub refine: f64,
    /// The dataset's file. By default it is in `data`, named after the options above.
    pub out: Option<PathBuf>,
    /// Whether the dataset may replace a file that is not this sweep's.
    pub force: bool,
}

impl Default for SweepOptions {
    fn default() -> Self {
        Self {
            study: DEFAULT_STUDY.into(),
            document: None,
            heights: None,
            dams: None,
            samples: None,
            set: Vec::new(),
            seed: None,
            refine: 1.0,
            out: None,
            force: false,
        }
    }
}

impl SweepOptions {
    /// Reads the study. Nothing is solved or written yet.
    pub fn sweep(&self) -> Result<Sweep, SweepError> {
        let study = self.study()?;
        let named = || naming::dataset_file(study.name(), &self.choices());
        let out = self.out.clone().unwrap_or_else(named);
        Ok(Sweep::new(study, self.refine, out)?.force(self.force))
    }

    fn study(&self) -> Result<AnyStudy, InputError> {
        let settings = self.set.iter().map(|setting| setting.parse());
        let settings: Vec<Setting> = settings.collect::<Result<_, _>>()?;
        let refuse = |problem| Err(Place::named(self.study.to_string_lossy()).error(problem));
        let study = match &self.document {
            Some(document) => AnyStudy::from_document(document, &settings)?,
            None => AnyStudy::load(&self.study, &settings)?,
        };
        match study {
            AnyStudy::Family(_) if self.samples.is_some() => refuse(
                "this study has no `base`, so it counts `dams` of each height, not `samples`",
            ),
            AnyStudy::Variation(_) if self.heights.is_some() || self.dams.is_some() => {
                refuse("this study has a `base`, so it counts `samples`, not `heights` and `dams`")
            }
            AnyStudy::Family(study) => {
                let seed = self.seed.unwrap_or(study.seed());
                let (heights, dams) = (study.heights().to_vec(), study.dams_per_height());
                let study = study.with_heights(self.heights.as_ref().unwrap_or(&heights))?;
                Ok(study
                    .with_dams(self.dams.unwrap_or(dams))?
                    .with_seed(seed)
                    .into())
            }
            AnyStudy::Variation(study) => {
                let seed = self.seed.unwrap_or(study.seed());
                let samples = self.samples.unwrap_or(study.samples());
                Ok(study.with_samples(samples)?.with_seed(seed).into())
            }
        }
    }

    /// The options given that change the dataset, with their values.
    fn choices(&self) -> Vec<(&'static str, String)> {
        let list = |values: &[f64]| Vec::from_iter(values.iter().map(f64::to_string)).join(",");
        let choices = [
            ("heights", self.heights.as_deref().map(list)),
            ("dams", self.dams.map(|dams| dams.to_string())),
            ("samples", self.samples.map(|count| count.to_string())),
            ("seed", self.seed.map(|seed| seed.to_string())),
            (
                "refine",
                (self.refine != 1.0).then(|| self.refine.to_string()),
            ),
        ];
        choices
            .into_iter()
            .filter_map(|(option, value)| Some((option, value?)))
            .chain(self.set.iter().map(|setting| ("set", setting.clone())))
            .collect()
    }
}
