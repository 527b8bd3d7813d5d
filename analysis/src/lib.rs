//! From a [`Model`](scenarios::Model) to typed results.
//!
//! ```
//! use analysis::Options;
//! use scenarios::ModelFile;
//! use scenarios::dam::Dam;
//! use scenarios::input::Document;
//!
//! let document = Document::parse("dam.toml", Dam::STARTER)?;
//! let file = ModelFile::from_document(&document, &["wraparound.length = 40".parse()?])?;
//! let solution = analysis::solve(&file.model, &Options::default())?;
//!
//! let baseline = solution.baseline.as_ref().expect("a dam has one");
//! assert!(solution.flow.discharge() < baseline.discharge());
//! println!("Rg at {} is {:.2}", file.model.probes[0].name, solution.probes[0].reduction()?);
//! println!("{:?}", solution.contact().map(|contact| contact.measures));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod accuracy;
pub mod calibrate;
pub mod checks;
pub mod contact;
pub mod design;
mod error;
mod frame;
mod guess;
mod landmarks;
mod march;
mod meshed;
mod options;
mod pose;
mod probes;
pub mod risk;
mod run;
mod solution;
mod solver;
pub mod state;
pub mod variants;
pub mod verify;

pub use error::AnalysisError;
pub use frame::Frame;
pub use options::{Options, RefineError, check_refine};
pub use pose::problem;
pub use probes::{NoGradient, Reading};
pub use run::{solve, solve_visiting};
pub use solution::Solution;
pub use solver::Solver;

/// Raised whenever a change to the mesh or the solver changes results, so that saved work from
/// another version is never mixed in.
pub const SOLVER_VERSION: u32 = 5;

/// Meshes larger than this are refused. For a plain dam, that is a `refine` of about 5.
pub const MOST_TETRAHEDRA: usize = 25_000_000;

/// The middle one; 0 of none.
fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    let middle = values.len() / 2;
    match values.is_empty() {
        true => 0.0,
        false => *values.select_nth_unstable_by(middle, f64::total_cmp).1,
    }
}
