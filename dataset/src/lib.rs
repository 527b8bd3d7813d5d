//! The parallel, resumable seepage sweep and its datasets.
//!
//! A [`Sweep`] solves every scenario of a study, and writes its rows. It saves each dam or sample
//! as it finishes, so a rerun goes on where the last one stopped, and machines that share
//! a disk can each take a [`Shard`]. [`read`] opens such a dataset, or a user's own CSV file.
//!
//! ```
//! use dataset::Sweep;
//! use progress::Progress;
//! use scenarios::study::Study;
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("one-dam.parquet");
//!
//! let study = Study::load("paper")?.with_heights(&[30.0])?.with_dams(1)?;
//! let sweep = Sweep::new(study, 1.0, &path)?;
//! assert_eq!(sweep.run(&Progress::NONE, |_| {})?.solved, 7);
//! assert_eq!(sweep.run(&Progress::NONE, |_| {})?.solved, 0);
//!
//! let wet = dataset::read(&path)?.complete_rows(&["Rg", "La"])?;
//! assert_eq!(wet.rows.len() + wet.dropped, 7 * 12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod format;
mod redundancy;
mod samples;
mod sweep;

pub use format::{FORMAT_VERSION, NewerFormat, SOLVER_KEY, read};
pub use samples::{BASE_KEY, Input, LOAD_CASE, SAMPLE, SampleRow, SampleWriter};
pub use sweep::{
    FailedScenarios, RecallError, Shard, ShardError, Sweep, SweepError, SweepEvent, SweepOutcome,
    recall_details,
};
