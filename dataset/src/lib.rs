//! The parallel, resumable seepage sweep and its tables.
//!
//! A [`Sweep`] solves every scenario of a study and writes one row per scenario and probe. It saves
//! each dam as it finishes, so a rerun goes on where the last one stopped, and machines that share
//! a disk can each take a [`Shard`]. A [`Table`] reads such a dataset, or a user's own CSV file.
//!
//! ```
//! use dataset::{Sweep, Table};
//! use scenarios::study::Study;
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("one-dam.parquet");
//!
//! let study = Study::load("paper")?.with_heights(&[30.0])?.with_dams(1)?;
//! let sweep = Sweep::new(study, 1.0, &path)?;
//! assert_eq!(sweep.run(|_| {})?.solved, 7);
//! assert_eq!(sweep.run(|_| {})?.solved, 0);
//!
//! let wet = Table::read(&path)?.complete_rows(&["Rg", "La"])?;
//! assert_eq!(wet.rows.len() + wet.dropped, 7 * 12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod redundancy;
mod sweep;
mod table;
mod whole_file;

pub use sweep::{
    Event, Outcome, RecallError, SOLVER_KEY, Shard, ShardError, Sweep, SweepError, recall_details,
};
pub use table::{
    Column, CompleteRows, NumberError, Place, Table, TableError, TableFault, has_parquet_magic,
    is_parquet,
};
pub use whole_file::{WriteError, write_file, write_file_with};

/// The layout of the datasets that this version writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;

/// The key of [`FORMAT_VERSION`] in a dataset's metadata.
const FORMAT_KEY: &str = "seepwrap.format_version";
