//! Physics-informed runs: their files, pages and text, and the paper's tables.

mod figures;
mod files;
mod page;
mod paper_tables;
mod text;

use std::path::{Path, PathBuf};

use pinn2d::{RectangularDam, Strategy};
use pipeline::pinn::{FiniteElements, FiniteElementsError, PinnOptions, PinnRun};

pub use paper_tables::{paper_tables, sensitivity_caution, sensitivity_table};
pub use text::{caution, text};

use crate::folder::{Folder, Guard, PublishError, Refusal, Writer};

/// The finite elements that a run's page shows, or why it shows none.
pub type Meshes = Result<Vec<FiniteElements>, FiniteElementsError>;

/// Claims a folder for [`save`], before the work starts.
pub fn claim(guard: &Guard, path: &Path, options: &PinnOptions) -> Result<Folder, Refusal> {
    let plan = options.plan();
    let places = (plan.iter()).map(|&(dam, strategy)| place(dam, strategy, plan.len()));
    let names = places.flat_map(|place| files::NAMES.map(|name| place.join(name)));
    guard.folder(path, Writer::Pinn, names)
}

/// Writes each run's CSV files, its weights, and a page that sets it beside its meshes.
pub fn save(runs: &[(&PinnRun, Meshes)], folder: Folder) -> Result<(), PublishError> {
    for (run, meshes) in runs {
        let place = place(run.dam, run.strategy, runs.len());
        files::write(run, meshes, &folder.draft().join(place))?;
    }
    folder.publish()
}

/// Several runs are the paper's cases, and each has a folder of its own.
fn place(dam: RectangularDam, strategy: Strategy, runs: usize) -> PathBuf {
    match dam.case() {
        Some(index) if runs > 1 => format!("case-{}-{strategy}", index + 1).into(),
        _ => PathBuf::new(),
    }
}
